"""Summaries of one column of numbers, from its distinct values and their counts.

The cost follows the number of distinct values, so a 0/1 column of a million rows is free.
Gaps are left out.
"""

import numpy as np

from metarec.compiled import compiled
from metarec.features.columns import Column

_LOCATION = "min", "max", "median", "mean", "t_mean", "g_mean", "h_mean"
SUMMARIES = (*_LOCATION, "iq_range", "mad", "var", "has_outlier", "skewness", "kurtosis")


def summarise(column: Column) -> tuple[float, ...]:
    """Return the values of `SUMMARIES`. NaN stands for one that is undefined for the column."""
    assert column.numbers is not None
    return _summarise(column.numbers, column.counts)


@compiled
def _quantile(x: np.ndarray, counts: np.ndarray, n: int, share: float) -> float:
    place, i, seen = share * (n - 1), 0, counts[0]
    while seen <= np.floor(place):
        i += 1
        seen += counts[i]
    above = x[i] if seen > np.ceil(place) else x[i + 1]
    return float(x[i] + (above - x[i]) * (place % 1))


@compiled
def _median_deviation(x: np.ndarray, counts: np.ndarray, n: int, median: float) -> float:
    """The values come in from both ends in falling order of distance, so they need no sorting."""
    distances, sizes, low, high = np.empty(len(x)), np.empty_like(counts), 0, len(x) - 1
    for place in range(len(x) - 1, -1, -1):
        i = low if median - x[low] > x[high] - median else high
        distances[place], sizes[place] = abs(x[i] - median), counts[i]
        low, high = (low + 1, high) if i == low else (low, high - 1)
    return 1.4826 * _quantile(distances, sizes, n, 0.5)


@compiled
def _summarise(x: np.ndarray, counts: np.ndarray) -> tuple[float, ...]:
    """Skewness and kurtosis are type 3 of Joanes and Gill (1998), as in R's mfe and pymfe."""
    n, low, high = counts.sum(), x[0], x[-1]
    first, median = _quantile(x, counts, n, 0.25), _quantile(x, counts, n, 0.5)
    third = _quantile(x, counts, n, 0.75)
    # An outlier exactly on the fence must not come and go with the unit.
    fence = 1.5 * (third - first) + 1e-9 * (high - low)

    mean = t_mean = logs = inverses = 0.0
    cut, seen = int(0.2 * n), 0
    for i in range(len(x)):
        mean += counts[i] / n * x[i]
        t_mean += max(min(seen + counts[i], n - cut) - max(seen, cut), 0) * x[i] / (n - 2 * cut)
        seen += counts[i]
        if low > 0:
            logs += counts[i] / n * np.log(x[i])
            inverses += counts[i] / n / x[i]
    var = skewness = kurtosis = 0.0
    for i in range(len(x)):
        var += counts[i] * (x[i] - mean) ** 2
    var = var / (n - 1) if n > 1 else np.nan
    for i in range(len(x)):
        z = (x[i] - mean) / np.sqrt(var) if var > 0 else np.nan
        skewness += counts[i] / n * z * z * z
        kurtosis += counts[i] / n * z * z * z * z

    g_mean = h_mean = 0.0 if low == 0 else np.nan
    if low > 0:
        g_mean, h_mean = np.exp(logs), 1 / inverses
    has_outlier = 1.0 if low < first - fence or high > third + fence else 0.0
    spread = third - first, _median_deviation(x, counts, n, median), var
    shape = has_outlier, skewness, kurtosis - 3
    return (low, high, median, mean, t_mean, g_mean, h_mean, *spread, *shape)
