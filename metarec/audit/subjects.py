"""Search a table for the columns whose values may name subjects. No model is fitted."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from metarec.audit.grouping import MANY, Grouping, is_ordered
from metarec.audit.times import find_clock
from metarec.tables.dataset import Dataset

_FEWEST = 10
_GLANCE_ROWS = 3_000
_MOST_ROWS = 10_000
_MOST_COLUMNS = 40
_MOST_EXAMINED = 6


def find_groupings(dataset: Dataset) -> list[Grouping]:
    """Return the columns that may name subjects, the likeliest first."""
    dataset = dataset.take(~dataset.duplicates) if dataset.duplicates.any() else dataset
    shuffled = np.random.default_rng(0).permutation(len(dataset.labels))
    clock = find_clock(dataset)
    passed_over = {*(clock.parts if clock else ()), *_least_likely(dataset, shuffled)}
    names = [str(name) for name in dataset.source if name not in passed_over]
    found = [grouping for name in names if (grouping := _grouping(dataset, name, shuffled))]
    found.sort(key=lambda g: g.agreement + g.own + g.balanced + (g.numbers is None), reverse=True)
    found = [g for g in found[:_MOST_EXAMINED] if g.is_subject or g.is_doubtful]
    return sorted(found, key=_merit, reverse=True)


def _least_likely(dataset: Dataset, shuffled: np.ndarray) -> list[str]:
    """Screen a wide table's numbers all at once, by how often equal ones share their class."""
    numbers = dataset.source.select_dtypes("number")
    if numbers.shape[1] <= _MOST_COLUMNS:
        return []
    rows = shuffled[:_MOST_ROWS]
    X = np.ascontiguousarray(numbers.iloc[rows].to_numpy(dtype=float).T)
    order = np.argsort(X, axis=1)
    X, y = np.take_along_axis(X, order, axis=1), dataset.y[rows][order]
    equal = X[:, 1:] == X[:, :-1]
    alike = (equal & (y[:, 1:] == y[:, :-1])).sum(axis=1) / (equal.sum(axis=1) + _FEWEST)
    alike[(X[:, 1:] > X[:, :-1]).sum(axis=1) < _FEWEST - 1] = 0
    return list(numbers.columns[np.argsort(-alike, kind="stable")[_MOST_COLUMNS:]])


def _merit(g: Grouping) -> tuple[float, ...]:
    """Of two columns that tag the same subjects, prefer the finer, and then a gapless numbering."""
    return g.is_subject, g.could_be_name, round(g.agreement, 1), len(g.sizes), g.density


def _grouping(dataset: Dataset, name: str, shuffled: np.ndarray) -> Grouping | None:
    column = dataset.source[name]
    glance = np.bincount(pd.factorize(column.array[shuffled[:_GLANCE_ROWS]])[0] + 1)
    if len(glance) <= _FEWEST or glance[1:].max() > glance[1:].sum() / 4:
        return None
    if column.count() - column.nunique() < 0.05 * len(column):
        return None
    codes, values = pd.factorize(column, sort=is_ordered(column))
    rows = shuffled[codes[shuffled] >= 0]
    codes, y = codes[rows], dataset.y[rows]
    sizes = np.bincount(codes)
    shared = sizes > 1
    chance = ((np.bincount(y) / len(y)) ** 2).sum()
    if sizes[shared].sum() < 0.1 * len(shuffled) or chance == 1:
        return None
    counts = csr_array((np.ones(len(y)), (codes, y)))
    same = ((counts**2).sum(axis=1) - sizes)[shared] @ (1 / (sizes[shared] - 1))
    same, beside, numbers = same / sizes[shared].sum(), chance, None
    if is_ordered(column):
        beside = (counts[1:] * counts[:-1]).sum(axis=1) @ (1 / sizes[1:]) / sizes[:-1].sum()
        numbers = np.asarray(pd.to_numeric(values), dtype=float)
    agreement, own = (same - chance) / (1 - chance), (same - max(beside, chance)) / (1 - chance)
    error = np.sqrt((2 * sizes[shared] / (sizes[shared] - 1)).sum()) / sizes[shared].sum()
    evidence = agreement / error * min(1, 2 * (1 - chance)) ** 0.5
    spans = np.bincount(counts.indices)[np.bincount(y) > 0]
    enough = max(MANY, int(np.searchsorted(sizes.cumsum(), _MOST_ROWS)))
    kept = np.flatnonzero(codes <= enough)[: 2 * _MOST_ROWS]
    return Grouping(
        dataset, name, sizes, spans, rows[kept], codes[kept], numbers, agreement, own, evidence
    )
