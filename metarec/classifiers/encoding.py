"""Turn a prepared table into the numbers that a classifier takes. Always fitted inside a fold.

Stored scores depend on these settings.
"""

from collections.abc import Mapping

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from metarec.tables.dataset import MAX_CATEGORIES
from metarec.text.chains import LexicalChains
from metarec.text.tfidf import MOST_WORDS, tfidf

_MOST_DENSE_WORDS = 300


def encoder(
    features: pd.DataFrame, texts: Mapping[str, str], *, for_raw_classifier: bool = False
) -> ColumnTransformer | str:
    """Fill and standardise numbers, and give each category, a gap included, a 0/1 column.

    ``texts`` says how to represent each column of free text. A classifier that takes categories
    and gaps as they are needs an encoder only if there is any.
    """
    if for_raw_classifier and not texts:
        return "passthrough"
    numbers = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True),
        StandardScaler(),
    )
    categories = OneHotEncoder(
        max_categories=MAX_CATEGORIES, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    plain = features.iloc[:0].drop(columns=list(texts))
    most = _MOST_DENSE_WORDS if for_raw_classifier else MOST_WORDS
    return ColumnTransformer(
        [
            ("numbers", numbers, list(plain.select_dtypes("number"))),
            ("categories", categories, list(plain.select_dtypes(exclude="number"))),
            *(
                (f"text {place}", _vectoriser(features[name], how, most), name)
                for place, (name, how) in enumerate(texts.items())
            ),
        ],
        sparse_threshold=0 if for_raw_classifier else 0.3,
    )


def _vectoriser(texts: pd.Series, how: str, most: int) -> BaseEstimator:
    return LexicalChains(most) if how == "chains" else tfidf(texts, most)
