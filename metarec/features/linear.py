"""The linear algebra that the statistical measures and two clustering indices share."""

from dataclasses import dataclass

import numpy as np

from metarec.features.workbench import Workbench, paired_matrix


@dataclass(frozen=True)
class LinearFit:
    """The columns, reduced to independent directions, and how they line up with the classes.

    Attributes
    ----------
    basis : orthonormal columns that span the centred matrix. Their number is its rank.
    class_sums : the sum of the basis over each class's rows.
    sizes : rows in each class.
    """

    basis: np.ndarray
    class_sums: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray) -> "LinearFit":
        """Fit a matrix whose rows are grouped by class."""
        varying = X[:, np.ptp(X, axis=0) > 0]
        centred = varying - varying.mean(axis=0)
        centred /= np.linalg.norm(centred, axis=0)
        # Two passes over the small Gram matrix: the second removes the first one's rounding,
        # so that a direction's length is known well enough to count it or not.
        directions = np.linalg.eigh(centred.T @ centred)[1]
        basis = centred @ directions
        lengths = np.linalg.norm(basis, axis=0)
        independent = lengths > 1e-7 * lengths.max(initial=0)
        basis = basis[:, independent] / lengths[independent]
        squares, directions = np.linalg.eigh(basis.T @ basis)
        basis = basis @ (directions[:, squares > 1e-3] / np.sqrt(squares[squares > 1e-3]))
        sizes = np.bincount(y)
        return cls(basis, np.add.reduceat(basis, sizes.cumsum() - sizes), sizes)

    @property
    def rank(self) -> int:
        """The number of independent columns."""
        return int(self.basis.shape[1])

    @property
    def canonical_correlations(self) -> np.ndarray:
        """The correlations between the best-matched mixes of the columns and of the classes."""
        values = np.linalg.svd(self.class_sums / np.sqrt(self.sizes)[:, None], compute_uv=False)
        return np.asarray(np.minimum(values[: len(self.sizes) - 1], 1.0))


def linear_fit(bench: Workbench) -> LinearFit:
    """The fit of a table's sampled rows."""
    return LinearFit.of(bench.shared(paired_matrix), bench.y)
