"""How much the columns say about the class and about each other, in bits.

Numbers are cut into the cube root of n bins of equal frequency. A gap is a value of its own.
"""

from functools import partial

import numpy as np
from scipy.special import entr

from metarec.compiled import compiled
from metarec.features.columns import Column, capped
from metarec.features.registry import meta_feature
from metarec.features.workbench import MAX_PAIRED_COLUMNS, NotApplicableError, Workbench, sample

information = partial(
    meta_feature, group="info-theory", source="Michie, Spiegelhalter and Taylor (1994)"
)
_KALOUSIS = "Kalousis and Hilario (2001)"


def entropy(counts: np.ndarray) -> float:
    """The entropy, in bits, of a table of counts."""
    return float(entr(counts / counts.sum()).sum() / np.log(2))


def _binned(column: Column) -> np.ndarray:
    if column.numbers is None:
        return capped(column).codes.astype(np.uint8)
    bins = int(len(column.codes) ** (1 / 3))
    places = np.linspace(0, 1, bins + 1)[1:] * (column.counts.sum() - 1)
    tops = np.unique(column.code_at(np.floor(places)))
    return np.asarray(
        np.searchsorted(tops, np.arange(len(column.counts) + 1)).astype(np.uint8)[column.codes]
    )


def _bins(bench: Workbench) -> np.ndarray:
    return np.array([_binned(column) for column in bench.columns])


def _class_tables(bench: Workbench) -> list[np.ndarray]:
    """For each column, the rows in each bin and class."""
    k = len(bench.class_sizes)
    return [
        np.bincount(
            bins.astype(int) * k + bench.classes, minlength=(int(bins.max()) + 1) * k
        ).reshape(-1, k)
        for bins in bench.shared(_bins)
    ]


@compiled
def _concentration(table: np.ndarray) -> float:
    """Goodman and Kruskal's tau: how well the table's column predicts its row."""
    total = table.sum()
    blind = informed = 0.0
    for i in range(table.shape[0]):
        blind += (table[i].sum() / total) ** 2
    for j in range(table.shape[1]):
        size = squares = 0.0
        for i in range(table.shape[0]):
            size += table[i, j]
            squares += float(table[i, j]) ** 2
        if size:
            informed += squares / size / total
    return (informed - blind) / (1 - blind) if blind < 1 else np.nan


@compiled
def _concentrations(bins: np.ndarray) -> np.ndarray:
    sizes = [int(column.max()) + 1 for column in bins]
    found, n = np.empty(len(bins) * (len(bins) - 1)), 0
    for a in range(len(bins)):
        for b in range(a):
            table, first, second = np.zeros((sizes[a], sizes[b]), np.int64), bins[a], bins[b]
            for i in range(len(first)):
                table[first[i], second[i]] += 1
            found[n], found[n + 1] = _concentration(table), _concentration(table.T.copy())
            n += 2
    return found


@information("Uncertainty of the class", "Class entropy")
def class_ent(bench: Workbench) -> float:
    """How hard the class is to guess blindly. Two equally common classes give 1."""
    return entropy(bench.class_sizes)


@information("Variety in a column", "Attribute entropy", over="columns")
def attr_ent(bench: Workbench) -> np.ndarray:
    """How varied a column's values are. A column that hardly changes is near 0."""
    return np.array([entropy(table.sum(axis=1)) for table in bench.shared(_class_tables)])


@information("Variety of column and class together", "Joint entropy", over="columns")
def joint_ent(bench: Workbench) -> np.ndarray:
    """How varied the combinations of a column's value and the class are."""
    return np.array([entropy(table) for table in bench.shared(_class_tables)])


@information("Information about the class", "Mutual information", over="columns")
def mut_inf(bench: Workbench) -> np.ndarray:
    """How much knowing one column tells you about the class. 0 is nothing."""
    shared = bench.shared(attr_ent) + class_ent(bench) - bench.shared(joint_ent)
    return np.where(shared > 1e-12, shared, 0.0)


def _mean_information(bench: Workbench) -> float:
    if not bench.shared(mut_inf).any():
        raise NotApplicableError("no single column says anything about the class")
    return float(bench.shared(mut_inf).mean())


@information("Columns needed", "Equivalent number of attributes")
def eq_num_attr(bench: Workbench) -> float:
    """How many average columns it would take to pin down the class, if none repeated another."""
    return float(class_ent(bench) / _mean_information(bench))


@information("Noise against signal", "Noise-to-signal ratio")
def ns_ratio(bench: Workbench) -> float:
    """How much the columns say that is irrelevant to the class, for each part that is relevant."""
    return float(bench.shared(attr_ent).mean() / _mean_information(bench) - 1)


@information(
    "Link between class and column",
    "Class concentration coefficient",
    over="columns",
    source=_KALOUSIS,
)
def class_conc(bench: Workbench) -> np.ndarray:
    """How well the class predicts a column's value, from 0 to 1."""
    return np.array([_concentration(table) for table in bench.shared(_class_tables)])


@information(
    "Link between two columns",
    "Attribute concentration coefficient",
    over="pairs of columns",
    source=_KALOUSIS,
)
def attr_conc(bench: Workbench) -> np.ndarray:
    """How well one column predicts another, from 0 to 1."""
    if len(bench.columns) < 2:
        raise NotApplicableError("there is only one column")
    bins = bench.shared(_bins)[sample(len(bench.columns), MAX_PAIRED_COLUMNS)]
    return _concentrations(np.ascontiguousarray(bins[:, bench.rows]))
