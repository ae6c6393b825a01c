"""Tell free text (reviews, tickets) from categories, names and identifiers."""

import numpy as np
import pandas as pd

from metarec.tables.cells import in_one

UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]"
"""Thai, Japanese and Chinese, which put no spaces between words."""

_SAMPLE = 2_000
_FEWEST_TEXTS, _MANY_TEXTS = 10, 50
_PHRASE, _SENTENCE = 2.5, 6


def is_prose(texts: pd.Series, rows: int) -> bool:
    """Judge a column by its distinct texts, and the number of rows that have one.

    A few long answers that keep coming back are categories. Short texts whose words mostly start
    with a capital or hold a digit are names, addresses or codes.
    """
    varied = len(texts) >= max(_FEWEST_TEXTS, rows / 2)
    if not varied and len(texts) < _MANY_TEXTS:
        return False
    letters = np.frombuffer(in_one(texts), np.uint8)
    if letters.min() >= ord("!") and letters.max() <= ord("~"):  # single words of plain letters
        return False
    texts = texts.iloc[
        np.argsort(pd.util.hash_array(texts.to_numpy(object), categorize=False))[:_SAMPLE]
    ]
    words = texts.str.split().explode().dropna().astype("str")
    plain = words.map(lambda word: word.isupper() or word == word.lower()) & words.map(
        lambda word: word.strip(".,!?;:'\"()").replace("'", "").isalpha() and len(word) > 1
    )
    unspaced = texts.str.count(UNSPACED).sum() / 3  # letters to a word, at most
    length = (len(words) + unspaced) / len(texts)
    lettered = words.map(lambda word: any(map(str.isalpha, word))).mean()
    if length >= _SENTENCE:
        return bool(lettered >= 0.5)
    return bool(varied and length >= _PHRASE and (plain.mean() > 0.5 or unspaced > len(words)))
