"""The distances between rows, a block at a time, from their products."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from metarec.compiled import compiled
from metarec.features.marks import Marks

Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Where each row or column starts, the places of its cells, and their values."""


class Points:
    """The rows of a dense matrix, with any rare marks as further columns."""

    def __init__(self, X: np.ndarray, rare: Marks | None) -> None:
        # Shifting by a value of each column keeps whole numbers whole, and so their ties exact.
        shift = np.sort(X[:: max(len(X) // 50, 1)], axis=0)[min(len(X), 50) // 2]
        self._X = np.subtract(X, shift, order="C")
        by_row = csr_array((len(X), 0)) if rare is None else rare.by_row
        self._by_row = _parts(by_row)
        self._by_column = _parts(by_row.tocsc() if rare is None else rare.by_column)
        self.norms = np.einsum("ij,ij->i", self._X, self._X) + (by_row * by_row).sum(axis=1)

    def distances(self, top: int, block: np.ndarray) -> None:
        """Fill a block, right of its diagonal, for the rows and the columns from ``top`` on."""
        np.matmul(self._X[top : top + len(block)], self._X[top:].T, out=block)
        _to_distances(block, top, self._X, self.norms, self._by_row, self._by_column)


def _parts(cells: csr_array | csc_array) -> Sparse:
    return cells.indptr.astype(np.int64), cells.indices.astype(np.uint32), cells.data


@compiled
def _to_distances(
    block: np.ndarray, top: int, X: np.ndarray, norms: np.ndarray, by_row: Sparse, by_column: Sparse
) -> None:
    starts, marks, values = by_row
    column_starts, rows, _ = by_column
    for i in range(top, top + len(block)):
        after = i + 1
        d, later_norms = block[i - top, after - top :], norms[after:]
        for at in range(starts[i], starts[after]):
            mark, product = marks[at], values[at] * values[at]
            place = column_starts[mark + 1] - 1
            while rows[np.uint64(place)] != i:  # the later rows with the same mark
                d[np.uint64(rows[np.uint64(place)] - after)] += product
                place -= 1
        norm, doubtful = norms[i], 0
        for j in range(len(d)):
            scale = norm + later_norms[j]
            square = scale - 2 * d[j]
            doubtful += square < 1e-5 * scale
            d[j] = np.sqrt(square) if square >= 1e-5 * scale else -1.0
        for j in range(len(d) if doubtful else 0):
            if d[j] < 0:  # the shortcut loses its digits here, and equal rows must give exactly 0
                square = _unshared(by_row, i, after + j)
                for c in range(X.shape[1]):
                    square += (X[i, c] - X[after + j, c]) ** 2
                d[j] = np.sqrt(square)


@compiled
def _unshared(by_row: Sparse, first: int, second: int) -> float:
    """The sum of squares of the marks that only one of two rows has."""
    starts, marks, values = by_row
    a, b, total = starts[first], starts[second], 0.0
    while a < starts[first + 1] or b < starts[second + 1]:
        if b == starts[second + 1] or (a < starts[first + 1] and marks[a] < marks[b]):
            total, a = total + values[a] ** 2, a + 1
        elif a == starts[first + 1] or marks[b] < marks[a]:
            total, b = total + values[b] ** 2, b + 1
        else:
            a, b = a + 1, b + 1
    return total
