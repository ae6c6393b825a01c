"""Kernel ridge classification that chooses its own width and penalty."""

from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np
from scipy.linalg import eigh
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.utils import gen_batches

from metarec.classifiers.calibration import fit_scaling, scaling_steps
from metarec.classifiers.probabilities import PortableClassifier, inner_folds
from metarec.portable import Step

_WIDTHS = (0.03, 0.25, 1, 4)  # gamma, times the mean squared distance between rows
_PENALTIES = np.geomspace(1e-4, 30, 12)
_ROWS_TO_CHOOSE_ON = 600


class KernelRidge(PortableClassifier):
    """Ridge regression on each class's 0/1 column, with a radial kernel.

    Leave-one-out errors have a closed form, so they choose the width and penalty, and scale the
    outputs into probabilities. That is cubic in the rows, so it is done on a sample.

    Parameters
    ----------
    centres : every row is learnt from, but only so many carry the kernel (Nyström's method).
    """

    def __init__(self, centres: int = 1_200) -> None:
        self.centres = centres

    def _learn(self, X: Any, y: np.ndarray) -> list[Step]:
        marks = np.eye(y.max() + 1)[y]
        marks -= marks.mean(axis=0)
        order = np.argsort(inner_folds(y, max(len(y) // 100, 1)), kind="stable")
        few, centres = order[:_ROWS_TO_CHOOSE_ON], X[order[: self.centres]]
        gamma, penalty, left_out = _choose(X[few], marks[few])
        kernel = partial(rbf_kernel, Y=centres, gamma=gamma)

        inner = kernel(centres)
        if len(y) <= self.centres:
            weights = np.linalg.solve(inner + penalty * np.eye(len(y)), marks[order])
        else:
            gram, moments = penalty * (inner + 1e-6 * np.eye(self.centres)), 0
            for rows in gen_batches(len(y), 5_000):
                block = kernel(X[rows])
                gram, moments = gram + block.T @ block, moments + block.T @ marks[rows]
            weights = np.linalg.solve(gram + 1e-13 * np.diag(gram.diagonal()), moments)
        slope, bias, _ = fit_scaling(left_out, y[few], with_bias=True)
        return [kernel, methodcaller("dot", weights), *scaling_steps(slope, bias)]


def _choose(X: Any, marks: np.ndarray) -> tuple[float, float, np.ndarray]:
    """Return the best gamma and penalty, and their leave-one-out predictions."""
    distances, tried = euclidean_distances(X, squared=True), []
    for gamma in np.divide(_WIDTHS, distances.mean() or 1):
        spectrum, vectors = eigh(np.exp(-gamma * distances), driver="evd")
        projected, squares = vectors.T @ marks, vectors**2
        for penalty in _PENALTIES:
            inverse = 1 / (np.maximum(spectrum, 0) + penalty)[:, None]
            residuals = vectors @ (projected * inverse) / (squares @ inverse)
            tried.append(((residuals**2).sum(), gamma, penalty, marks - residuals))
    return min(tried, key=lambda one: one[0])[1:]
