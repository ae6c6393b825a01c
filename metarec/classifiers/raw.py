"""A candidate as an estimator that takes a DataFrame as it comes."""

from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from metarec.classifiers.candidates import find_candidate
from metarec.errors import InputError
from metarec.tables.dataset import plain_text, split_dates, without_infinities
from metarec.tables.kinds import kind_of, settle
from metarec.tables.names import unique_names
from metarec.wording import quote_all


class Tidy(TransformerMixin, BaseEstimator):
    """Settle each column's kind in `fit`, and give any later table those columns and kinds."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the columns' names and kinds."""
        read = settle(pd.DataFrame(X))
        self.kinds_ = {str(name): kind_of(column) for name, column in read.table.items()}
        self.day_first_ = read.day_first
        self.n_features_in_ = len(self.kinds_)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Return numbers and categories, with dates split into numbers."""
        check_is_fitted(self)
        table = pd.DataFrame(X)
        table = table.set_axis(unique_names(table.columns)[0], axis="columns")
        if missing := [name for name in self.kinds_ if name not in table]:
            raise InputError(f"The table lacks {quote_all(missing)}, which the classifier needs.")
        table = settle(table[list(self.kinds_)], self.kinds_, usual_day_first=self.day_first_).table
        return split_dates(without_infinities(plain_text(table))[0])


def make_classifier(key: str) -> Pipeline:
    """Return an unfitted scikit-learn estimator with the settings that the meta-base used.

    It fits a DataFrame with categories, dates and gaps, and uses every column that it is given.
    ``key`` is one of `metarec.CLASSIFIERS`.
    """
    return Pipeline([("tidy", Tidy()), *find_candidate(key).pipeline().steps])
