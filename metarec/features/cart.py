"""An unpruned Gini tree that sorts each column only once.

A profile needs eleven trees on the same columns. scikit-learn sorts again at every node of each,
which would be most of the profile's time. A column of two values needs no sorting at all: a node
counts its rows' marks, so a category costs the same however many values it has.
"""

from dataclasses import dataclass

import numpy as np

from metarec.compiled import compiled
from metarec.features.marks import marks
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


def order_and_ranks(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column, given as a row, the rows in rising order, and each row's rank in it."""
    orders = np.argsort(columns, axis=1).astype(np.uint16)
    return orders, _ranks(np.ascontiguousarray(columns), orders)


@compiled
def _ranks(columns: np.ndarray, orders: np.ndarray) -> np.ndarray:
    ranks = np.zeros(orders.shape, np.uint16)
    for j in range(len(orders)):
        for i in range(1, orders.shape[1]):
            row, before = orders[j, i], orders[j, i - 1]
            ranks[j, row] = ranks[j, before] + (columns[j, row] > columns[j, before])
    return ranks


def _layout(bench: Workbench) -> tuple[np.ndarray, ...]:
    """The columns as `_grow` takes them: sorted ones, and then the marks of two-valued ones."""
    found = bench.shared(marks)
    raises = np.zeros(len(found.columns), bool)
    raises[found.by_row.indices] = found.by_row.data > 0
    starts, marked = found.by_row.indptr.astype(np.uint32), found.by_row.indices.astype(np.uint32)
    orders, ranks = order_and_ranks(bench.shared(matrix).T[found.others])
    return found.others, orders, ranks, found.columns, starts, marked, raises


def grow(bench: Workbench, chosen: np.ndarray) -> Tree:
    """Grow a tree on the rows that ``chosen`` marks."""
    nodes, merit = _grow(bench.y.astype(np.uint8), chosen, *bench.shared(_layout))
    return Tree(*nodes.T, importances=merit / (merit.sum() or 1))  # type: ignore[misc]


@compiled
def best_cut(
    order: np.ndarray,
    rank: np.ndarray,
    y: np.ndarray,
    counts: np.ndarray,
    left: np.ndarray,
    rival: float,
) -> tuple[float, int]:
    """Return the purity of the best cut of sorted rows, and the rows left of it (0 if no cut).

    Purity is the sum, over both sides, of squared class counts divided by the side's size.
    ``left`` is scratch space. A cut that is worse than ``rival`` is passed over, which is quicker.
    """
    n, right_squares, left_squares = len(order), 0, 0
    for k in range(len(counts)):
        left[k] = 0
        right_squares += counts[k] * counts[k]
    best, place = rival * (1 - 1e-12), 0
    if len(counts) == 2:
        return _best_cut_of_two(order, rank, y, counts[1], best)
    for i in range(1, n):
        row = order[np.uint64(i - 1)]
        moved = left[y[row]]
        left[y[row]] = moved + 1
        left_squares += 2 * moved + 1
        right_squares -= 2 * (counts[y[row]] - moved) - 1
        scaled = left_squares * (n - i) + right_squares * i
        if scaled > best * (i * (n - i)) and rank[row] != rank[order[i]]:
            best, place = scaled / (i * (n - i)) * (1 + 1e-14), i
    return best, place


@compiled
def _best_cut_of_two(
    order: np.ndarray, rank: np.ndarray, y: np.ndarray, ones: int, best: float
) -> tuple[float, int]:
    """With two classes, purity follows from how far the left side's ones exceed their share."""
    n, place, excess = len(order), 0, 0
    squares = ones * ones + (n - ones) * (n - ones)
    needed = (best * n - squares) / 2 - 1e-6
    for i in range(1, n):
        row = order[np.uint64(i - 1)]
        excess += n * int(y[row]) - ones
        if excess * excess > needed * (i * (n - i)) and rank[row] != rank[order[i]]:
            purity = (squares * i * (n - i) + 2 * excess * excess) // n / (i * (n - i))
            if purity > best:
                best, place = purity * (1 + 1e-14), i
                needed = (best * n - squares) / 2 - 1e-6
    return best, place


@compiled
def _partition(order: np.ndarray, goes_first: np.ndarray, n_first: int, spare: np.ndarray) -> None:
    """Move the marked rows to the front, keeping both parts sorted. No branch to mispredict."""
    front, back = np.uint64(0), np.uint64(n_first)
    for row in order:
        spare[front if goes_first[row] else back] = row
        front += np.uint64(goes_first[row])
        back += np.uint64(not goes_first[row])
    for i in range(len(order)):
        order[i] = spare[i]


@compiled
def _mark_purity(marked: np.ndarray, counts: np.ndarray, n: int) -> float:
    """`best_cut`'s purity for a two-valued column, from each class's marked rows."""
    size = squares = other_squares = 0
    for k in range(len(counts)):
        size += marked[k]
        squares += marked[k] * marked[k]
        other_squares += (counts[k] - marked[k]) * (counts[k] - marked[k])
    if size in (0, n):
        return 0.0
    return (squares * (n - size) + other_squares * size) / (size * (n - size)) * (1 + 1e-14)


@compiled
def _grow(
    y: np.ndarray,
    chosen: np.ndarray,
    sorted_columns: np.ndarray,
    orders: np.ndarray,
    ranks: np.ndarray,
    mark_columns: np.ndarray,
    starts: np.ndarray,
    marked: np.ndarray,
    raises: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """A row's marks are ``marked[starts[row]:starts[row + 1]]``. Each raises or lowers a value."""
    q, k = len(sorted_columns) + len(mark_columns), int(y.max()) + 1
    members, spare = np.flatnonzero(chosen).astype(np.uint16), np.empty(len(y), np.uint16)
    orders = orders.copy()
    for j in range(len(orders)):
        _partition(orders[j], chosen, len(members), spare)
    counts, scratch = np.zeros(k, np.int64), np.zeros(k, np.int64)
    tallies, met = np.zeros((len(mark_columns), k), np.int64), np.full(len(mark_columns), -1)
    present = np.empty(len(mark_columns) + 1, np.uint32)
    nodes, merit, goes_left = np.empty((2 * len(y), 4), np.int64), np.zeros(q), chosen.copy()
    made, stack = 0, [(0, len(members), 0)]
    while stack:
        start, end, depth = stack.pop()
        rows, n_present = members[start:end], 0
        counts[:] = 0
        for row in rows:
            counts[y[row]] += 1
        best, column, place, cut = 0.0, -1, 0, -1
        if counts.max() < len(rows):
            first = 7919 * made % q  # ties must not always go to the same column
            for j in range(len(orders)):
                if ranks[j, orders[j, start]] != ranks[j, orders[j, end - 1]]:
                    purity, left = best_cut(
                        orders[j, start:end], ranks[j], y, counts, scratch, best
                    )
                    if _wins(purity, sorted_columns[j], best, column, first, q):
                        best, column, place, cut = purity, sorted_columns[j], j, left
            for row in rows:
                for at in range(starts[row], starts[row + 1]):
                    present[n_present] = mark = marked[at]
                    n_present += met[mark] != made
                    met[mark] = made
                    tallies[mark, y[row]] += 1
            for mark in present[:n_present]:
                purity = _mark_purity(tallies[mark], counts, len(rows))
                tallies[mark] = 0
                if _wins(purity, mark_columns[mark], best, column, first, q):
                    best, column, place, cut = purity, mark_columns[mark], int(mark), -1
        nodes[made, 0], nodes[made, 1] = column, depth
        nodes[made, 2], nodes[made, 3] = len(rows), counts.argmax()
        made += 1
        if column < 0:
            continue
        merit[column] += max(best - (counts * counts).sum() / len(rows), 0.0)
        sorted_already = place if cut >= 0 else -1
        if cut >= 0:
            for i in range(len(rows)):
                goes_left[orders[place, start + i]] = i < cut
        else:
            cut = 0
            for row in rows:
                has_mark = False
                for at in range(starts[row], starts[row + 1]):
                    has_mark |= marked[at] == place
                goes_left[row] = has_mark != raises[place]
                cut += goes_left[row]
        _partition(rows, goes_left, cut, spare)
        for j in range(len(orders)):  # a column that is constant here stays so, whatever it lists
            if best >= len(rows):  # both sides are pure
                break
            if j != sorted_already and ranks[j, orders[j, start]] != ranks[j, orders[j, end - 1]]:
                _partition(orders[j, start:end], goes_left, cut, spare)
        stack.append((start + cut, end, depth + 1))
        stack.append((start, start + cut, depth + 1))
    return nodes[:made], merit


@compiled
def _wins(purity: float, column: int, best: float, holder: int, first: int, q: int) -> bool:
    """Whether a cut beats the best so far. A tie goes to the next column from ``first`` on."""
    if purity != best or purity == 0:
        return purity > best
    return (column - first) % q < (holder - first) % q
