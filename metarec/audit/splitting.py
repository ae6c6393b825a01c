"""Splits that respect the rows: one subject's together, and the past before the future."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import stats

from metarec.audit.times import time_order
from metarec.classifiers.validation import Split, stratified_folds
from metarec.errors import InputError
from metarec.tables.dataset import Dataset
from metarec.tables.labels import FOLDS
from metarec.tables.names import find_column
from metarec.tables.repeats import row_keys
from metarec.wording import quote, quote_all

MOST_ROWS = 20_000
_RARE_ROWS = 30  # a sample keeps this many rows of each class
_PLACED_SINGLY = 300  # the largest groups; the rest are small enough to be dealt in turn
_PARTS = 3  # by group and time together, a third of the groups is new


@dataclass(frozen=True, repr=False)
class Splitting:
    """How rows may be split. With no field set and no pasted rows, it is by class alone.

    Attributes
    ----------
    group : a column whose rows stay in one fold. It is not used as a feature, unless it holds
        dates or fractions, as an exact age that tags a patient.
    time : a column of dates or numbers, so that only earlier rows predict later ones. With
        ``group``, they predict the later rows of other groups.
    pasted : whether equal rows stay in one fold. By default they do if the table repeats rows too
        often for chance.
    """

    group: str | None = None
    time: str | None = None
    pasted: bool | None = None

    def __repr__(self) -> str:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return f"Splitting({', '.join(f'{k}={v!r}' for k, v in values.items() if v is not None)})"

    def usable(self, dataset: Dataset) -> Dataset:
        """Set the group column aside, since a name says nothing about a new group."""
        if self.group is None:
            return dataset
        name = find_column(self.group, dataset.source)
        return dataset if is_measurement(dataset.source[name]) else dataset.without_column(name)

    def sample(self, dataset: Dataset, most_rows: int = MOST_ROWS) -> Dataset:
        """Return the rows to test on: all that are usable, or a seeded sample of a large table.

        Rows are drawn singly, so the sample spans as many groups and times as it can.
        """
        dataset = self.usable(dataset)
        if self.time is not None:
            dataset = dataset.take(~np.isnan(time_order(dataset, self.time)))
            if dataset.labels.empty:
                raise InputError(f"{quote(self.time)} is empty, so it cannot put rows in order.")
        if len(dataset.labels) <= most_rows:
            return dataset
        return dataset.take(sample_rows(dataset.y, most_rows))

    def groups(self, dataset: Dataset) -> np.ndarray | None:
        """Number the sets of rows that stay together, if there are any."""
        pasted = dataset.duplicates.any() if self.pasted is None else self.pasted
        if self.group is None and not pasted:
            return None
        groups = np.full(len(dataset.labels), -1)
        if self.group is not None:
            groups = pd.factorize(dataset.source[find_column(self.group, dataset.source)])[0]
        alone = groups < 0  # an empty cell is no group
        keys = row_keys(dataset.features[alone]) if pasted else np.flatnonzero(alone)
        groups[alone] = groups.max() + 1 + pd.factorize(keys)[0]
        return groups

    def folds(self, sample: Dataset, n: int = FOLDS, seed: int = 0) -> list[Split]:
        """Split a `sample` into at most ``n`` folds.

        By time, the earliest third of the rows only trains. The rest is cut into periods, and each
        is predicted from all that came before it.
        """
        y, groups = sample.y, self.groups(sample)
        if self.time is not None:
            order = time_order(sample, self.time)
            if self.group is not None and groups is not None:
                found = _by_group_and_time(groups, order, y, n, seed)
            else:
                found = [_apart(groups, *split) for split in time_folds(order, n)]
        elif groups is not None:
            fold = assign_groups(groups, y, n, seed)
            found = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n)]
        else:
            found = stratified_folds(y, n, seed)
        found = [(train, test) for train, test in found if len(test) and len(set(y[train])) > 1]
        if not found:
            columns = [name for name in (self.group, self.time) if name] or [sample.target]
            raise InputError(
                f"The rows cannot be split by {quote_all(columns)} so that two classes are left to "
                "learn from. Choose a column with more different values."
            )
        return found

    def holdout(self, sample: Dataset) -> Split:
        """Set about a quarter of the rows apart: whole groups, or the latest."""
        return self.folds(sample, 4 if self.time is None else 3, seed=1)[-1]

    def standard_error(self, scores: pd.Series, splits: list[Split]) -> float:
        """Return the standard error of the mean of one score, or one difference, for each fold.

        Ordinary folds train on one another's test rows, which Nadeau and Bengio (2003) correct
        for. A period never trains on a later one, so its error is new, and needs no correction.
        """
        shared = 0.0
        if self.time is None:
            shared = sum(len(test) for _, test in splits) / sum(len(train) for train, _ in splits)
        return float(np.sqrt((1 / max(scores.count(), 1) + shared) * scores.var()))

    def p_value(self, differences: pd.Series, splits: list[Split]) -> float:
        """Return the two-sided p-value of a lead, from its size in each of the ``splits``."""
        if differences.count() < 2 or abs(differences.mean()) < 1e-12:
            return 1.0
        t = differences.mean() / max(self.standard_error(differences, splits), 1e-12)
        return float(2 * stats.t.sf(abs(t), differences.count() - 1))


def is_measurement(column: pd.Series) -> bool:
    """Tell whether a column holds dates or fractions, which are not used to name things."""
    if types.is_float_dtype(column):
        return bool((column % 1 > 0).any())
    return bool(types.is_datetime64_any_dtype(column))


def sample_rows(y: np.ndarray, most: int) -> np.ndarray:
    """Draw rows with the classes in proportion, except that a rare class keeps enough to score."""
    if len(y) <= most:
        return np.arange(len(y))
    sizes = np.bincount(y)
    floor = np.minimum(sizes, min(_RARE_ROWS, most // (2 * len(sizes))))
    shuffled = np.random.default_rng(0).permutation(len(y))
    place = pd.Series(y[shuffled]).groupby(y[shuffled]).cumcount().to_numpy()
    priority = np.where(place < floor[y[shuffled]], 0, (place + 0.5) / sizes[y[shuffled]])
    return np.sort(shuffled[np.argsort(priority, kind="stable")[:most]])


def assign_groups(groups: np.ndarray, y: np.ndarray, n: int, seed: int = 0) -> np.ndarray:
    """Give each row its group's fold, so that the folds get like shares of every class."""
    shares = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(shares, (groups, y), 1 / np.bincount(y)[y])
    order = np.random.default_rng(seed).permutation(len(shares))
    order = order[np.argsort(-shares[order].max(axis=1).round(12), kind="stable")]
    singly, rest = order[:_PLACED_SINGLY], order[_PLACED_SINGLY:]
    fold, load = np.zeros(len(shares), dtype=int), np.zeros((n, shares.shape[1]))
    for group in singly:
        fold[group] = np.argmin(load @ (shares[group] + 1e-9))  # a tie goes to the emptiest fold
        load[fold[group]] += shares[group]
    rest = rest[np.argsort(shares[rest].argmax(axis=1), kind="stable")]
    fold[rest] = np.arange(len(rest)) % n
    return np.asarray(fold[groups])


