"""How often a small table in a Windows code page is decoded rightly with no option set.

The tables are made up: one to four words of a language in a column or a heading, among numbers.
"""

import random
from collections import Counter
from collections.abc import Iterator

from metarec.tables.formats.decoding import decode

# For each language: its code page, headings without accents, and words with them.
LANGUAGES = {
    "English": ("cp1252", "", "Café|Temp °C|µg/l|£20|don’t know|18–24|5 €|area m²|± 2|José|naïve"),
    "French": (
        "cp1252",
        "revenu,ville,statut",
        "Genève|défaut|très satisfait|à voir|âge|élève|Noël",
    ),
    "German": ("cp1252", "Alter,Ort,Ergebnis", "Größe|München|Köln|männlich|Straße|Öl|geprüft"),
    "Spanish": ("cp1252", "edad,ciudad,estado", "España|año|Perú|México|Muñoz|Sí|niño|Bogotá"),
    "Portuguese": ("cp1252", "idade,cidade,estado", "São Paulo|não|Conceição|França|médio|saúde"),
    "Italian": ("cp1252", "reddito,comune,esito", "città|perché|Forlì|Università|sì|più di tre"),
    "Nordic": ("cp1252", "alder,kommun,svar", "Malmö|Växjö|Åre|København|Næstved|Kyllä|kön"),
    "Polish": ("cp1250", "wiek,miasto,wynik", "Łódź|Kraków|Gdańsk|Wrocław|mężczyzna|płeć|średni"),
    "Czech": ("cp1250", "plat,obec,stav", "Plzeň|České Budějovice|muž|žena|věk|Třebíč|špatný"),
    "Turkish": ("cp1254", "gelir,il,durum", "İstanbul|İzmir|kadın|yaş|hayır|Eskişehir|Muğla"),
    "Russian": ("cp1251", "", "возврат|просрочка|нет|Москва|возраст|город|женский"),
    "Greek": ("cp1253", "", "εξόφληση|καθυστέρηση|ναι|όχι|Αθήνα|ηλικία"),
    "Japanese": ("cp932", "", "返済済み|延滞あり|男性|東京|年齢|いいえ"),
    "Chinese": ("gb18030", "", "已经还款|逾期未还|北京|年龄|性别|收入"),
    "Korean": ("cp949", "", "서울|부산|남자|나이|아니오|소득"),
}


def tables(language: str, number: int = 40) -> Iterator[str]:
    """Yield tables of 80 rows."""
    _, native, words = LANGUAGES[language]
    chance = random.Random(language)
    for i in range(number):
        heading, *values = chance.sample(words.split("|"), chance.randint(2, 4))
        names = native if native and i % 2 else "income,town,outcome"
        heading, values = [(heading, values), (heading, ["A", "B"]), ("x", values)][i % 3]
        rows = [
            f"{chance.random() * 99:.2f},{chance.randint(1, 999)},{chance.choice(values)},{j % 2}\n"
            for j in range(80)
        ]
        yield f"{heading},{names}\n{''.join(rows)}"


if __name__ == "__main__":
    right, total = Counter[str](), Counter[str]()
    for language, (encoding, *_) in LANGUAGES.items():
        for text in tables(language):
            total[encoding] += 1
            right[encoding] += decode(text.encode(encoding), None).utf8 == text.encode()
    for encoding in total:
        print(f"{encoding:8} {right[encoding]} of {total[encoding]}")
