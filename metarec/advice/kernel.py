"""Kernel ridge regression whose settings are chosen by leaving out one family at a time.

That needs no refitting: with G the inverse of the penalised kernel matrix, a family's held-out
residuals are its own block of G, inverted, times its coefficients.
"""

from collections.abc import Collection
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

_MEASURE_WEIGHTS = (0.3, 1.0)
_WIDTHS = (0.15, 0.4)
_PENALTIES = (0.1, 0.3, 1.0, 3.0)
_MOST_TABLES = 1_500  # the cost grows with the cube


class FamilyRidge:
    """Predicts several numbers at once from standardised inputs, some of which are leads.

    Attributes
    ----------
    held_out : each training table's prediction without its family.
    """

    def __init__(
        self, X: np.ndarray, Y: np.ndarray, families: np.ndarray, leads: np.ndarray
    ) -> None:
        kept = np.sort(np.random.default_rng(0).permutation(len(X))[:_MOST_TABLES])
        self._X, self._families, self._centre = X[kept], families[kept], Y.mean(axis=0)
        centred = Y[kept] - self._centre
        members = np.unique(self._families, return_inverse=True)[1]
        sizes = np.bincount(members)
        by_family = np.argsort(members, kind="stable")
        blocks = [
            by_family[sizes[members[by_family]] == n].reshape(-1, n) for n in np.unique(sizes)
        ]

        least = np.inf
        for weight, width in product(_MEASURE_WEIGHTS, _WIDTHS):
            scale = np.sqrt(
                width * np.where(leads, 1 / max(leads.sum(), 1), weight / max((~leads).sum(), 1))
            )
            spectrum, vectors = np.linalg.eigh(_kernel(self._X, self._X, scale))
            for penalty in _PENALTIES:
                inverse = (vectors / (spectrum + penalty)) @ vectors.T
                coefficients = inverse @ centred
                residuals = np.empty_like(centred)
                for rows in blocks:
                    own = inverse[rows[:, :, None], rows[:, None, :]]
                    residuals[rows] = np.linalg.solve(own, coefficients[rows])
                if (error := (residuals**2).mean()) < least:
                    least, held_out = error, Y[kept] - residuals
                    self._scale, self._inverse, self._coefficients = scale, inverse, coefficients
        self.held_out = self.predict(X)
        self.held_out[kept] = held_out

    def predict(self, X: np.ndarray, without: Collection[str] = ()) -> np.ndarray:
        """Predict as if the families in ``without`` had never been seen."""
        coefficients, out = self._coefficients, np.isin(self._families, list(without))
        if out.any():
            own = self._inverse[np.ix_(out, out)]
            coefficients = coefficients - self._inverse[:, out] @ np.linalg.solve(
                own, coefficients[out]
            )
        return np.asarray(self._centre + _kernel(X, self._X, self._scale) @ coefficients)

    def distances(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """Return how unlike two sets of tables are, as this model sees it."""
        return np.asarray(cdist(X * self._scale, Y * self._scale))


def _kernel(X: np.ndarray, Y: np.ndarray, scale: np.ndarray) -> np.ndarray:
    X, Y = X * scale, Y * scale
    return np.asarray(np.exp(2 * X @ Y.T - (X**2).sum(axis=1)[:, None] - (Y**2).sum(axis=1)))
