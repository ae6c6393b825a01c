"""The classes seen as clusters of points: centres, scatter, and the distances between rows."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from metarec.features.linear import LinearFit, linear_fit
from metarec.features.pairs import PairTotals, pair_totals
from metarec.features.ranking import Ranking
from metarec.features.workbench import NotApplicableError, Workbench, matrix


@dataclass(frozen=True)
class Geometry:
    """All that the clustering indices are made from. Arrays have an entry for each class.

    Attributes
    ----------
    gaps : the distances between the classes' centres, with NaN on the diagonal.
    radii : the mean distance of a class's rows from its centre.
    variances, overall_variances : of each column, within each class and over all rows.
    between_squares : the sum over the rows of their centre's squared distance from the middle.
    distance_sums : the sum of the distances from one class's rows to another's.
    """

    y: np.ndarray
    sizes: np.ndarray
    gaps: np.ndarray
    radii: np.ndarray
    variances: np.ndarray
    overall_variances: np.ndarray
    between_squares: float
    distance_sums: np.ndarray
    pairs: PairTotals
    ranking: Ranking
    fit: LinearFit

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray, pairs: PairTotals, fit: LinearFit) -> "Geometry":
        """Describe a matrix whose rows are grouped by class."""
        assert pairs.ranking is not None
        sizes = np.bincount(y)
        starts = sizes.cumsum() - sizes
        squares = np.split(X - X[0], starts[1:])  # so that equal rows have exactly no variance
        centres = np.array([rows.mean(axis=0) for rows in squares])
        for rows, centre in zip(squares, centres, strict=True):
            rows -= centre
            rows *= rows
        variances = np.array([rows.mean(axis=0) for rows in squares])
        offsets = (centres - sizes @ centres / len(X)) ** 2
        gaps = cdist(centres, centres)
        np.fill_diagonal(gaps, np.nan)
        return cls(
            y=y,
            sizes=sizes,
            gaps=gaps,
            radii=np.array([np.sqrt(rows.sum(axis=1)).mean() for rows in squares]),
            variances=variances,
            overall_variances=sizes @ (variances + offsets) / len(X),
            between_squares=float(sizes @ offsets.sum(axis=1)),
            distance_sums=np.add.reduceat(pairs.class_sums, starts, axis=1),
            pairs=pairs,
            ranking=pairs.ranking,
            fit=fit,
        )

    @property
    def mean_square(self) -> float:
        """The mean squared distance of a row from its class's centre."""
        return float(self.sizes @ self.variances.sum(axis=1) / len(self.y))

    def nonzero(self, length: float, otherwise: str) -> float:
        """Return a length that is to divide, unless it is zero apart from rounding."""
        if length <= 1e-12 * self.ranking.longest:
            raise NotApplicableError(otherwise)
        return float(length)

    def smallest_gap(self) -> float:
        """The distance between the two closest centres."""
        return self.nonzero(np.nanmin(self.gaps), "two classes have the same centre")

    def widest_class(self) -> float:
        """The longest distance within any class."""
        return self.nonzero(self.ranking.longest_within, "the rows of each class are all alike")

    def n_within(self) -> int:
        """The number of pairs of rows that share a class."""
        if self.ranking.n_within == 0:
            raise NotApplicableError("no two rows share a class")
        return self.ranking.n_within


def geometry(bench: Workbench) -> Geometry:
    """The geometry of a table's sampled, standardised rows."""
    return Geometry.of(
        bench.shared(matrix), bench.y, bench.shared(pair_totals), bench.shared(linear_fit)
    )
