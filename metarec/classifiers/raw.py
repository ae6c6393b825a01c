"""A candidate as an estimator that takes a DataFrame as it comes."""

from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.validation import check_is_fitted

from metarec.classifiers.candidates import find_candidate
from metarec.classifiers.encoding import encoder
from metarec.tables.kinds import settle
from metarec.tables.preparing import split_dates
from metarec.tables.schema import Schema


class Tidy(TransformerMixin, BaseEstimator):
    """Settle each column's kind in `fit`, and encode any later table as that one was."""

    def __init__(self, for_raw_classifier: bool = False) -> None:
        self.for_raw_classifier = for_raw_classifier

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the columns' names and kinds, and their encoding."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn them, and encode the same rows."""
        read = settle(pd.DataFrame(X))
        self.schema_ = Schema.of(read.table, read.texts, read.day_first)
        self.n_features_in_ = read.table.shape[1]
        features, texts = self._features(X), dict.fromkeys(read.texts, "tfidf")
        encode = encoder(features, texts, for_raw_classifier=self.for_raw_classifier)
        self.encoder_ = make_pipeline(encode)
        return self.encoder_.fit_transform(features)

    def transform(self, X: Any) -> Any:
        """Return what the classifier takes."""
        check_is_fitted(self)
        return self.encoder_.transform(self._features(X))

    def _features(self, X: Any) -> pd.DataFrame:
        return split_dates(self.schema_.conform(pd.DataFrame(X))[0])


def make_classifier(key: str) -> Pipeline:
    """Return an unfitted scikit-learn estimator with the settings that the meta-base used.

    It fits a DataFrame with categories, dates, free text and gaps, and uses every column that it
    is given. ``key`` is one of `metarec.CLASSIFIERS`.
    """
    candidate = find_candidate(key)
    return Pipeline([("tidy", Tidy(not candidate.encoded)), ("classify", candidate.classifier())])
