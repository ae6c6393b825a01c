"""Splits that respect the rows: one customer's together, or the past before the future."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, train_test_split

from metarec.classifiers.validation import Split, stratified_folds
from metarec.errors import InputError
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.kinds import kind_of
from metarec.tables.labels import FOLDS
from metarec.tables.names import find_column
from metarec.tables.screening import is_named_id
from metarec.wording import quote

MOST_ROWS = 20_000
_TIME_FOLDS = 5


@dataclass(frozen=True)
class Splitting:
    """How rows may be split: by class alone, by a ``group`` column, or by a ``time`` column."""

    group: str | None = None
    time: str | None = None

    def __post_init__(self) -> None:
        if self.group is not None and self.time is not None:
            raise InputError("Name a group column or a time column, not both.")

    def usable(self, dataset: Dataset) -> Dataset:
        """Count pasted rows once, and drop the group column, which says nothing of a new group."""
        dataset = dataset.without_duplicates()
        if self.group is None:
            return dataset
        return dataset.without_column(find_column(self.group, dataset.source))

    def sample(self, dataset: Dataset, most_rows: int = MOST_ROWS) -> Dataset:
        """Return the rows to test on: all that are usable, or a seeded sample of a large table."""
        dataset = self.usable(dataset)
        if self.time is not None:
            dataset = dataset.take(self._column(dataset).notna().to_numpy())
        if len(dataset.labels) <= most_rows:
            return dataset
        strata = dataset.y if dataset.class_counts.min() > 1 else None
        rows, _ = train_test_split(
            np.arange(len(dataset.labels)), train_size=most_rows, stratify=strata, random_state=0
        )
        return dataset.take(np.sort(rows))

    def folds(self, sample: Dataset, n: int = FOLDS, seed: int = 0) -> list[Split]:
        """Split a `sample`. By time, each of up to five periods is predicted from all before it."""
        classes = sample.y
        if self.group is not None:
            found = _by_group(self._column(sample), classes, n, seed)
        elif self.time is not None:
            found = _by_time(self._column(sample), min(n, _TIME_FOLDS))
        else:
            found = stratified_folds(classes, n, seed)
        found = [
            (train, test)
            for train, test in found
            if len(test) and len(np.unique(classes[train])) > 1
        ]
        if not found:
            raise InputError(
                f"The rows cannot be split by {quote(self.group or self.time or sample.target)} so "
                "that two classes are left to learn from. Choose a column with more different "
                "values."
            )
        return found

    def held_back(self, sample: Dataset) -> Split:
        """Set about a quarter of the rows apart: whole groups, or the latest."""
        return self.folds(sample, 4 if self.time is None else 3, seed=1)[-1]

    def _column(self, dataset: Dataset) -> pd.Series:
        column = dataset.source[find_column(self.group or self.time, dataset.source)]
        if self.time is not None and kind_of(column) == "categorical":
            raise InputError(
                f"{quote(self.time)} holds neither dates nor numbers, so it cannot put rows in "
                "order."
            )
        return column


def _by_group(column: pd.Series, classes: np.ndarray, n: int, seed: int) -> list[Split]:
    codes = pd.factorize(column)[0]
    groups = np.where(codes < 0, -1 - np.arange(len(codes)), codes)  # a gap is no group
    n = min(n, len(np.unique(groups)), np.bincount(classes).max())
    if n < 2:
        return []
    folds = StratifiedGroupKFold(n, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return list(folds.split(classes, classes, groups))


def _by_time(column: pd.Series, n: int) -> list[Split]:
    earlier = column.rank(method="min").to_numpy() - 1  # equal times stay together
    periods = earlier * (n + 1) // len(column)
    return [
        (np.flatnonzero(periods < period), np.flatnonzero(periods == period))
        for period in np.unique(periods)[1:]
    ]


def suggestions(dataset: Dataset) -> list[Finding]:
    """Name a column that looks like a time, and one that looks like a group."""
    found: dict[str, Finding] = {}
    sample = dataset.without_duplicates()
    for key, column in sample.source.items():
        name = str(key)
        if kind_of(column) == "date" and column.nunique() > _TIME_FOLDS:
            message = f"{quote(name)} holds dates."
            advice = "If you will predict later rows from earlier ones, name it as the time column."
            found.setdefault("time", Finding("time_column", "info", (name,), message, advice))
        elif name not in dataset.texts and _looks_like_groups(column, sample.y):
            message = (
                f"Several rows share each value of {quote(name)}, as if they were about one person "
                "or thing."
            )
            advice = "If so, name it as the group column, or the scores will be too good."
            found.setdefault("group", Finding("group_column", "warning", (name,), message, advice))
    return list(found.values())


def _looks_like_groups(column: pd.Series, classes: np.ndarray) -> bool:
    """Many small groups, which are either called an ID or nearly always of one class."""
    named = is_named_id(str(column.name))
    if not named and kind_of(column) != "categorical":
        return False
    codes, values = pd.factorize(column)
    if not FOLDS <= len(values) <= 0.8 * (codes >= 0).sum():
        return False
    order = np.argsort(codes, kind="stable")
    neighbours = (np.diff(codes[order]) == 0) & (codes[order][1:] >= 0)
    by_chance = 1 - ((np.bincount(classes) / len(classes)) ** 2).sum()
    return named or bool(
        len(values) > 2 * FOLDS
        and (np.diff(classes[order]) != 0)[neighbours].mean() < by_chance / 2
    )
