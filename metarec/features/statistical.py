"""Statistics of the encoded columns: one at a time, in pairs, and against the classes.

Summaries of one column use every row, and skip its gaps. The rest use the sampled rows.
"""

from functools import partial
from itertools import groupby

import numpy as np
from scipy.stats import shapiro

from metarec.features.registry import meta_feature
from metarec.features.summaries import SUMMARIES, summarise
from metarec.features.workbench import (
    MAX_PAIRED_COLUMNS,
    NotApplicableError,
    Workbench,
    matrix,
    paired_matrix,
    paired_products,
    sample,
)

_ENGELS = "Engels and Theusinger (1998)"
_ALI = "Ali and Smith-Miles (2006)"
_CASTIELLO = "Castiello, Castellano and Fanelli (2005)"
_SHAPIRO_ROWS = 5_000  # the test's p-value is not valid for more

statistical = partial(
    meta_feature, group="statistical", source="Michie, Spiegelhalter and Taylor (1994)"
)
in_units = partial(statistical, over="columns", unit_free=False, source=_ENGELS)


def _summaries(bench: Workbench) -> dict[str, np.ndarray]:
    table = np.array([summarise(column.distribution) for column in bench.encoded])
    return dict(zip(SUMMARIES, table.T, strict=True))


@in_units("Smallest value", "Minimum")
def min_(bench: Workbench) -> np.ndarray:
    """The smallest number in a column."""
    return bench.shared(_summaries)["min"]


@in_units("Largest value", "Maximum")
def max_(bench: Workbench) -> np.ndarray:
    """The largest number in a column."""
    return bench.shared(_summaries)["max"]


@in_units("Range", "Range", source=_ALI)
def range_(bench: Workbench) -> np.ndarray:
    """The distance from a column's smallest number to its largest."""
    return np.asarray(max_(bench) - min_(bench))


@in_units("Mean", "Arithmetic mean")
def mean(bench: Workbench) -> np.ndarray:
    """The ordinary average of a column."""
    return bench.shared(_summaries)["mean"]


@in_units("Median", "Median")
def median(bench: Workbench) -> np.ndarray:
    """The middle value of a column."""
    return bench.shared(_summaries)["median"]


@in_units("Trimmed mean", "20% trimmed mean")
def t_mean(bench: Workbench) -> np.ndarray:
    """The average of a column without its highest and lowest fifth."""
    return bench.shared(_summaries)["t_mean"]


def _without_negatives(bench: Workbench, name: str) -> np.ndarray:
    if (min_(bench) < 0).all():
        raise NotApplicableError("every column has negative numbers")
    return bench.shared(_summaries)[name]


@in_units("Geometric mean", "Geometric mean", over="columns with no negative number", source=_ALI)
def g_mean(bench: Workbench) -> np.ndarray:
    """An average of a column that suits rates of growth."""
    return _without_negatives(bench, "g_mean")


@in_units("Harmonic mean", "Harmonic mean", over="columns with no negative number", source=_ALI)
def h_mean(bench: Workbench) -> np.ndarray:
    """An average of a column that leans towards its small values."""
    return _without_negatives(bench, "h_mean")


@in_units("Standard deviation", "Standard deviation")
def sd(bench: Workbench) -> np.ndarray:
    """How far a column's numbers typically lie from their average."""
    return np.asarray(np.sqrt(var(bench)))


@in_units("Variance", "Variance", source=_CASTIELLO)
def var(bench: Workbench) -> np.ndarray:
    """How scattered a column's numbers are: the square of the standard deviation."""
    return bench.shared(_summaries)["var"]


@in_units("Width of the middle half", "Interquartile range (IQR)", source=_ALI)
def iq_range(bench: Workbench) -> np.ndarray:
    """The range that holds the middle half of a column's numbers."""
    return bench.shared(_summaries)["iq_range"]


@in_units("Median deviation", "Median absolute deviation (MAD)", source=_ALI)
def mad(bench: Workbench) -> np.ndarray:
    """How scattered a column's numbers are, in a way that a few extreme ones cannot sway."""
    return bench.shared(_summaries)["mad"]


@statistical("Lopsidedness", "Skewness", over="columns")
def skewness(bench: Workbench) -> np.ndarray:
    """Whether a column trails off towards high values (above 0) or low ones (below 0)."""
    return bench.shared(_summaries)["skewness"]


