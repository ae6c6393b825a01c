"""Turn the column to predict into classes, or say why it cannot serve."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from metarec.errors import InputError
from metarec.tables.cells import as_text, cell_text
from metarec.tables.findings import Finding
from metarec.tables.kinds import kind_of
from metarec.tables.limits import MAX_CLASSES, MIN_ROWS
from metarec.tables.variants import variants
from metarec.wording import count, quote, quote_all

FOLDS = 10
_MANY_NUMBERS = 20
_STRONG_IMBALANCE = 9  # the commonest class has this many rows for each of the rarest
_CHOOSE = "Choose a column with a few repeated values, such as yes/no."


def read_labels(
    column: pd.Series, written: Mapping[str, str], *, declared: bool
) -> tuple[pd.Series, list[Finding]]:
    """Return the labels of the rows that have one, as text, with findings about the classes.

    ``written`` gives the file's own spelling of labels that were read as numbers. If the user has
    ``declared`` the column categorical, its spellings are all kept apart.
    """
    name, labels = str(column.name), as_text(column).dropna()
    sizes = labels.value_counts()
    merged, findings = variants(sizes.index, sizes.to_numpy(), name)
    if declared:
        merged, findings = {}, []
    if written or merged:
        labels = labels.replace({**written, **merged})
        sizes = labels.value_counts()
    _refuse_unusable(labels, column)

    def note(kind: str, message: str, advice: str) -> None:
        findings.append(Finding(kind, "warning", (name,), message, advice))

    if unlabelled := len(column) - len(labels):
        note(
            "missing_labels",
            f"Left out: {count(unlabelled, 'row')} with no value in {quote(name)}.",
            "Fill in any that you know. If a word such as None is really a class, treat the "
            "column as categories.",
        )
    if len(small := sizes[sizes < FOLDS]):
        note(
            "small_classes",
            f"Too few rows (under {FOLDS}) to test reliably: {quote_all(small.index, most=20)}.",
            "Collect more rows of such a class, or merge it with another.",
        )
    if sizes.iloc[0] >= _STRONG_IMBALANCE * sizes.iloc[-1]:
        note(
            "imbalance",
            f"The classes are very uneven: {quote(sizes.index[0])} has {sizes.iloc[0]:,} rows "
            f"and {quote(sizes.index[-1])} has {sizes.iloc[-1]:,}.",
            "Plain accuracy would look high even if the rare class were always missed.",
        )
    return labels, findings


def as_given(labels: pd.Series, column: pd.Series | None) -> pd.Series:
    """Return each class's label, as a number or a truth value if a DataFrame's column has it so.

    The result is indexed by the labels as text.
    """
    firsts = labels.drop_duplicates()
    texts = firsts.tolist()
    if column is not None:
        given = pd.Series(column.iloc[firsts.index].tolist(), texts)
        if given.dtype.kind in "biuf" and list(map(cell_text, given)) == texts:
            return given
    return pd.Series(texts, texts, dtype=object)


def _refuse_unusable(labels: pd.Series, column: pd.Series) -> None:
    name, rows, classes = quote(column.name), len(labels), labels.nunique()
    if rows < MIN_ROWS:
        raise InputError(
            f"There are too few rows to learn from: {name} has a value in {count(rows, 'row')}. "
            f"At least {MIN_ROWS} are needed, and 50 or more are better."
        )
    if classes == 1:
        raise InputError(
            f"Every row of {name} is {quote(labels.iloc[0])}. With only one class there is nothing "
            "to predict. Choose another column, or add rows of the other classes."
        )
    found = f"Column {name} has {classes:,} different values in {rows:,} rows"
    if kind_of(column) == "numeric" and _is_measurement(column.dropna(), classes):
        raise InputError(
            f"{found}, so it looks like a measurement or an ID number, not a set of classes. "
            f"{_CHOOSE} Or group its values into ranges, such as low/high. If the numbers do name "
            "classes, treat the column as categories."
        )
    if classes > rows / 2:
        raise InputError(
            f"{found}, so it looks like an identifier, not a set of classes. {_CHOOSE}"
        )
    if classes > MAX_CLASSES:
        raise InputError(
            f"{found}, which is more than the limit of {MAX_CLASSES} classes. "
            "Merge the rare ones, or choose another column."
        )


def _is_measurement(numbers: pd.Series, classes: int) -> bool:
    """Many numbers are a measurement, unless they count the classes off and all are in real use."""
    if classes <= _MANY_NUMBERS:
        return classes > len(numbers) / 2
    sizes = numbers.value_counts().sort_index()
    counted_off = sizes.index[0] in (0, 1) and bool((np.diff(sizes.index) == 1).all())
    return not counted_off or sizes.quantile(0.1) < 3
