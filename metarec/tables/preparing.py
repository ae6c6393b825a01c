"""From any DataFrame to a `Dataset`: find the labels, and set aside what would mislead."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from metarec.errors import InputError
from metarec.tables.categories import Category
from metarec.tables.cleaner import Cleaner, without_infinities
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.inference import Typed
from metarec.tables.kinds import Kind, checked_kinds, plain_text
from metarec.tables.labels import as_given, read_labels
from metarec.tables.limits import MIN_ROWS
from metarec.tables.names import find_column, unique_names
from metarec.tables.repeats import duplicate_mask, repeated_rows
from metarec.tables.screening import screen
from metarec.tables.table import as_reading, infer_types
from metarec.wording import count, quote, quote_all, suggest

TEXT_AS = {"tfidf": "Weighted words (tf-idf)", "chains": "Related nouns (lexical chains)"}
_UNSAVED = "unsaved_formulas"  # the true cause of an empty column
_WORD = re.compile(r"[^\W_]")


def prepare(
    table: Any,
    target: str | int | None,
    *,
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    text_as: str = "tfidf",
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Dataset:
    """Make a table ready for learning, or refuse it. `metarec.profile` explains the options.

    The table is a pandas or polars DataFrame, an array, a file's path or a `Reading`. ``decimal``
    and ``day_first`` are those of `read_table`. Without a target, every row is kept, and all are
    in one class.
    """
    if text_as not in TEXT_AS:
        raise InputError(f"Text cannot be given as {quote(text_as)}. {suggest(text_as, TEXT_AS)}")
    reading = as_reading(table)
    names, _ = unique_names(reading.cells.columns)
    target = None if target is None else _find_target(target, names)
    chosen = checked_kinds(kinds, names)
    aside = _named(leave_out, names) | {name for name in chosen if chosen[name] == "set_aside"}
    read = infer_types(reading, chosen, decimal=decimal, day_first=day_first)

    labels, about_labels = _labels(read, target, declared=target in chosen)
    is_typed = target is not None and reading.format == "DataFrame"
    given = as_given(labels, reading.cells.iloc[:, names.index(str(target))] if is_typed else None)
    read = replace(read, findings=list(dict.fromkeys(read.findings + about_labels)))
    kept = _named(keep, names) | set(chosen)
    return _screened(read, labels, given, target, aside - {target}, kept, text_as)


def _labels(read: Typed, target: str | None, *, declared: bool) -> tuple[pd.Series, list[Finding]]:
    if target is None:
        return pd.Series("", read.values.index, name=""), []
    try:
        return read_labels(read.values[target], read.written.get(target, {}), declared=declared)
    except InputError:
        for finding in read.findings:
            if finding.kind == _UNSAVED and target in finding.columns:
                raise InputError(str(finding)) from None
        raise


def _screened(
    read: Typed,
    labels: pd.Series,
    given_labels: pd.Series,
    target: str | None,
    aside: set[str],
    keep: set[str],
    text_as: str,
) -> Dataset:
    """Fit the cleaner on the labelled rows, with the columns that can be honest features."""
    values = read.values if len(labels) == len(read.values) else read.values.loc[labels.index]
    values = plain_text(values)
    columns = values.drop(columns=[] if target is None else target)
    candidates, about_infinities = without_infinities(_without(columns, aside))
    formats = {name: read.formats[name] for name in columns}
    for name in candidates:
        if formats[name].kind == "text" and not _has_words(candidates[name]):
            formats[name] = Category()
    texts = [name for name in candidates if formats[name].kind == "text"]
    lists = [name for name in candidates if formats[name].kind == "list"]
    classes = pd.factorize(labels, sort=True)[0]
    originals = ~repeated_rows(values)
    useless, about_columns = screen(_without(candidates, texts + lists), classes, originals, keep)

    cleaner = Cleaner()
    features, about_values = cleaner.learn(_without(candidates, useless), formats)
    features = _without(features, _constant(features))
    findings = [f for f in read.findings if _matters(f, target, aside | useless)]
    if features.shape[1] == 0:
        why = [f for f in findings if f.kind == _UNSAVED] + about_columns
        raise _no_column(target, why, all_left_out=bool(aside) and candidates.empty)
    duplicates = duplicate_mask(features, classes)
    if (~duplicates).sum() < MIN_ROWS:
        duplicates[:] = False

    kinds: dict[str, Kind] = {name: known.kind for name, known in formats.items()}
    kinds.update(dict.fromkeys(aside | useless, "set_aside"))
    findings += about_columns + about_infinities + about_values
    findings += _about_features(features, texts, duplicates)
    cleaner = cleaner.only(features)
    return Dataset(
        features,
        labels,
        kinds,
        tuple(findings),
        duplicates,
        columns,
        cleaner,
        given_labels,
        text_as,
    )


def _without(table: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    return table.drop(columns=list(names)) if names else table


def _matters(finding: Finding, target: str | None, unused: set[str]) -> bool:
    if finding.columns == (target,):
        return finding.kind not in ("codes", "limits")
    return not finding.columns or not unused.issuperset(finding.columns) or finding.kind == _UNSAVED


def _no_column(target: str | None, why: list[Finding], *, all_left_out: bool) -> InputError:
    start = "There is no usable column" + (f" to predict {quote(target)} from" if target else "")
    if all_left_out:
        return InputError(f"{start}, since all of them were left out. Put at least one back.")
    if why:
        reasons = " ".join(finding.message for finding in why)
        return InputError(f"{start}. {reasons} Add columns that describe each row.")
    return InputError(
        f"{start}. Add columns that describe each row, or check the separator and the header row."
    )


def _find_target(target: str | int, names: list[str]) -> str:
    """A number that is no column's name is a position, with -1 for the last."""
    if isinstance(target, int) and str(target) not in names and -len(names) <= target < len(names):
        return names[target]
    return find_column(target, names)


def _named(wanted: Collection[str], names: list[str]) -> set[str]:
    return {find_column(name, names) for name in ([wanted] if isinstance(wanted, str) else wanted)}


def _constant(features: pd.DataFrame) -> list[str]:
    top = features.iloc[:5].to_numpy()
    alike = features.columns[((top == top[:1]) | pd.isna(top)).all(axis=0)]
    return [name for name in alike if not _varies(features[name])]


def _varies(column: pd.Series) -> bool:
    return bool(column.nunique(dropna=False) > 1)


def _has_words(column: pd.Series) -> bool:
    """Whether some rows differ, and enough of them have a word for any fold to learn from."""
    return _varies(column) and column.dropna().head(1_000).map(_WORD.search).count() > 1


def _about_features(
    features: pd.DataFrame, texts: list[str], duplicates: np.ndarray
) -> list[Finding]:
    findings = []
    if texts:
        message = f"Read as free text, so that its words help to predict: {quote_all(texts)}."
        advice = "If it is written only once the answer is known, leave it out."
        findings.append(Finding("free_text", "info", tuple(texts), message, advice))
    if duplicates.any():
        message = (
            f"{count(int(duplicates.sum()), 'row')} repeat another exactly, more often than chance "
            "explains. A model learns from every row, but equal rows are tested together, so "
            "that they cannot inflate the scores."
        )
        advice = "If part of the table was pasted twice, delete the copies."
        findings.append(Finding("repeated_rows", "warning", (), message, advice))
    if features.shape[1] > len(features):
        message = f"There are more columns ({features.shape[1]:,}) than rows ({len(features):,})."
        advice = "Some columns will fit the classes by luck, so treat any score with care."
        findings.append(Finding("wide_table", "info", (), message, advice))
    return findings
