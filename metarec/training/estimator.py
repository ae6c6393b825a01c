"""A scikit-learn classifier that chooses which classifier to be."""

import warnings
from functools import cache, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from metarec.advice.recommendation import advise
from metarec.errors import InputError, TableWarning
from metarec.features.profile import profile_of
from metarec.metabase.store import open_metabase
from metarec.tables.dataset import Dataset
from metarec.tables.limits import MIN_ROWS
from metarec.tables.names import unique_names
from metarec.tables.preparing import prepare
from metarec.tables.table import as_frame
from metarec.training.job import Job
from metarec.training.plan import plan_check
from metarec.training.training import check_and_train

_FOR_TINY_TABLES = "logistic"
_FOLDS_TO_CALIBRATE = 3
_NO_LIMIT = 999_999


class RecommendedClassifier(ClassifierMixin, BaseEstimator):
    """Asks metarec for advice inside `fit`, and trains what it recommends.

    It takes arrays, or DataFrames with categories, dates and gaps. Identifiers and copies of the
    label are set aside, as everywhere in metarec, and serious findings become a `TableWarning`. As
    scikit-learn expects, `predict` gives the likeliest class, whatever the metric.

    Parameters
    ----------
    metric : as for `metarec.recommend`.
    top : how many of the recommended to cross-validate before choosing. 1 trusts the advice,
        except on free text, where the short list is always tried.
    metabase, with_shipped : as for `metarec.recommend`.

    Attributes
    ----------
    classifier_ : the key of the chosen classifier.
    ranking_ : the advice. With fewer than ten rows there is none, and logistic regression is used.
    model_ : the fitted `Model`.
    """

    def __init__(
        self,
        metric: str = "accuracy",
        top: int = 1,
        metabase: str | None = None,
        with_shipped: bool = False,
    ) -> None:
        self.metric = metric
        self.top = top
        self.metabase = metabase
        self.with_shipped = with_shipped

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Choose a classifier for these rows, and fit it on them."""
        if self.top < 1:
            raise InputError("top must be at least 1.")
        table = self._table(X, reset=True)
        if y is None:
            raise InputError(
                "RecommendedClassifier requires y to be passed, but the target y is None."
            )
        y = column_or_1d(y, warn=True)
        check_consistent_length(table, y)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)

        dataset, base = (
            _prepared(table, numbers),
            open_metabase(self.metabase, with_shipped=self.with_shipped),
        )
        advice = cache(lambda: advise(profile_of(dataset), base, self.metric))
        self.ranking_, keys = None, [_FOR_TINY_TABLES]
        if len(table) >= MIN_ROWS:
            self.ranking_ = advice().ranking
            keys = [
                *self.ranking_.classifier[: self.top],
                *(advice().to_check if dataset.texts else ()),
            ]
        folds = _FOLDS_TO_CALIBRATE if len(keys) == 1 else None
        plan = plan_check(dataset, self.metric, advice, keys, blend=False, folds=folds)
        trained = Job(partial(check_and_train, plan, _NO_LIMIT), workers=0).wait()
        self.model_, self.classifier_ = trained.model, trained.model.classifier
        for finding in trained.check.findings:
            if finding.severity == "warning" and finding.columns != (dataset.target,):
                warnings.warn(str(finding), TableWarning, stacklevel=2)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each class's probability, in the order of ``classes_``."""
        check_is_fitted(self, "model_")
        return self.model_.answers(self.model_.cleaner.transform(self._table(X, reset=False)))[1]

    def _table(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            X = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
        table = as_frame(X)
        if reset:
            self._names = unique_names(table.columns)[0]
        return table.set_axis(self._names, axis="columns")


def _prepared(table: pd.DataFrame, y: np.ndarray) -> Dataset:
    """Numbered labels keep apart what the caller keeps apart, and sort as ``classes_`` does."""
    target = unique_names([*table, "label"])[0][-1]
    labelled = table.assign(**{target: [f"class {number:03}" for number in y]})
    if len(table) < MIN_ROWS:
        labelled = pd.concat([labelled] * MIN_ROWS)
    try:
        return prepare(labelled, target)
    except InputError:  # the caller's own few columns are better than none
        return prepare(labelled, target, keep=list(table))
