"""Derive the two small tables in data/wordnet from Princeton's WordNet 3.0.

python benchmarks/make_wordnet.py FOLDER    # such as /usr/share/wordnet, from Debian's wordnet-base
"""

import re
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from metarec.paths import DATA

FOLDER, OUT = Path(sys.argv[1]), DATA / "wordnet"
RELATIVES = {
    "@",
    "@i",
    "#m",
    "#p",
    "%p",
    ";c",
}  # what it is a kind or part of, its parts, its topic


def lines(name):
    return [line for line in (FOLDER / name).read_text().splitlines() if not line.startswith(" ")]


def plain(word):
    return re.sub("[_-]", " ", word.lower())


synsets = {}
for fields in map(str.split, lines("index.noun")):
    if re.fullmatch("[a-z]+( [a-z]+){0,2}", word := plain(fields[0])):
        synsets.setdefault(word, [int(offset) for offset in fields[-int(fields[2]) :]])
nouns = set(synsets)
for plural, singular, *_ in map(str.split, lines("noun.exc")):
    if plain(singular) in nouns:
        synsets.setdefault(plain(plural), synsets[plain(singular)])

# There is no tagger: a word counts as a noun if it is one in at least a quarter of its tagged uses.
uses, as_noun = Counter(), Counter()
for key, _, times in map(str.split, lines("cntlist.rev")):
    word, kind = plain(key.split("%")[0]), key.split("%")[1][0]
    uses[word] += int(times)
    as_noun[word] += int(times) * (kind == "1")
for word in uses:
    if " " not in word and as_noun[word] < uses[word] / 4:
        synsets[word] = []
for inflected, *_ in map(str.split, lines("verb.exc")):  # such as "ate", which is also a goddess
    if inflected in synsets and not as_noun[inflected] and inflected in nouns:
        synsets[inflected] = []

members, relatives, definitions = {}, {}, {}
for line in lines("data.noun"):
    head, gloss = line.split(" | ")
    fields = head.split()
    synset, end = int(fields[0]), 4 + 2 * int(fields[3], 16)
    members[synset], pointers = " ".join(map(plain, fields[4:end:2])), fields[end + 1 :]
    relatives[synset] = [
        int(to) for kind, to in zip(pointers[::4], pointers[1::4], strict=True) if kind in RELATIVES
    ]
    definitions[synset] = gloss.lower()

clues = {}
for synset in sorted({s for senses in synsets.values() if len(senses) > 1 for s in senses}):
    text = " ".join(
        [definitions[synset], *(members.get(s, "") for s in [synset, *relatives[synset]])]
    )
    words = {w if w in nouns else w.removesuffix("s") for w in re.findall("[a-z]{3,}", text)}
    clues[synset] = " ".join(sorted(w for w in words - ENGLISH_STOP_WORDS if synsets.get(w)))

for name, columns, table in (
    ("nouns", ["word", "synsets"], synsets),
    ("clues", ["synset", "clues"], clues),
):
    pd.DataFrame(sorted(table.items()), columns=columns).to_parquet(
        OUT / f"{name}.parquet", compression="zstd", compression_level=19, use_dictionary=False
    )
notice = [line for line in (FOLDER / "data.noun").read_text().splitlines() if line.startswith(" ")]
(OUT / "LICENSE").write_text("".join(re.sub(r"^ +\d+ ?", "", n).rstrip() + "\n" for n in notice))
