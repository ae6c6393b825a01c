import pytest

from metarec.tables.formats.source import read_cells


def towns(words, encoding):
    rows = "".join(f"{i}.5,{words[i % len(words)]},yes\n" for i in range(30))
    return f"income,town,outcome\n{rows}".encode(encoding)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        (["España", "Perú"], "cp1252"),
        (["£20", "£35"], "cp1252"),
        (["Temp °C", "µg/l"], "cp1252"),
        (["İstanbul", "Eskişehir", "Muğla"], "cp1254"),
        (["Москва", "Тверь"], "cp1251"),
    ],
)
def test_a_code_page_is_found_and_named(words, encoding):
    reading = read_cells(towns(words, encoding))

    assert set(reading.cells.town) == set(words)
    (finding,) = reading.findings
    assert finding.kind == "assumed_encoding"
    assert encoding in finding.message
    assert words[0].split()[-1] in finding.message


@pytest.mark.parametrize("words", [["Łódź", "Kraków", "Gdańsk"], ["Plzeň", "Brno", "Třebíč"]])
def test_the_other_encodings_are_offered_by_how_the_words_look(words):
    content = towns(words, "cp1250")
    assumed, chosen = read_cells(content), read_cells(content, encoding="cp1250")

    assert assumed.findings[0].severity == "warning"
    assert words[0] in assumed.findings[0].advice
    assert words[0] in assumed.other_encodings()["cp1250"]
    assert next(iter(assumed.other_encodings())) == assumed.encoding
    assert (set(chosen.cells.town), chosen.findings) == (set(words), ())
    assert next(iter(chosen.other_encodings())) == "cp1250"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("words", [["Łódź", "New York"], ["é"], ["Bern"]])
def test_unicode_leaves_no_doubt(words, encoding):
    reading = read_cells(towns(words, encoding))

    assert set(reading.cells.town) == set(words)
    assert (reading.findings, reading.other_encodings()) == ((), {})
