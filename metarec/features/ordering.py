"""An order of rows, columns and classes that depends only on what the table says.

Samples, folds and ties all follow some order. If that were the file's, shuffling rows, renaming a
class or changing a unit would change the profile.

The method is colour refinement. A number starts with its rank in its column as its colour, and a
category with none. Rows then take a colour from their cells, and values and columns from their
rows, until no more rows can be told apart. In a designed experiment some rows are still alike
then, and one category is singled out to break the symmetry.
"""

from dataclasses import dataclass

import numpy as np

from metarec.compiled import compiled

_MOST_ROUNDS = 1_000
_MOST_CELL_VISITS = 100_000_000

State = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The colours of the values, the rows and the columns."""


@dataclass(frozen=True)
class Colours:
    """Sort keys for the rows, the columns, and each column's distinct values."""

    rows: np.ndarray
    columns: np.ndarray
    values: list[np.ndarray]


def colours(codes: list[np.ndarray], starts: list[np.ndarray]) -> Colours:
    """Colour a table, given each cell's value number and each value's first colour, by column."""
    bounds = np.cumsum([0] + [len(start) for start in starts])
    cells = np.array(codes, dtype=np.int32)
    values = np.concatenate(starts).astype(np.uint64)
    state = values, np.zeros(cells.shape[1], np.uint64), np.zeros(len(cells), np.uint64)
    rounds = int(np.clip(_MOST_CELL_VISITS // cells.size, 3, _MOST_ROUNDS))

    def refined(singled_out: int | None = None) -> State:
        nonlocal rounds
        rounds -= 1
        values, rows, columns = (part.copy() for part in state)
        if singled_out is not None:
            values[[singled_out]] += np.uint64(1)
        _refine(cells, bounds, values, rows, columns)
        return values, rows, columns

    state, told_apart = refined(), 0
    while rounds > 0:
        values, rows, _ = state
        _, first, group = np.unique(rows, return_index=True, return_inverse=True)
        tied = np.flatnonzero(first[group] != np.arange(len(rows)))
        column, row = np.nonzero(cells[:, tied] != cells[:, first[group[tied]]])
        if len(row) == 0:
            break
        if len(first) > told_apart:
            state, told_apart = refined(), len(first)
        else:  # try each value of one colour, and keep the outcome that sorts first
            colour = values[bounds[column] + cells[column, tied[row]]].min()
            trials = map(refined, np.flatnonzero(values == colour)[:rounds])
            state = min(trials, key=lambda trial: trial[2].sum())
    values, rows, columns = state
    return Colours(rows, columns, np.split(values, bounds[1:-1]))


@compiled
def _scramble(x: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    x = x + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@compiled
def _refine(
    cells: np.ndarray, bounds: np.ndarray, values: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> None:
    """One round. Only sums combine colours, so the order of the terms cannot matter."""
    for step in range(2):
        for i in range(len(rows)):
            rows[i] = _scramble(rows[i])
        before = rows.copy()
        for j in range(len(cells)):
            own = values[bounds[j] : bounds[j + 1]]
            for v in range(len(own)):
                own[v] = _scramble(own[v])
            for i in range(len(rows)):
                own[cells[j, i]] += before[i]
            for v in range(len(own)):
                columns[j] += _scramble(own[v])
            for i in range(len(rows) if step == 0 else 0):
                rows[i] += _scramble(own[cells[j, i]] ^ columns[j])
