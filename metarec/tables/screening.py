"""Find the columns that would mislead a classifier, or give it nothing.

Only columns that cannot be honest features are set aside. One that merely predicts very well
stays, and is named.
"""

import re
from collections import defaultdict
from collections.abc import Collection

import numpy as np
import pandas as pd

from metarec.tables.findings import Finding, Severity
from metarec.tables.kinds import kind_of
from metarec.tables.names import name_words
from metarec.wording import quote_all

_SAMPLE_ROWS = 5_000
_NEARLY_ALL = 0.95
_FEWEST_VALUES = 10  # fewer values than this can all differ by chance
_ID_WORDS = {"id", "uid", "uuid", "guid", "key", "identifier", "rowid", "rownames", "unnamed"}
_GLUED_ID = re.compile(  # but not paid, acid or humid
    r"(?i)(\w*(er|or|nt|ee|ct|on|se|em|le|rd|st|mp|ss|ng|te)|[pscu]|loan|visit|ticket|event)id"
)
_SERIAL_WORDS = _ID_WORDS | {"no", "nr", "#", "code", "serial", "ref", "row"}
_SERIAL_WORDS |= {"index", "idx", "phone", "account"}

_PUT_BACK = "If it is a real feature, put it back."
_REASONS: dict[str, tuple[Severity, str, str]] = {
    "empty": ("info", "Set aside as empty: {}.", "An empty column tells a classifier nothing."),
    "constant": (
        "info",
        "Set aside as the same in every row: {}.",
        "Such a column cannot tell the classes apart.",
    ),
    "row_number": ("info", "Set aside as a numbering of the rows: {}.", _PUT_BACK),
    "identifier": (
        "info",
        "Set aside as an identifier or a name, which differs in almost every row: {}.",
        _PUT_BACK,
    ),
    "label_copy": (
        "warning",
        "Set aside as a copy of the column to predict, which would give a false perfect score: {}.",
        "Put it back only if you will really know it before you know the answer.",
    ),
    "suspicious": (
        "warning",
        "Kept, but predicts the answer almost perfectly by itself: {}.",
        "If it is filled in only once the answer is known, leave it out.",
    ),
}


def screen(
    features: pd.DataFrame, classes: np.ndarray, originals: np.ndarray, keep: Collection[str]
) -> tuple[set[str], list[Finding]]:
    """Return the columns to set aside, and the findings that say why.

    ``classes`` numbers each row's class from 0. ``originals`` marks the rows that do not repeat
    an earlier one: an identifier in a table that was pasted twice is still an identifier.
    Columns in ``keep`` are never set aside.
    """
    found: dict[str, list[str]] = defaultdict(list)
    indicators: dict[int, list[str]] = defaultdict(list)
    sample = np.random.default_rng(0).permutation(np.flatnonzero(originals))[:_SAMPLE_ROWS]
    n_classes = int(classes.max(initial=0)) + 1
    for key, column in features.items():
        name = str(key)
        if _is_measured(column, n_classes):
            if _predicts_alone(column, sample, sample, classes[sample]):
                found["suspicious"].append(name)
            continue
        codes, values = pd.factorize(column, use_na_sentinel=False)
        reason = None if name in keep else _useless(column, codes, values, classes, originals)
        if reason is None and _predicts_alone(column, sample, codes[sample], classes[sample]):
            reason = "suspicious"
        if reason:
            found[reason].append(name)
        elif len(values) == 2 and name not in keep:
            for marked in _classes_marked(codes, classes):
                indicators[marked].append(name)

    # The label again, as a yes/no column for each class. Dummy coding leaves one class out, but
    # so do honest features (milk, feathers), so then the names must show that they are one set.
    marks = [name for names in indicators.values() for name in names]
    unmarked = classes.max() + 1 - len(indicators)
    if unmarked == 0 or (unmarked == 1 and len(marks) > 1 and len({m[:2] for m in marks}) == 1):
        found["label_copy"] += marks
    findings = [
        Finding(
            reason, severity, tuple(found[reason]), message.format(quote_all(found[reason])), advice
        )
        for reason, (severity, message, advice) in _REASONS.items()
        if found[reason]
    ]
    aside = {name for reason, names in found.items() if reason != "suspicious" for name in names}
    return aside, findings


