"""The linear algebra that the statistical measures and two clustering indices share."""

from dataclasses import dataclass

import numpy as np

from metarec.features.workbench import Workbench, paired_matrix


@dataclass(frozen=True)
class LinearFit:
    """The columns, reduced to independent directions, and how they line up with the classes.

    Attributes
    ----------
    centred, to_basis : their product has orthonormal columns that span the centred matrix.
    class_sums : the sum of that basis over each class's rows.
    sizes : rows in each class.
    """

    centred: np.ndarray
    to_basis: np.ndarray
    class_sums: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray) -> "LinearFit":
        """Fit a matrix whose rows are grouped by class."""
        centred = X[:, np.ptp(X, axis=0) > 0].astype(float, copy=False)
        centred -= centred.mean(axis=0)
        products = centred.T @ centred
        scale = 1 / np.sqrt(products.diagonal())
        squares, directions = np.linalg.eigh(products * np.outer(scale, scale))
        directions *= scale[:, None]
        # The products' rounding swamps a short direction, so that is measured again on the rows.
        short = squares < 0.01 * squares.max(initial=0)
        squares[short] = np.square(centred @ directions[:, short]).sum(axis=0)
        independent = squares > 1e-14 * squares.max(initial=0)
        to_basis = directions[:, independent] / np.sqrt(squares[independent])
        if (short & independent).any():
            centred = centred @ to_basis
            squares, directions = np.linalg.eigh(centred.T @ centred)
            to_basis = directions[:, squares > 1e-3] / np.sqrt(squares[squares > 1e-3])
        sizes = np.bincount(y)
        sums = np.array([rows.sum(axis=0) for rows in np.split(centred, sizes.cumsum()[:-1])])
        return cls(centred, to_basis, sums @ to_basis, sizes)

    @property
    def rank(self) -> int:
        """The number of independent columns."""
        return int(self.to_basis.shape[1])

    @property
    def canonical_correlations(self) -> np.ndarray:
        """The correlations between the best-matched mixes of the columns and of the classes."""
        values = np.linalg.svd(self.class_sums / np.sqrt(self.sizes)[:, None], compute_uv=False)
        return np.asarray(np.minimum(values[: len(self.sizes) - 1], 1.0))


def linear_fit(bench: Workbench) -> LinearFit:
    """The fit of a table's sampled rows."""
    return LinearFit.of(bench.shared(paired_matrix), bench.y)
