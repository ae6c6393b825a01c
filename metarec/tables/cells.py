"""Cells as text: one spelling for each value, and which spellings mean 'no value'."""

import datetime as dt
import re
import unicodedata
from operator import methodcaller

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from metarec.portable import Step, pipe
from metarec.tables.steps import on_text

# Never a category's name.
_GAPS = frozenset(
    {"?", "nan", "n/a", "#n/a", "#na", "<na>", "\\n", "#div/0!", "#value!", "#ref!", "#num!"}
    | {"#name?", "#null!", "#nv", "#wert!"}
)
# Usually gaps, though a category can have such a name.
_LIKELY_GAPS = frozenset({"na", "null"})
# Gaps among numbers or dates, but real answers among words.
_GAPS_AMONG_NUMBERS = frozenset(
    {"none", "nil", "missing", "unknown", "-", "--", "---", "–", "—", ".", "..", "...", "??"}
    | {"n.a.", "n.a", "n.d.", "nd", "n/d", "k.a.", "nat", "(blank)", "(null)", "not available"}
)
_ANSWERS = frozenset({"YES", "NO", "TRUE", "FALSE", "PASS", "FAIL", "OK", "LOW", "HIGH"})
_SAMPLE = 10_000
_NOTHING = pa.scalar("", pa.large_string())


def cell_text(value: object) -> str:
    """Spell a cell as a text file would hold it, so that 3, 3.0 and '3' are one value."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        if np.isnan(value):
            return ""
        return str(int(value)) if value.is_integer() and abs(float(value)) < 1e16 else str(value)
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return str(value)


def spellings(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Return each row's position in a list of the column's trimmed spellings, and the list.

    Work on the list is done once for each distinct value, however many rows there are.
    A blank cell is spelled ``""``.
    """
    if column.dtype == object:  # may hold lists, or True beside 1, which hashing confuses
        column = column.map(cell_text)
    if _rarely_repeats(column):
        codes, values = np.arange(len(column)), pd.Index(column)
    else:
        codes, values = pd.factorize(column, use_na_sentinel=False)
    if isinstance(values.dtype, pd.StringDtype):
        texts = pd.Series(values, dtype="str").fillna("")
    else:
        texts = pd.Series([cell_text(value) for value in values], dtype="str")
    if not (plain := texts.str.isascii()).all():  # é can be written as one character or as two
        texts[~plain] = [
            unicodedata.normalize("NFC", text).strip("\u200b\ufeff") for text in texts[~plain]
        ]
    return codes.astype(np.int32), texts.str.strip()


def _rarely_repeats(column: pd.Series) -> bool:
    """Tell a long column of identifiers by a sample. Looking for its repeats would gain nothing."""
    if len(column) < 5 * _SAMPLE or not column.iloc[:100].is_unique:
        return False
    return bool(column.iloc[np.random.default_rng(0).choice(len(column), _SAMPLE, False)].is_unique)


def in_one(texts: pd.Series) -> bytes:
    """Join texts, of which none is missing, as UTF-8. That is far quicker to search than each."""
    parts = pa.array(texts, pa.large_string())
    parts = parts.combine_chunks() if isinstance(parts, pa.ChunkedArray) else parts
    whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(parts)], parts), _NOTHING)
    return bytes(whole[0].as_buffer())


def as_text(column: pd.Series) -> pd.Series:
    """Return the column as trimmed text, with blank cells missing."""
    codes, texts = spellings(column)
    return pd.Series(texts.mask(texts == "").array.take(codes), column.index, name=column.name)


def _among(spellings: frozenset[str]) -> Step:
    return pipe(on_text("lower"), methodcaller("isin", ["", *sorted(spellings)]))


gaps_among_numbers = _among(_GAPS | _LIKELY_GAPS | _GAPS_AMONG_NUMBERS)
"""Mark the spellings that mean 'no value' if the column holds numbers or dates."""

may_be_gaps = _among(_GAPS | _LIKELY_GAPS)
"""Mark the spellings that mean 'no value' unless they are known to be a category."""


def gaps_among_words(texts: pd.Series) -> pd.Series:
    """Mark the spellings that mean 'no value' in a column of categories.

    ``NA`` beside ``EU`` and ``APAC`` is a region, and ``null`` beside one other word is that
    word's opposite.
    """
    if not (maybe := may_be_gaps(texts)).any():
        return maybe
    lowered = texts.str.lower()
    sure = lowered.isin(_GAPS | {""})
    likely = lowered.isin(_LIKELY_GAPS)
    if likely.any():
        others = texts[~sure & ~likely].unique()
        if len(others) == 1:
            return sure
        if len(others) and all(re.fullmatch("[A-Z]{2,5}", t) and t not in _ANSWERS for t in others):
            likely &= texts != "NA"
    return sure | likely
