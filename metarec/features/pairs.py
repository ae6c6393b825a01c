"""One pass over all pairs of rows, which gathers all that any measure needs from their distances.

Rows are grouped by class. A block of rows takes one matrix product with the rows after it, and a
compiled loop turns that into distances while it is still in the cache. No n x n matrix is made.
To rank the distances (Gamma, Tau, C-index), a small table's are sorted and a large one's tallied.
"""

import threading
from dataclasses import dataclass

import numpy as np

from metarec.compiled import compiled
from metarec.features.marks import Marks, rare_marks
from metarec.features.points import Points
from metarec.features.ranking import Ranking, Sorter
from metarec.features.tally import Blocks, Tally
from metarec.features.workbench import Workbench, matrix

NEIGHBOURS = 10
_BLOCK_ROWS = 96
MOST_SORTED_ROWS = 2_500
TIE_TOLERANCE = 4e-9
"""Standardising rounds cells, so distances that are equal on paper differ by up to this share."""
_DISTANCE, _ROWS, _OTHERS = range(3)
_LARGE_SORTS = threading.BoundedSemaphore(2)  # bounds the memory that many visitors can take


@dataclass(frozen=True)
class PairTotals:
    """What the pass found. Without ``ranked``, only ``nearest_agrees`` is filled in.

    Attributes
    ----------
    class_sums : for each class and row, the sum of the row's distances to the class's rows.
    connectivity : the index of that name.
    nearest_agrees : for each row, the share of its nearest rows in other folds that have its class.
    """

    class_sums: np.ndarray
    connectivity: float
    nearest_agrees: np.ndarray
    ranking: Ranking | None


def pair_totals(bench: Workbench) -> PairTotals:
    """The pass over a table's sampled rows."""
    X, rare = bench.shared(matrix), bench.shared(rare_marks)
    dense = X if rare is None else X[:, rare.others]
    tolerance = TIE_TOLERANCE if bench.standardise else 0
    return pass_over_pairs(
        dense, bench.y, bench.folds, ranked=bench.wants_pairs, rare=rare, tolerance=tolerance
    )


def pass_over_pairs(
    X: np.ndarray,
    y: np.ndarray,
    folds: np.ndarray,
    *,
    ranked: bool,
    rare: Marks | None = None,
    tolerance: float = 0,
) -> PairTotals:
    """Visit every pair of rows once. ``y`` numbers the classes, and does not decrease.

    ``rare`` holds more columns beside those of ``X``, which are zero but for a few marks.
    ``tolerance`` is `Sorter`'s.
    """
    points = Points(X, rare)
    if not ranked or len(X) <= MOST_SORTED_ROWS:
        sorter = Sorter(np.bincount(y), np.float64, tolerance) if ranked else None
        return _pass(points, y, folds, sorter)
    totals = _pass(points, y, folds, Tally(2 * np.sqrt(points.norms.max())))
    if totals.ranking is not None:
        return totals
    with _LARGE_SORTS:  # single precision halves the memory, and moves Gamma by about 1e-7
        return _pass(points, y, folds, Sorter(np.bincount(y), np.float32))


def _pass(
    points: Points, y: np.ndarray, folds: np.ndarray, ranker: Sorter | Tally | None
) -> PairTotals:
    n, sizes = len(y), np.bincount(y)
    ends, sums, reach = sizes.cumsum(), np.zeros((len(sizes), n)), np.full(n, np.inf)
    neighbours, nearest = np.zeros((n, NEIGHBOURS + 1, 3)), np.zeros((n, 3))
    neighbours[:, :, _DISTANCE] = nearest[:, _DISTANCE] = np.inf
    for block, own in _blocks(points, sizes):
        _visit(block, n - block.shape[1], y, ends, folds, sums, reach, neighbours, nearest)
        if ranker:
            ranker.add(block, own)

    if isinstance(ranker, Tally):
        ranking = ranker.ranking(_blocks(points, sizes))
    else:
        ranking = ranker.ranking() if ranker else None
    agrees = 1 - nearest[:, _OTHERS] / np.maximum(nearest[:, _ROWS], 1)
    return PairTotals(sums, _connectivity(neighbours), agrees, ranking)


