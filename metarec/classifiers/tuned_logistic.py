"""Logistic regression that chooses its own penalty."""

import warnings
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from metarec.classifiers.probabilities import PortableClassifier, inner_folds
from metarec.portable import Step

_FOLDS = 3
_ENOUGH_CHECKED = 1_000
_WORTH_A_STEP = 2e-4


class TunedLogistic(PortableClassifier):
    """Loosens the penalty for as long as the log loss on inner folds falls.

    Unlike `LogisticRegressionCV`, it never fits the weak penalties that take most of the time,
    unless they are needed, and it copes with a class of one row.

    Parameters
    ----------
    smallest_C, largest_C : the ends of the search, which multiplies C by six at each step.
    """

    def __init__(self, smallest_C: float = 0.006, largest_C: float = 100) -> None:
        self.smallest_C = smallest_C
        self.largest_C = largest_C

    def _learn(self, X: Any, y: np.ndarray) -> list[Step]:
        folds = np.where(np.bincount(y)[y] > 1, inner_folds(y, _FOLDS), -1)
        used = np.unique(folds[folds >= 0])[: -(-_ENOUGH_CHECKED * _FOLDS // len(y))]
        inner = [
            (_model(), X[folds != f], y[folds != f], X[folds == f], y[folds == f]) for f in used
        ]
        best, least, C = 1.0, np.inf, self.smallest_C
        with (
            warnings.catch_warnings(),
            config_context(assume_finite=True, skip_parameter_validation=True),
        ):
            warnings.simplefilter("ignore", ConvergenceWarning)
            while inner and self.largest_C >= C:
                loss = 0.0
                for model, *taught, new, actual in inner:
                    chances = model.set_params(C=C).fit(*taught).predict_proba(new)
                    loss -= np.log(chances[np.arange(len(actual)), actual] + 1e-4).mean()
                if loss > least - _WORTH_A_STEP * len(inner):
                    break
                best, least, C = C, loss, 6 * C
            return [_model(best).fit(X, y).predict_proba]


def _model(C: float = 1) -> LogisticRegression:
    return LogisticRegression(C=C, tol=3e-4, warm_start=True)
