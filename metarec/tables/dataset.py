"""A table made ready for learning: usable columns, labelled rows, and what was found on the way."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from metarec.errors import InputError
from metarec.tables.dates import date_parts
from metarec.tables.findings import Finding
from metarec.tables.kinds import Kind, checked_kinds, kind_of, settle
from metarec.tables.labels import read_labels
from metarec.tables.limits import MIN_ROWS, check_shape
from metarec.tables.names import find_column, unique_names
from metarec.tables.repeats import row_keys, surplus_rows
from metarec.tables.screening import screen
from metarec.wording import count, quote, quote_all, suggest

MAX_CATEGORIES = 32
TEXT_AS = {"tfidf": "Weighted words (tf-idf)", "chains": "Related nouns (lexical chains)"}
_WORD = re.compile(r"[^\W_]")
_LARGEST_NUMBER = 1e37  # trees work in single precision


@dataclass(frozen=True)
class Dataset:
    """The rows that have a label, and the columns that can be used.

    Attributes
    ----------
    features : numbers as ``float64`` and categories and free text as ``str``. Dates are split
        into numbers.
    labels : each row's class, as text, named after the target.
    columns : the kind of each of the table's columns, apart from the target.
    findings : what is worth knowing about the table.
    surplus : marks the rows that repeat an earlier one too often to be chance.
    source : all the columns but the target as they were read, whether used or not.
    day_first : the order of day and month in the file, if it showed one.
    text_as : how classifiers are given free text.
    """

    features: pd.DataFrame
    labels: pd.Series
    columns: dict[str, Kind]
    findings: tuple[Finding, ...]
    surplus: np.ndarray
    source: pd.DataFrame
    day_first: bool | None
    text_as: str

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
    def classes(self) -> np.ndarray:
        """Each row's class as a number from 0, in the order of the sorted labels."""
        return pd.factorize(self.labels, sort=True)[0]

    @cached_property
    def digest(self) -> str:
        """A short text that changes if any value, its place or any class changes."""
        content = row_keys(self.features).tobytes() + self.classes.astype("<i8").tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def take(self, rows: np.ndarray) -> "Dataset":
        """Return the same table with only these rows, given by position or by a mask."""
        features, labels = self.features.iloc[rows], self.labels.iloc[rows]
        return replace(
            self,
            features=features,
            labels=labels,
            surplus=self.surplus[rows],
            source=self.source.iloc[rows],
        )

    @property
    def feature_names(self) -> dict[str, list[str]]:
        """The features that come from each column: none, itself, or the parts of a date."""
        return {
            name: [
                part
                for part in (date_parts(name) if kind == "date" else [name])
                if part in self.features
            ]
            for name, kind in self.columns.items()
        }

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
        return replace(self, features=features, columns={**self.columns, name: "set_aside"})

    def without_surplus(self) -> "Dataset":
        """Return the rows from which a score can honestly be taken."""
        return self.take(~self.surplus) if self.surplus.any() else self


