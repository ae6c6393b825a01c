"""A support vector machine that stays smooth on a wide table."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import SVC

from metarec.classifiers.probabilities import PortableClassifier, to_probabilities
from metarec.portable import Step

_USUAL_VARIANCE = 30  # that of so many standardised columns


def shrunk_gamma(gamma: float, X: Any) -> float:
    """Shrink gamma in proportion to the columns' variance, where that is more than usual."""
    squares = X.multiply(X) if sparse.issparse(X) else X * X
    variance = squares.sum() / X.shape[0] - np.square(X.mean(axis=0)).sum()
    return float(gamma / max(variance / _USUAL_VARIANCE, 1))


class SmoothSVC(PortableClassifier):
    """A radial `SVC` whose gamma shrinks on a wide table, where every row would be an island.

    Its probabilities are in the right order, but are not calibrated.
    """

    def __init__(self, C: float = 10.0, gamma: float = 0.01) -> None:
        self.C = C
        self.gamma = gamma

    def _learn(self, X: Any, y: np.ndarray) -> list[Step]:
        gamma = shrunk_gamma(self.gamma, X)
        return to_probabilities(SVC(C=self.C, gamma=gamma).fit(X, y), y.max() + 1)
