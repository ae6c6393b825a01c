"""An unpruned Gini tree that sorts each column only once.

A profile needs eleven trees on the same columns. scikit-learn sorts again at every node of each,
which would be most of the profile's time.
"""

from dataclasses import dataclass

import numpy as np

from metarec.compiled import compiled
from metarec.features.workbench import Workbench, matrix


@dataclass(frozen=True)
class Tree:
    """Each node's column (-1 for a leaf), depth, rows and commonest class; each column's merit."""

    column: np.ndarray
    depth: np.ndarray
    rows: np.ndarray
    majority: np.ndarray
    importances: np.ndarray

    @property
    def is_leaf(self) -> np.ndarray:
        """Marks the leaves."""
        return np.asarray(self.column < 0)


def sorted_columns(bench: Workbench) -> tuple[np.ndarray, np.ndarray]:
    """For each column of the matrix, its rows in rising order, and each row's rank in it."""
    columns = bench.shared(matrix).T
    orders, ranks = np.empty(columns.shape, np.uint16), np.empty(columns.shape, np.uint16)
    for values, order, rank in zip(columns, orders, ranks, strict=True):
        order[:] = np.argsort(values)
        rank[order] = np.cumsum(np.diff(values[order], prepend=values.min()) > 0)
    return orders, ranks


def grow(bench: Workbench, chosen: np.ndarray) -> Tree:
    """Grow a tree on the rows that ``chosen`` marks."""
    orders, ranks = bench.shared(sorted_columns)
    nodes, merit = _grow(orders, ranks, bench.y.astype(np.uint8), chosen)
    return Tree(*nodes.T, importances=merit / (merit.sum() or 1))  # type: ignore[misc]


@compiled
def best_cut(
    order: np.ndarray, rank: np.ndarray, y: np.ndarray, counts: np.ndarray, left: np.ndarray
) -> tuple[float, int]:
    """Return the purity of the best cut of sorted rows, and the rows left of it (0 if no cut).

    Purity is the sum, over both sides, of squared class counts divided by the side's size.
    ``left`` is scratch space.
    """
    n, right_squares, left_squares = len(order), 0, 0
    for k in range(len(counts)):
        left[k] = 0
        right_squares += counts[k] * counts[k]
    best, place = 0.0, 0
    for i in range(1, n):
        row = order[i - 1]
        moved = left[y[row]]
        left[y[row]] = moved + 1
        left_squares += 2 * moved + 1
        right_squares -= 2 * (counts[y[row]] - moved) - 1
        scaled = left_squares * (n - i) + right_squares * i
        if scaled > best * (i * (n - i)) and rank[row] != rank[order[i]]:
            best, place = scaled / (i * (n - i)) * (1 + 1e-14), i
    return best, place


@compiled
def _partition(order: np.ndarray, goes_first: np.ndarray, spare: np.ndarray) -> None:
    """Move the marked rows to the front, keeping both parts sorted. No branch to mispredict."""
    front = back = np.uint64(0)
    for row in order:
        order[front] = spare[back] = row
        front += np.uint64(goes_first[row])
        back += np.uint64(not goes_first[row])
    for i in range(back):
        order[front + np.uint64(i)] = spare[i]


@compiled
def _grow(
    orders: np.ndarray, ranks: np.ndarray, y: np.ndarray, chosen: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    q, orders, spare = len(orders), orders.copy(), np.empty_like(orders[0])
    for j in range(q):
        _partition(orders[j], chosen, spare)
    counts, scratch = np.zeros(int(y.max()) + 1, np.int64), np.zeros(int(y.max()) + 1, np.int64)
    nodes, merit, goes_left = np.empty((2 * len(y), 4), np.int64), np.zeros(q), chosen.copy()
    made, stack = 0, [(0, int(chosen.sum()), 0, 0)]
    while stack:
        start, end, depth, parent_column = stack.pop()
        counts[:] = 0
        for row in orders[parent_column, start:end]:
            counts[y[row]] += 1
        best, column, cut = 0.0, -1, 0
        for step in range(q if counts.max() < end - start else 0):
            j = (step + 7919 * made) % q  # ties must not always go to the same column
            if ranks[j, orders[j, start]] != ranks[j, orders[j, end - 1]]:
                purity, place = best_cut(orders[j, start:end], ranks[j], y, counts, scratch)
                if purity > best:
                    best, column, cut = purity, j, start + place
        nodes[made, 0], nodes[made, 1] = column, depth
        nodes[made, 2], nodes[made, 3] = end - start, counts.argmax()
        made += 1
        if column < 0:
            continue
        merit[column] += max(best - (counts * counts).sum() / (end - start), 0.0)
        for i in range(start, end):
            goes_left[orders[column, i]] = i < cut
        for j in range(q):  # a column that is constant here stays so, whichever rows it lists
            if j != column and ranks[j, orders[j, start]] != ranks[j, orders[j, end - 1]]:
                _partition(orders[j, start:end], goes_left, spare)
        stack.append((cut, end, depth + 1, column))
        stack.append((start, cut, depth + 1, column))
    return nodes[:made], merit
