"""A table made ready for learning: usable columns, labelled rows, and what was found on the way."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from metarec.errors import InputError
from metarec.tables.cleaner import Cleaner
from metarec.tables.findings import Finding
from metarec.tables.kinds import Kind
from metarec.tables.repeats import row_keys
from metarec.wording import count, quote

MAX_CATEGORIES = 32


@dataclass(frozen=True, repr=False)
class Dataset:
    """The rows that have a label, and the columns that can be used.

    Attributes
    ----------
    features : numbers as ``float64``, categories as ``str`` and free text as ``object``. Dates and
        lists are split into numbers.
    labels : each row's class, as text, named after the target.
    columns : the kind of each of the table's columns, apart from the target.
    findings : what is worth knowing about the table.
    duplicates : marks the rows that repeat an earlier one too often to be chance.
    source : all the columns but the target as they were read, whether used or not.
    cleaner : makes these features from the table, or from any later one.
    given_labels : each label as the table held it, such as the number 1 for ``"1"``.
    text_as : how classifiers are given free text.
    """

    features: pd.DataFrame
    labels: pd.Series
    columns: dict[str, Kind]
    findings: tuple[Finding, ...]
    duplicates: np.ndarray
    source: pd.DataFrame
    cleaner: Cleaner
    given_labels: pd.Series
    text_as: str

    def __repr__(self) -> str:
        return f"<Dataset: {self.summary}>"

    @property
    def texts(self) -> dict[str, str]:
        """The columns of free text, each with the way in which classifiers are given it."""
        return {name: self.text_as for name, kind in self.columns.items() if kind == "text"}

    @property
    def target(self) -> str:
        """The name of the column to predict."""
        return str(self.labels.name)

    @property
    def summary(self) -> str:
        """The task in one sentence."""
        used = sum(kind != "set_aside" for kind in self.columns.values())
        return (
            f"Predicting {quote(self.target)}, which has {len(self.class_counts)} classes, "
            f"from {count(used, 'column')} and {count(len(self.labels), 'row')}."
        )

    @cached_property
    def class_counts(self) -> pd.Series:
        """Rows in each class, commonest first."""
        return self.labels.value_counts()

    @cached_property
    def y(self) -> np.ndarray:
        """Each row's class as a number from 0, in the order of the sorted labels."""
        return pd.factorize(self.labels, sort=True)[0]

    @property
    def class_labels(self) -> np.ndarray:
        """The labels that the numbers in `y` stand for, in the type that the table gave them."""
        return np.asarray(self.given_labels[self.class_counts.index.sort_values()])

    @cached_property
    def digest(self) -> str:
        """A short text that changes if any value, its place or any class changes."""
        content = row_keys(self.features).tobytes() + self.y.astype("<i8").tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def take(self, rows: np.ndarray) -> "Dataset":
        """Return the same table with only these rows, given by position or by a mask."""
        features, labels = self.features.iloc[rows], self.labels.iloc[rows]
        return replace(
            self,
            features=features,
            labels=labels,
            duplicates=self.duplicates[rows],
            source=self.source.iloc[rows],
        )

    @property
    def feature_names(self) -> dict[str, list[str]]:
        """The features that come from each column: none, itself, or a date's or list's parts."""
        return {name: self.cleaner.features_.get(name, []) for name in self.columns}

    def lean(self) -> "Dataset":
        """Return only what a fit needs, to send to another process."""
        return replace(self, source=self.source.iloc[:, :0])

    def without_column(self, name: str) -> "Dataset":
        """Return the same rows with one more column set aside."""
        features = self.features.drop(columns=self.feature_names[name])
        if features.shape[1] == 0:
            raise InputError(
                f"Apart from {quote(name)} there is no column to predict from. Add some."
            )
        columns: dict[str, Kind] = {**self.columns, name: "set_aside"}
        return replace(
            self, features=features, columns=columns, cleaner=self.cleaner.only(features)
        )

    def without_duplicates(self) -> "Dataset":
        """Return the rows from which a score can honestly be taken."""
        return self.take(~self.duplicates) if self.duplicates.any() else self
