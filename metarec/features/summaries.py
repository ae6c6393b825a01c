"""Summaries of one column of numbers, from its distinct values and their counts.

The cost follows the number of distinct values, so a 0/1 column of a million rows is free.
Gaps are left out.
"""

from typing import NamedTuple

import numpy as np

from metarec.features.columns import Column


class Summary(NamedTuple):
    """NaN stands for a summary that is undefined for the column."""

    min: float
    max: float
    median: float
    iq_range: float
    has_outlier: bool
    mean: float
    var: float
    skewness: float
    kurtosis: float
    mad: float
    t_mean: float
    g_mean: float
    h_mean: float


def summarise(column: Column) -> Summary:
    """Skewness and kurtosis are type 3 of Joanes and Gill (1998), as in R's mfe and pymfe."""
    x, counts = column.numbers, column.counts
    assert x is not None
    n = int(counts.sum())
    share = counts / n
    low, first, median, third, high = column.quantile(np.linspace(0, 1, 5))
    # An outlier exactly on the fence must not come and go with the unit.
    fence = 1.5 * (third - first) + 1e-9 * (high - low)

    mean = share @ x
    var = counts @ (x - mean) ** 2 / (n - 1) if n > 1 else np.nan
    z = (x - mean) / np.sqrt(var) if var > 0 else np.full(len(x), np.nan)
    squares = z * z

    distances = np.abs(x - median)
    order = np.argsort(distances)
    mad = 1.4826 * Column(column.codes, counts[order], distances[order]).quantile(0.5)

    cut = int(0.2 * n)
    middle = np.diff(np.clip(counts.cumsum(), cut, n - cut), prepend=cut)

    g_mean = h_mean = 0.0 if low == 0 else np.nan
    if low > 0:
        g_mean, h_mean = np.exp(share @ np.log(x)), 1 / (share @ (1 / x))
    return Summary(
        min=low,
        max=high,
        median=median,
        iq_range=third - first,
        has_outlier=low < first - fence or high > third + fence,
        mean=mean,
        var=var,
        skewness=share @ (squares * z),
        kurtosis=share @ (squares * squares) - 3,
        mad=float(mad),
        t_mean=middle @ x / middle.sum(),
        g_mean=g_mean,
        h_mean=h_mean,
    )