def time_folds(order: np.ndarray, n: int) -> list[Split]:
    """Cut all but the earliest third into ``n`` periods. Equal times stay together."""
    earlier = (stats.rankdata(order, method="min") - 1).astype(int)
    periods = np.maximum((3 * earlier - len(order)) * n // (2 * len(order)), -1)
    if periods.max() < 0:  # the last time holds most of the rows
        periods = (earlier == earlier.max()).astype(int)
    return [
        (np.flatnonzero(periods < period), np.flatnonzero(periods == period))
        for period in np.unique(periods)[1:]
    ]


def _by_group_and_time(
    groups: np.ndarray, order: np.ndarray, y: np.ndarray, n: int, seed: int
) -> list[Split]:
    """In each period, test the parts of the groups in turn: all three if ``n`` allows."""
    part = assign_groups(groups, y, _PARTS, seed)
    turns = _PARTS if n >= _PARTS**2 else 1
    return [
        _apart(groups, train, test[part[test] == (period + turn) % _PARTS])
        for period, (train, test) in enumerate(time_folds(order, n // turns))
        for turn in range(turns)
    ]


def _apart(groups: np.ndarray | None, train: np.ndarray, test: np.ndarray) -> Split:
    """Take the tested groups' rows out of training."""
    return (train if groups is None else train[~np.isin(groups[train], groups[test])]), test