def _is_measured(column: pd.Series, n_classes: int) -> bool:
    """Tell from the first rows alone that a column has fractions, too many to copy the label."""
    if column.dtype != "float64":
        return False
    top = column.to_numpy()[: 16 * n_classes]
    return len(set(top[top % 1 > 0].tolist())) > 4 * n_classes


def _useless(
    column: pd.Series,
    codes: np.ndarray,
    values: pd.Index,
    classes: np.ndarray,
    originals: np.ndarray,
) -> str | None:
    distinct = int(values.notna().sum())
    if distinct == 0:
        return "empty"
    if len(values) == 1:
        return "constant"
    if _copies_label(column, codes, values, classes):
        return "label_copy"
    if distinct == 1 and kind_of(column) != "categorical" and column.count() > len(column) / 2:
        return "constant"  # a mark in a few rows is a feature; a constant with a few gaps is not
    if distinct < _FEWEST_VALUES or kind_of(column) == "date":
        return None
    if kind_of(column) == "numeric" and (values.to_numpy() % 1 > 0).any():
        return None

    share_distinct = distinct / int((column.notna().to_numpy() & originals).sum())
    words = name_words(str(column.name))
    ends = {words[0].lower(), words[-1].lower()}
    named_id = is_named_id(str(column.name)) and share_distinct > 0.5
    if kind_of(column) == "categorical":
        return "identifier" if named_id or share_distinct >= _NEARLY_ALL else None
    numbers = values.dropna().to_numpy(dtype=float)
    if share_distinct == 1 and np.ptp(numbers) < 1.2 * distinct:
        return "row_number"
    named_serial = bool(ends & _SERIAL_WORDS) or (
        words[-1].lower() in ("number", "num")  # 'order number', but not 'number of visits'
    )
    return "identifier" if named_id or (named_serial and share_distinct >= 0.99) else None


def is_named_id(name: str) -> bool:
    """Tell whether a column's name says that it identifies something."""
    words = name_words(name)
    return bool({words[0].lower(), words[-1].lower()} & _ID_WORDS or _GLUED_ID.fullmatch(words[-1]))


def _copies_label(
    column: pd.Series, codes: np.ndarray, values: pd.Index, classes: np.ndarray
) -> bool:
    """Tell whether values and classes pair off one to one, with a gap as a value or ignored."""
    n_classes = classes.max() + 1
    if len(values) > 4 * n_classes:
        return False
    if kind_of(column) == "categorical":
        codes = pd.factorize(values.str.lower(), use_na_sentinel=False)[0][codes]

    def pair_off(rows: np.ndarray | slice) -> bool:
        pairs = np.unique(codes[rows] * n_classes + classes[rows])
        sides = len(np.unique(pairs // n_classes)), len(np.unique(pairs % n_classes))
        return len(pairs) > 1 and sides == (len(pairs), len(pairs))

    filled = column.notna().to_numpy()
    return pair_off(slice(None)) or (0.5 <= filled.mean() < 1 and pair_off(filled))


def _classes_marked(codes: np.ndarray, classes: np.ndarray) -> list[int]:
    """Return the class, if any, whose rows are exactly those with one of a column's two values."""
    firsts = [int(classes[np.argmax(codes == code)]) for code in (0, 1)]
    return [c for code, c in enumerate(firsts) if np.array_equal(codes == code, classes == c)]


def _predicts_alone(
    column: pd.Series, rows: np.ndarray, codes: np.ndarray, classes: np.ndarray
) -> bool:
    """Tell whether rows that are neighbours in this column almost always share their class.

    ``codes`` and ``classes`` are those of ``rows``, which come shuffled,
    so that the file's order cannot make neighbours of a class.
    """
    sizes = np.bincount(classes)
    chance = 1 - ((sizes / len(classes)) ** 2).sum()
    if kind_of(column) == "categorical":
        order = np.argsort(codes, kind="stable")
        differ = (np.diff(classes[order]) != 0)[np.diff(codes[order]) == 0]
        borders = 0
    else:
        # A stable sort of small integers is many times quicker than one of floats.
        ranks = np.unique(column.to_numpy()[rows], return_inverse=True)[1].astype(np.uint16)
        differ = np.diff(classes[np.argsort(ranks, kind="stable")]) != 0
        borders = int(np.count_nonzero(sizes)) - 1
    if len(differ) < len(classes) / 2 or chance * len(differ) < 8 + borders:
        return False  # too little evidence either way
    return bool(differ.sum() - borders <= 0.08 * chance * len(differ))
