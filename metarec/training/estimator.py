"""A scikit-learn classifier that chooses which classifier to be."""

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
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import check_metric
from metarec.classifiers.validation import cross_validate
from metarec.errors import InputError
from metarec.features.profile import profile_of
from metarec.metabase.store import open_metabase
from metarec.tables.limits import MIN_ROWS
from metarec.tables.names import unique_names
from metarec.tables.preparing import prepare
from metarec.training.folds import Splitting
from metarec.training.training import fit_model

_FOR_TINY_TABLES = "logistic"


class RecommendedClassifier(ClassifierMixin, BaseEstimator):
    """Asks metarec for advice inside `fit`, and trains what it recommends.

    It takes arrays, or DataFrames with categories, dates and gaps. Identifiers and copies of the
    label are set aside, as everywhere in metarec.

    Parameters
    ----------
    metric : as for `metarec.recommend`.
    top : how many of the recommended to cross-validate before choosing. 1 trusts the advice,
        except on free text, where the first few are always tried.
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
        check_metric(self.metric)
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

        # Numbered labels keep apart what the caller keeps apart, and sort as ``classes_`` does.
        target = unique_names([*table, "label"])[0][-1]
        labelled = table.assign(**{target: [f"class {number:03}" for number in numbers]})
        tiny = len(table) < MIN_ROWS
        if tiny:
            labelled = pd.concat([labelled] * MIN_ROWS)
        try:
            dataset = prepare(labelled, target)
        except InputError:  # the caller's own few columns are better than none
            dataset = prepare(labelled, target, keep=list(table))

        self.classifier_, self.ranking_ = _FOR_TINY_TABLES, None
        if not tiny:
            base = open_metabase(self.metabase, with_shipped=self.with_shipped)
            advice = advise(profile_of(dataset), base, self.metric)
            self.ranking_, sample = advice.ranking, Splitting().sample(dataset)
            keys = list(self.ranking_.classifier[: self.top])
            if dataset.texts:
                keys = list(dict.fromkeys(keys + advice.to_check))
            if len(keys) > 1:
                keys.sort(
                    key=lambda key: -cross_validate(CLASSIFIERS[key], sample)[self.metric].mean()
                )
            self.classifier_ = keys[0]
        self.model_ = fit_model(CLASSIFIERS[self.classifier_], dataset.without_duplicates())
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's class."""
        check_is_fitted(self, "model_")
        labels, _, _ = self.model_.answers(self._table(X, reset=False))
        return np.asarray(self.classes_[np.searchsorted(self.model_.pipeline.classes_, labels)])

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each class's probability, in the order of ``classes_``."""
        check_is_fitted(self, "model_")
        return self.model_.answers(self._table(X, reset=False))[1]

    def _table(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            X = pd.DataFrame(
                validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
            )
        if reset:
            self._names = unique_names(X.columns)[0]
        return X.set_axis(self._names, axis="columns")
