"""Find the nouns in English text, and give each a WordNet sense from its context."""

import re
from functools import cache, lru_cache

import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from metarec.paths import DATA

_WORD = re.compile(r"[^\W\d_]+")
_PLURALS = [("ies", "y"), ("es", ""), ("s", ""), ("men", "man")]
_LONGEST_COMPOUND = 3
_CONTEXT = 10  # nouns on each side
_FEWEST_CLUES = 2


@cache
def _nouns() -> dict[str, list[int]]:
    """Each noun's synsets, the commonest sense first. Compounds are joined by spaces."""
    table = pd.read_parquet(DATA / "wordnet" / "nouns.parquet")
    return dict(zip(table.word, map(list, table.synsets), strict=True))


@cache
def _glosses() -> dict[int, str]:
    table = pd.read_parquet(DATA / "wordnet" / "clues.parquet")
    return dict(zip(table.synset, table.clues, strict=True))


@lru_cache(maxsize=100_000)
def _clues(synset: int) -> frozenset[str]:
    return frozenset(_glosses().get(synset, "").split())


@lru_cache(maxsize=100_000)
def _noun(phrase: str) -> str | None:
    """Return the phrase as WordNet lists it. A listed word without synsets is seldom a noun."""
    singulars = [phrase[: -len(end)] + new for end, new in _PLURALS if phrase.endswith(end)]
    known = next((form for form in (phrase, *singulars[::-1]) if form in _nouns()), None)
    return known if known and _nouns()[known] else None


def nouns(text: str) -> list[str]:
    """Return the text's nouns in order, taking the longest compound at each place."""
    words, found, place = _WORD.findall(text.lower()), [], 0
    while place < len(words):
        step = 1
        if len(words[place]) > 2 and words[place] not in ENGLISH_STOP_WORDS:
            for length in range(min(_LONGEST_COMPOUND, len(words) - place), 0, -1):
                if noun := _noun(" ".join(words[place : place + length])):
                    found.append(noun)
                    step = length
                    break
        place += step
    return found


def senses(text: str) -> list[int]:
    """Return a synset for each noun, by the simplified Lesk method.

    A noun keeps its commonest sense, unless another has two more of the nearby nouns among its
    synonyms, definition and closest relatives.
    """
    found, chosen = nouns(text), []
    for place, noun in enumerate(found):
        first, *others = _nouns()[noun]
        if others:
            context = set(found[max(place - _CONTEXT, 0) : place + _CONTEXT + 1]) - {noun}
            rival = max(others, key=lambda synset: len(context & _clues(synset)))
            if len(context & _clues(rival)) >= len(context & _clues(first)) + _FEWEST_CLUES:
                first = rival
        chosen.append(int(first))
    return chosen


def is_english(texts: list[str]) -> bool:
    """Tell whether most words are English: its little words, or in WordNet."""
    words = [word for word in _WORD.findall(" ".join(texts).lower()) if len(word) > 2]
    known = sum(
        word in ENGLISH_STOP_WORDS or word in _nouns() or bool(_noun(word)) for word in words
    )
    return known > 0.5 * len(words)
