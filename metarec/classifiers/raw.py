"""A candidate as an estimator that takes a DataFrame as it comes."""

from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from metarec.classifiers.candidates import find_candidate
from metarec.tables.dataset import split_dates
from metarec.tables.kinds import settle
from metarec.tables.schema import Schema


class Tidy(TransformerMixin, BaseEstimator):
    """Settle each column's kind in `fit`, and give any later table those columns and kinds."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the columns' names and kinds."""
        read = settle(pd.DataFrame(X))
        self.schema_ = Schema.of(read.table, read.day_first)
        self.n_features_in_ = read.table.shape[1]
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Return numbers and categories, with dates split into numbers."""
        check_is_fitted(self)
        return split_dates(self.schema_.conform(pd.DataFrame(X))[0])


def make_classifier(key: str) -> Pipeline:
    """Return an unfitted scikit-learn estimator with the settings that the meta-base used.

    It fits a DataFrame with categories, dates and gaps, and uses every column that it is given.
    ``key`` is one of `metarec.CLASSIFIERS`.
    """
    return Pipeline([("tidy", Tidy()), *find_candidate(key).pipeline().steps])
