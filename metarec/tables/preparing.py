"""From any DataFrame to a `Dataset`: find the labels, and set aside what would mislead."""

import re
from collections.abc import Collection, Mapping
from functools import reduce

import numpy as np
import pandas as pd

from metarec.errors import InputError
from metarec.tables.dataset import MAX_CATEGORIES, Dataset
from metarec.tables.dates import date_parts
from metarec.tables.findings import Finding
from metarec.tables.kinds import Kind, checked_kinds, kind_of, settle
from metarec.tables.labels import read_labels
from metarec.tables.limits import MIN_ROWS, check_shape
from metarec.tables.names import find_column, unique_names
from metarec.tables.repeats import duplicate_mask, row_keys
from metarec.tables.screening import screen
from metarec.wording import count, quote, quote_all, suggest

TEXT_AS = {"tfidf": "Weighted words (tf-idf)", "chains": "Related nouns (lexical chains)"}
_WORD = re.compile(r"[^\W_]")
_LARGEST_NUMBER = 1e37  # trees work in single precision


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
    duplicates = duplicate_mask(features, classes)
    if (~duplicates).sum() < MIN_ROWS:
        duplicates[:] = False
    findings += _about_features(features, texts, duplicates)
    column_kinds: dict[str, Kind] = {str(name): kind_of(c) for name, c in columns.items()}
    column_kinds.update(dict.fromkeys(texts, "text"))
    column_kinds.update(dict.fromkeys((aside | useless) - {target}, "set_aside"))
    found = tuple(dict.fromkeys(findings))
    return Dataset(
        features, labels, column_kinds, found, duplicates, columns, read.day_first, text_as
    )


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


def _about_features(
    features: pd.DataFrame, texts: list[str], duplicates: np.ndarray
) -> list[Finding]:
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
    if duplicates.any():
        message = (
            "Counted only once, so as not to inflate the scores: "
            f"{count(int(duplicates.sum()), 'row')} that repeat another exactly, too often to be "
            "chance."
        )
        advice = "Check whether part of the table was pasted twice."
        findings.append(Finding("repeated_rows", "warning", (), message, advice))
    if features.shape[1] > len(features):
        message = f"There are more columns ({features.shape[1]:,}) than rows ({len(features):,})."
        advice = "Some columns will fit the classes by luck, so treat any score with care."
        findings.append(Finding("wide_table", "info", (), message, advice))
    return findings
