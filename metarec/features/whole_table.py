"""As much of a table as a linear model can learn from quickly, which is more than the trials see.

The trials get a few thousand rows at most, and the commonest categories. What the linear trial
gains from the rest shows how much the candidates will.
"""

import numpy as np
from scipy import sparse

from metarec.features.workbench import (
    MAX_MATRIX_COLUMNS,
    Workbench,
    matrix,
    sample,
    stratified_sample,
)
from metarec.tables.dataset import MAX_CATEGORIES

_MOST_STEPS, _MOST_WEIGHTS = 20_000_000, 200_000  # cells, and categories, times the classes
_WORTH_A_FIT = 1.25  # times the rows of the trials


def beyond_the_trials(
    bench: Workbench, trial_rows: int
) -> tuple[np.ndarray | sparse.csr_array, np.ndarray] | None:
    """Return the numbers, and which of ``bench.rows`` they are. None if they would add little."""
    numbers = np.flatnonzero([column.level is None for column in bench.matrix_columns])
    categorical = [column for column in bench.columns if column.numbers is None]
    categorical = [categorical[j] for j in sample(len(categorical), MAX_MATRIX_COLUMNS)]
    columns, classes = len(numbers) + len(categorical), len(bench.class_sizes)
    most_rows = max(_MOST_STEPS // (columns * classes), trial_rows)
    rows = stratified_sample(np.arange(len(bench.y)), np.bincount(bench.y), most_rows)

    most_levels = max(_MOST_WEIGHTS // (columns * classes), MAX_CATEGORIES)
    levels = np.array([min(len(c.level_counts), most_levels) for c in categorical], int)
    if len(rows) < _WORTH_A_FIT * trial_rows and (levels <= MAX_CATEGORIES).all():
        return None
    X = bench.shared(matrix)[np.ix_(rows, numbers)].astype(np.float32)
    if not categorical:
        return X, rows
    codes = np.column_stack([column.codes[bench.rows[rows]] for column in categorical])
    places = (np.minimum(codes, levels - 1) + levels.cumsum() - levels).ravel()
    starts = np.arange(0, places.size + 1, len(categorical))
    marks = sparse.csr_array(
        (np.ones(places.size, np.float32), places.astype(np.int32), starts.astype(np.int32)),
        (len(rows), levels.sum()),
    )
    return sparse.hstack([sparse.csr_array(X), marks], format="csr"), rows
