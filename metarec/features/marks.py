"""The matrix's columns of two values, held sparsely. A table of categories is nearly all such."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from metarec.features.workbench import Workbench, matrix

_RARE_SHARE, _FEWEST_RARE = 0.15, 24


@dataclass(frozen=True)
class Marks:
    """Where each two-valued column has its rarer value.

    Attributes
    ----------
    columns, others : the places in the matrix of these columns, and of the rest.
    by_column, by_row : in each marked cell, the rarer value less the commoner. The same matrix in
        both layouts, with a column for each of ``columns``.
    """

    columns: np.ndarray
    others: np.ndarray
    by_column: csc_array
    by_row: csr_array


def marks(bench: Workbench) -> Marks:
    """Find them in a table's sampled rows."""
    X = bench.shared(matrix)
    two_valued = np.array([column.is_two_valued for column in bench.matrix_columns])
    columns = np.flatnonzero(two_valued)
    rows, steps = [np.empty(0, int)], np.zeros(len(columns))
    for place, j in enumerate(columns):
        values = X[:, j]
        marked = values != values[0]
        steps[place] = values[marked.argmax()] - values[0]
        if 2 * np.count_nonzero(marked) > len(marked):
            marked, steps[place] = ~marked, -steps[place]
        rows.append(np.flatnonzero(marked))
    sizes = [len(marked) for marked in rows]
    by_column = csc_array(
        (np.repeat(steps, sizes[1:]), np.concatenate(rows), np.cumsum(sizes)),
        shape=(len(X), len(columns)),
    )
    return Marks(columns, np.flatnonzero(~two_valued), by_column, by_column.tocsr())


def rare_marks(bench: Workbench) -> Marks | None:
    """The marks so rare that pairing them off beats a matrix product, if there are many."""
    found = bench.shared(marks)
    rare = np.diff(found.by_column.indptr) <= _RARE_SHARE * len(bench.y)
    if rare.sum() < _FEWEST_RARE:
        return None
    others, by_column = np.union1d(found.others, found.columns[~rare]), found.by_column[:, rare]
    return Marks(found.columns[rare], others, by_column, by_column.tocsr())
