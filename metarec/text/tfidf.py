"""Tf-idf: a column for each word, in which rare words weigh more."""

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from metarec.tables.prose import UNSPACED

MOST_WORDS = 5_000


def tfidf(texts: pd.Series, most: int = MOST_WORDS) -> TfidfVectorizer:
    """Return an unfitted vectoriser. Scripts without spaces are cut into letters and pairs."""
    if texts[texts != ""].str.contains(UNSPACED).mean() > 0.2:
        return TfidfVectorizer(
            analyzer="char_wb", ngram_range=(1, 2), max_features=most, sublinear_tf=True
        )
    # A word runs up to a space or punctuation: ``\w`` would cut Hindi or Tamil at every vowel.
    return TfidfVectorizer(
        token_pattern=r"[^\s!-/:-@\[-`{-~\u00a1-\u00bf\u2010-\u2027]+|[!?$€£%]",
        max_features=most,
        sublinear_tf=True,
    )