def _blocks(points: Points, sizes: np.ndarray) -> Blocks:
    """Yield the distances from a few rows of one class to those from there on, in one buffer."""
    n = sizes.sum()
    buffer = np.empty(_BLOCK_ROWS * n)
    for start, end in zip(sizes.cumsum() - sizes, sizes.cumsum(), strict=True):
        for top in range(start, end, _BLOCK_ROWS):
            block = buffer[: min(_BLOCK_ROWS, end - top) * (n - top)].reshape(-1, n - top)
            points.distances(top, block)
            yield block, end - top


@compiled
def _visit(
    block: np.ndarray,
    top: int,
    y: np.ndarray,
    ends: np.ndarray,
    folds: np.ndarray,
    sums: np.ndarray,
    reach: np.ndarray,
    neighbours: np.ndarray,
    nearest: np.ndarray,
) -> None:
    """Add a block of distances to the totals.

    ``reach`` is the distance beyond which a row has no more use for a neighbour.
    """
    for i in range(top, top + len(block)):
        after = i + 1
        d = block[i - top, after - top :]
        to_class, later_reach, start = sums[y[i], after:], reach[after:], 0
        for j in range(len(d)):
            to_class[j] += d[j]
        for k in range(y[i], len(ends)):
            total, own_reach = 0.0, reach[i]
            for j in range(np.uint64(start), np.uint64(ends[k] - after)):
                total += d[j]
                if d[j] <= max(own_reach, later_reach[j]):
                    other = int(after + np.int64(j))
                    for row in (i, other):
                        if d[j] <= reach[row]:
                            apart, unlike = folds[i] != folds[other], k != y[i]
                            reach[row] = _meet(neighbours, nearest, row, d[j], apart, unlike)
                    own_reach = reach[i]
            sums[k, i] += total
            start = ends[k] - after


@compiled
def _meet(
    neighbours: np.ndarray, nearest: np.ndarray, row: int, d: float, apart: bool, unlike: bool
) -> float:
    """Count a neighbour among those at its distance, and return the row's new reach."""
    if apart and d <= nearest[row, _DISTANCE]:
        if d < nearest[row, _DISTANCE]:
            nearest[row, _DISTANCE], nearest[row, _ROWS], nearest[row, _OTHERS] = d, 0, 0
        nearest[row, _ROWS] += 1
        nearest[row, _OTHERS] += unlike
    place = 0
    while place < NEIGHBOURS and neighbours[row, place, _DISTANCE] < d:
        place += 1
    if neighbours[row, place, _DISTANCE] != d:
        for later in range(NEIGHBOURS, place, -1):
            for field in range(3):
                neighbours[row, later, field] = neighbours[row, later - 1, field]
        neighbours[row, place, _DISTANCE] = d
        neighbours[row, place, _ROWS] = neighbours[row, place, _OTHERS] = 0
    neighbours[row, place, _ROWS] += 1
    neighbours[row, place, _OTHERS] += unlike
    last, met = 0, neighbours[row, 0, _ROWS]
    while met < NEIGHBOURS and last < NEIGHBOURS - 1:
        last += 1
        met += neighbours[row, last, _ROWS]
    return float(max(neighbours[row, last, _DISTANCE], nearest[row, _DISTANCE]))


def _connectivity(neighbours: np.ndarray) -> float:
    """Rank r weighs 1/r, and rows at one distance share the weights of the ranks they fill."""
    rows, others = neighbours[:, :, _ROWS].astype(int), neighbours[:, :, _OTHERS]
    up_to = np.append(0, np.cumsum(1 / np.arange(1, NEIGHBOURS + 1)))
    weights = np.diff(up_to[np.minimum(rows.cumsum(axis=1), NEIGHBOURS)], axis=1, prepend=0)
    return float((weights * others / np.maximum(rows, 1)).sum())