@statistical("Heaviness of the tails", "Excess kurtosis", over="columns")
def kurtosis(bench: Workbench) -> np.ndarray:
    """How prone a column is to extreme values. A bell curve has 0."""
    return bench.shared(_summaries)["kurtosis"]


@statistical(
    "Repetition of values", "Sparsity", over="columns", source="Salama, Hassanien and Revett (2013)"
)
def sparsity(bench: Workbench) -> np.ndarray:
    """How often a column repeats its values, from 0 (all differ) to 1 (all alike)."""
    counts = [column.counts for column in bench.columns]
    return np.array([(c.mean() - 1) / (c.sum() - 1) if c.sum() > 1 else np.nan for c in counts])


@statistical(
    "Columns with outliers",
    "Number of attributes with outliers",
    source="Kopf and Iglezakis (2002)",
)
def nr_outliers(bench: Workbench) -> int:
    """How many columns have a value far outside their usual range."""
    return int(bench.shared(_summaries)["has_outlier"].sum())


@statistical(
    "Bell-shaped columns",
    "Number of normally distributed attributes",
    source="Kopf, Taylor and Keller (2000)",
)
def nr_norm(bench: Workbench) -> int:
    """How many columns look like a bell curve, by the Shapiro-Wilk test."""
    rows = bench.rows[sample(len(bench.rows), _SHAPIRO_ROWS)]
    samples = []
    for column in bench.columns:
        if column.numbers is not None:
            codes = column.codes[rows]
            known = column.numbers[codes[codes < len(column.numbers)]]
            if len(known) >= 3 and np.ptp(known) > 0:
                samples.append((known - known.min()) / np.ptp(known))
    by_size = groupby(sorted(samples, key=len), len)  # one call for many is much quicker
    return sum(int((shapiro(np.array([*same]), axis=1).pvalue > 0.05).sum()) for _, same in by_size)


def _covariances(bench: Workbench) -> np.ndarray:
    columns = bench.matrix_columns
    paired = (columns[j].values(bench.rows) for j in sample(len(columns), MAX_PAIRED_COLUMNS))
    spreads = np.array([values.std(ddof=1) for values in paired])
    return np.asarray(np.nan_to_num(bench.shared(_correlations)) * np.outer(spreads, spreads))


def _correlations(bench: Workbench) -> np.ndarray:
    X = bench.shared(paired_matrix)
    sums = X.sum(axis=0)
    products = bench.shared(paired_products) - np.outer(sums, sums) / len(X)
    lengths = np.sqrt(products.diagonal())
    return np.asarray(np.clip(products / np.outer(lengths, lengths), -1, 1))


def _pairs(square: np.ndarray) -> np.ndarray:
    if len(square) < 2:
        raise NotApplicableError("there is only one column")
    return np.asarray(np.abs(square[np.triu_indices(len(square), 1)]))


@statistical(
    "Correlation between columns",
    "Absolute Pearson correlation",
    over="pairs of columns",
    source=_CASTIELLO,
)
def cor(bench: Workbench) -> np.ndarray:
    """How closely two columns move together, from 0 (unrelated) to 1 (in lockstep)."""
    return _pairs(bench.shared(_correlations))


@statistical(
    "Share of correlated pairs",
    "Proportion of highly correlated attributes",
    source="Salama, Hassanien and Revett (2013)",
)
def nr_cor_attr(bench: Workbench) -> float:
    """The share of pairs of columns that move together, with a correlation of 0.5 or more."""
    return float((bench.shared(cor) >= 0.5 - 1e-9).mean())


@in_units("Covariance", "Absolute covariance", over="pairs of columns", source=_CASTIELLO)
def cov(bench: Workbench) -> np.ndarray:
    """How much two columns move together, in their own units."""
    return _pairs(bench.shared(_covariances))


@in_units(
    "Scatter along a main direction", "Covariance eigenvalues (PCA)", over="directions", source=_ALI
)
def eigenvalues(bench: Workbench) -> np.ndarray:
    """How far the rows spread along one of the table's independent directions."""
    return np.linalg.eigvalsh(bench.shared(_covariances))


@statistical(
    "Gap between the largest and smallest class", "Centre of gravity distance", source=_ALI
)
def gravity(bench: Workbench) -> float:
    """How far the typical row of the commonest class is from that of the rarest."""
    X, rarest = bench.shared(matrix), 1 + np.argmin(bench.class_sizes[1:])
    classes = np.split(X, np.bincount(bench.y).cumsum())
    return float(np.linalg.norm(classes[0].mean(axis=0) - classes[rarest].mean(axis=0)))
