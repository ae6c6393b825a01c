"""Fit any scikit-learn classifier, and get a probability for every class from it."""

import warnings
from copy import copy
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from metarec.classifiers.calibration import SOFTMAX
from metarec.portable import Step, pipe


class PortableClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of ours that, once fitted, is nothing but steps that need no metarec."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> "PortableClassifier":
        """Learn from numbers, dense or sparse."""
        X, y = validate_data(self, X, y, **self._checks)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("There is only one class to learn from.")
        self.steps_ = self._learn(X, y)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each class's probability."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **self._checks)
        return np.asarray(pipe(*self.steps_)(X), dtype=float)

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _learn(self, X: Any, y: np.ndarray) -> list[Step]:
        """Return the steps from rows to probabilities, for classes numbered from 0."""
        raise NotImplementedError

    @property
    def _checks(self) -> dict[str, Any]:
        finite = not self.__sklearn_tags__().input_tags.allow_nan
        return {"accept_sparse": "csr", "dtype": float, "ensure_all_finite": finite}


def fit(pipeline: Pipeline, X: Any, y: np.ndarray) -> Pipeline:
    """Fit a pipeline. Its number of passes is a setting, so reaching it is no news."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return pipeline.fit(X, y)


@dataclass(frozen=True)
class Fitted:
    """A fitted pipeline, which may have been trained without some of the classes.

    ``seen`` marks the classes that it learnt. It knows them as 0, 1, ..., as XGBoost demands.
    """

    pipeline: Pipeline
    seen: np.ndarray

    @classmethod
    def of(cls, pipeline: Pipeline, X: Any, y: np.ndarray, n_classes: int) -> "Fitted":
        """Fit a copy of a pipeline to classes numbered from 0."""
        seen = np.bincount(y, minlength=n_classes) > 0
        return cls(fit(clone(pipeline), X, seen.cumsum()[y] - 1), seen)

    def steps(self) -> list[Step]:
        """Return the steps from features to probabilities, without metarec where that can be."""
        *transformers, classifier = (s for _, s in self.pipeline.steps if s != "passthrough")
        encoding = [
            step.export() if hasattr(step, "export") else step.transform for step in transformers
        ]
        placed = methodcaller("dot", np.eye(len(self.seen))[self.seen])
        return [*encoding, *to_probabilities(classifier, self.seen.sum()), np.asarray, placed]

    def __call__(self, X: Any) -> np.ndarray:
        return np.asarray(pipe(*self.steps())(X))


def to_probabilities(classifier: Any, k: int) -> list[Step]:
    """Margins and bare labels become probabilities in the right order, for calibration to scale."""
    if isinstance(classifier, PortableClassifier):
        return classifier.steps_
    if hasattr(classifier, "predict_proba"):
        return [classifier.predict_proba]
    if not hasattr(classifier, "decision_function"):
        return [classifier.predict, np.ravel, partial(np.take, np.eye(k), axis=0)]
    if k == 2:
        both_ways: list[Step] = [methodcaller("reshape", -1, 1), partial(np.multiply, [-1, 1])]
        return [classifier.decision_function, *both_ways, SOFTMAX]
    if not hasattr(classifier, "decision_function_shape"):
        return [classifier.decision_function, SOFTMAX]
    # Support vector machines count votes of pairs of classes, which are the same for a clear row
    # and a doubtful one. A class's narrowest margin over any other tells them apart.
    by_pairs, pairs = copy(classifier), np.zeros((k, k), dtype=int)
    by_pairs.decision_function_shape = "ovo"
    pairs[np.triu_indices(k, 1)] = np.arange(k * (k - 1) // 2)
    others, signs = ~np.eye(k, dtype=bool), np.sign(np.arange(k) - np.arange(k)[:, None])
    return [
        by_pairs.decision_function,
        methodcaller("take", (pairs + pairs.T)[others].reshape(k, -1), axis=1),
        partial(np.multiply, signs[others].reshape(k, -1)),
        methodcaller("min", axis=2),
        SOFTMAX,
    ]


def inner_folds(y: np.ndarray, n: int) -> np.ndarray:
    """Deal the rows of each class out to so many folds, for a classifier that tunes itself."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    return np.asarray(np.argsort(shuffled[np.argsort(y[shuffled], kind="stable")]) % n)
