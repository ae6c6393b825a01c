"""Choose the question at one node of a C4.5 tree.

``columns`` has a row for each column of the table, with NaN for gaps. ``levels`` gives each
column's number of categories, or 0 for numbers. Rows have weights, because a row with a gap goes
down every branch in part. Entropies are weighted sums in nats.
"""

import numpy as np

from metarec.compiled import compiled

TINY = 1e-6
_LN2 = float(np.log(2))


@compiled
def _xlogx(x: float) -> float:
    return x * np.log(x) if x > TINY else 0.0


@compiled
def _entropy(weights: np.ndarray) -> float:
    parts = total = 0.0
    for weight in weights:
        parts += _xlogx(weight)
        total += weight
    return _xlogx(total) - parts


@compiled
def _by_category(
    values: np.ndarray,
    n_levels: int,
    y: np.ndarray,
    n_classes: int,
    rows: np.ndarray,
    weight: np.ndarray,
    total: float,
    min_rows: float,
) -> tuple[float, float, float]:
    """Return the gain in bits, the gain ratio, and no threshold. A gain below 0 is no split."""
    table = np.zeros((n_levels, n_classes))
    classes = np.zeros(n_classes)
    for row in rows:
        if not np.isnan(values[row]):
            table[int(values[row]), y[row]] += weight[row]
            classes[y[row]] += weight[row]
    gain, spread, big_branches = _entropy(classes), _xlogx(total) - _xlogx(total - classes.sum()), 0
    for level in range(n_levels):
        size = table[level].sum()
        gain -= _entropy(table[level])
        spread -= _xlogx(size)
        big_branches += size > min_rows - TINY
    if big_branches < 2:
        return -1.0, 0.0, np.nan
    return max(gain, 0.0) / total / _LN2, gain / spread, np.nan


@compiled
def _by_threshold(
    values: np.ndarray,
    y: np.ndarray,
    n_classes: int,
    order: np.ndarray,
    weight: np.ndarray,
    total: float,
    min_rows: float,
) -> tuple[float, float, float]:
    """The same for a column of numbers, whose rows come in ``order`` with the gaps last."""
    right, left, n_known = np.zeros(n_classes), np.zeros(n_classes), 0
    for row in order:
        if not np.isnan(values[row]):
            right[y[row]] += weight[row]
            n_known += 1
    known = right.sum()
    smallest = max(min_rows, min(0.1 * known / n_classes, 25.0))
    before = _entropy(right)
    best, best_left, threshold, tried, size = 0.0, 0.0, np.nan, 0, 0.0
    for i in range(n_known - 1):
        row = order[i]
        left[y[row]] += weight[row]
        right[y[row]] -= weight[row]
        size += weight[row]
        here, above = values[row], values[order[i + 1]]
        if here < above and min(size, known - size) > smallest - TINY:
            tried += 1
            gain = (before - _entropy(left) - _entropy(right)) / total / _LN2
            if gain > best + TINY:
                middle = (here + above) / 2
                best, best_left, threshold = gain, size, middle if middle < above else here
    if tried:
        best -= np.log2(tried) / total  # the price of having had so many thresholds to try
    if best <= TINY:
        return -1.0, 0.0, np.nan
    spread = _xlogx(total) - _xlogx(best_left) - _xlogx(known - best_left) - _xlogx(total - known)
    return best, best * total * _LN2 / spread, threshold


@compiled
def best_split(
    columns: np.ndarray,
    levels: np.ndarray,
    y: np.ndarray,
    n_classes: int,
    rows: np.ndarray,
    orders: np.ndarray,
    weight: np.ndarray,
    total: float,
    min_rows: float,
) -> tuple[int, float]:
    """Return the column (or -1) and threshold with the best gain ratio, of at least average gain.

    ``orders`` has the node's rows, sorted, for each column of numbers.
    """
    found = np.empty((len(levels), 3))
    only_crowded = levels.min() >= 0.3 * len(y)
    gains, counted, numeric = 0.0, 0, 0
    for j in range(len(levels)):
        if levels[j]:
            split = _by_category(columns[j], levels[j], y, n_classes, rows, weight, total, min_rows)
        else:
            split = _by_threshold(
                columns[j], y, n_classes, orders[numeric], weight, total, min_rows
            )
            numeric += 1
        found[j, 0], found[j, 1], found[j, 2] = split
        # A column with nearly a category a row would drag the average up.
        if split[0] >= 0 and (only_crowded or levels[j] < 0.3 * len(y)):
            gains += split[0]
            counted += 1
    chosen, ratio = -1, 0.0
    for j in range(len(levels) if counted else 0):
        if found[j, 0] >= max(gains / counted - 1e-3, 0.0) and found[j, 1] > ratio + TINY:
            chosen, ratio = j, found[j, 1]
    return chosen, found[chosen, 2]