def prepare(
    table: pd.DataFrame,
    target: str | None,
    *,
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    text_as: str = "tfidf",
) -> Dataset:
    """Make a table ready for learning, or refuse it. `metarec.profile` explains the options.

    Without a target, every row is kept, and all are in one class.
    """
    if not isinstance(table, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame. Open a file with read_table.")
    if text_as not in TEXT_AS:
        raise InputError(f"Text cannot be given as {quote(text_as)}. {suggest(text_as, TEXT_AS)}")
    check_shape(*table.shape)
    names, _ = unique_names(table.columns)
    target = None if target is None else find_column(target, names)
    chosen = checked_kinds(kinds, names)
    aside = _named(leave_out, names) | {name for name in chosen if chosen[name] == "set_aside"}
    read = settle(table, chosen)
    labels, about_labels = pd.Series("", read.table.index, name=""), list[Finding]()
    if target is not None:
        labels, about_labels = read_labels(
            read.table[target], read.written.get(target, {}), declared=target in chosen
        )

    settled = plain_text(read.table.loc[labels.index])
    columns = settled.drop(columns=[] if target is None else target)
    originals = ~pd.Series(row_keys(settled)).duplicated().to_numpy()
    candidates, about_infinities = without_infinities(columns.drop(columns=list(aside - {target})))
    texts = [name for name in read.texts if name in candidates and _has_words(candidates[name])]
    classes = pd.factorize(labels, sort=True)[0]
    useless, about_columns = screen(
        candidates.drop(columns=texts), classes, originals, _named(keep, names) | set(chosen)
    )
    findings = [f for f in read.findings if not f.columns or set(f.columns) - aside - useless]
    findings += about_labels + about_columns + about_infinities

    features = split_dates(candidates.drop(columns=list(useless)))
    features = features.fillna(dict.fromkeys(texts, "")) if texts else features
    features = features.loc[:, [_varies(column) for _, column in features.items()]]
    if features.shape[1] == 0:
        raise InputError(
            "There is no usable column"
            + (". " if target is None else f" to predict {quote(target)} from. ")
            + "".join(f"{finding.message} " for finding in about_columns)
            + "Add columns that describe each row, or check the separator and the header row."
        )
    surplus = surplus_rows(features, classes)
    if (~surplus).sum() < MIN_ROWS:
        surplus[:] = False
    findings += _about_features(features, texts, surplus)
    column_kinds: dict[str, Kind] = {str(name): kind_of(c) for name, c in columns.items()}
    column_kinds.update(dict.fromkeys(texts, "text"))
    column_kinds.update(dict.fromkeys((aside | useless) - {target}, "set_aside"))
    found = tuple(dict.fromkeys(findings))
    return Dataset(features, labels, column_kinds, found, surplus, columns, read.day_first, text_as)


def plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """Give all the categorical columns of a settled table the one type, ``str``."""
    declared = table.select_dtypes("category").columns
    return table.astype(dict.fromkeys(declared, "str")) if len(declared) else table


def split_dates(table: pd.DataFrame) -> pd.DataFrame:
    """Replace each column of dates in a settled table by its numeric parts."""
    dates = [name for name, column in table.items() if kind_of(column) == "date"]
    if not dates:
        return table
    parts = {
        part: reduce(lambda column, step: step(column), steps, table[name]).astype(float)
        for name in dates
        for part, steps in date_parts(name).items()
    }
    return table.drop(columns=dates).assign(**parts)


def _named(wanted: Collection[str], names: list[str]) -> set[str]:
    return {find_column(name, names) for name in ([wanted] if isinstance(wanted, str) else wanted)}


def _varies(column: pd.Series) -> bool:
    return len(pd.unique(column.array[:2])) > 1 or bool(column.nunique(dropna=False) > 1)


def _has_words(column: pd.Series) -> bool:
    """Whether some rows differ, and enough of them have a word for any fold to learn from."""
    return _varies(column) and column.dropna().head(1_000).map(_WORD.search).count() > 1


def without_infinities(table: pd.DataFrame) -> tuple[pd.DataFrame, list[Finding]]:
    """Turn the infinities of a settled table into gaps, and say where they were."""
    infinite = table.select_dtypes("float").abs() > _LARGEST_NUMBER
    names = tuple(str(name) for name in infinite.columns[infinite.any()])
    if not names:
        return table, []
    table = table.copy(deep=False)
    for name in names:
        table[name] = table[name].mask(infinite[name])
    message = f"Infinite values in {quote_all(names)} are treated as empty cells."
    advice = "They often come from a division by zero."
    return table, [Finding("infinite_values", "info", names, message, advice)]


def _about_features(features: pd.DataFrame, texts: list[str], surplus: np.ndarray) -> list[Finding]:
    findings = []
    if texts:
        message = f"Read as free text, so that its words help to predict: {quote_all(texts)}."
        advice = "If it is written only once the answer is known, leave it out."
        findings.append(Finding("free_text", "info", tuple(texts), message, advice))
    sizes = features.drop(columns=texts).select_dtypes("str").nunique()
    if crowded := tuple(str(name) for name in sizes.index[sizes > MAX_CATEGORIES]):
        message = (
            f"Many different values in {quote_all(crowded)}: the commonest {MAX_CATEGORIES - 1} "
            "are told apart, and the rest count as one."
        )
        advice = "Grouping them yourself, such as towns into regions, may work better."
        findings.append(Finding("many_categories", "info", crowded, message, advice))
    if surplus.any():
        message = (
            "Counted only once, so as not to inflate the scores: "
            f"{count(int(surplus.sum()), 'row')} that repeat another exactly, too often to be "
            "chance."
        )
        advice = "Check whether part of the table was pasted twice."
        findings.append(Finding("repeated_rows", "warning", (), message, advice))
    if features.shape[1] > len(features):
        message = f"There are more columns ({features.shape[1]:,}) than rows ({len(features):,})."
        advice = "Some columns will fit the classes by luck, so treat any score with care."
        findings.append(Finding("wide_table", "info", (), message, advice))
    return findings
