"""Columns that a program wrote, read in one call each: most columns of most large files."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_TOP = 200
_USUAL_GAPS = ["", "NA", "N/A", "?", "NULL", "null", "\\N", "#N/A", "NaN", "nan"]
_GAP_CELLS = pa.array(_USUAL_GAPS, pa.large_string())
_NULL = pa.scalar(None, pa.large_string())
_NUMBER = re.compile(r"(?i)[+-]?(?:[0-9.,]+(?:e[+-]?[0-9]+)?|inf)")
_NOT_THOUSANDS = re.compile(r"[.,](?![0-9]{3}$)|^-?0[.,]|[0-9]{4}[.,]")
_TWO_CODES = re.compile("[1-9][0-9]?,[1-9][0-9]?")
_ISO_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9:.]{5,15})?")


@dataclass(frozen=True)
class Plain:
    """A column's numbers or dates.

    ``decimal`` is the mark that was taken for the decimal one, if the cells have any. It is
    ``proven`` unless it could also stand between thousands.
    """

    values: np.ndarray
    decimal: str | None = None
    proven: bool = True


def read_plain(column: pd.Series, few: int) -> Plain | None:
    """Return None unless every cell is empty, an ISO date, or a number without any ornament.

    A column of ``few`` values may hold labels, so it qualifies only if its spelling is ours.
    """
    if not isinstance(column.dtype, pd.StringDtype):
        return None
    cells = pa.array(column.array)
    seen = set(cells[:_TOP].to_numpy(zero_copy_only=False)) - {None}
    top = seen.difference(_USUAL_GAPS)
    if not top:
        return Plain(np.full(len(cells), np.nan)) if not few and len(cells) <= _TOP else None
    if all(map(_ISO_DATE.fullmatch, islice(top, 3))):
        dates = _cast(cells, pa.timestamp("us"), has_gaps=top != seen)
        return None if dates is None else Plain(dates[0])
    if not all(map(_NUMBER.fullmatch, islice(top, 3))):
        return None
    if len(top) > few and (marks := {".", ","}.intersection("".join(top))):
        mark, proven = min(marks), any(map(_NOT_THOUSANDS.search, top))
        if mark == ",":
            may_be_lists = few and all(_TWO_CODES.fullmatch(text) for text in top if "," in text)
            if may_be_lists or pc.any(pc.match_substring(cells, ".")).as_py():
                return None
            cells = pc.replace_substring(cells, ",", ".")
        numbers = _cast(cells, pa.float64(), has_gaps=top != seen)
        return (
            None
            if numbers is None or (mark == "," and not proven)
            else Plain(numbers[0], mark, proven)
        )
    whole = _cast(cells, pa.int64(), has_gaps=top != seen)
    if whole is None or not _are_shortest(values := whole[0].astype(float), whole[1]):
        return None
    return Plain(values)


def _cast(
    cells: pa.Array, to: pa.DataType, *, has_gaps: bool
) -> tuple[np.ndarray, pa.Array] | None:
    """Return the values, and the cells without their gaps. Looking for gaps takes time."""
    if has_gaps:
        cells = pc.if_else(pc.is_in(cells, _GAP_CELLS), _NULL, cells)
    try:
        return pc.cast(cells, to).to_numpy(zero_copy_only=False), cells
    except pa.ArrowInvalid:
        return None if has_gaps else _cast(cells, to, has_gaps=True)


def _are_shortest(values: np.ndarray, cells: pa.Array) -> bool:
    """Tell that no number has more digits than it needs, as 007 has, or than a float holds."""
    sizes = np.abs(values)
    largest = np.fmax.reduce(sizes)
    needed = len(cells) - cells.null_count + np.count_nonzero(values < 0)
    needed += sum(np.count_nonzero(sizes >= 10**n) for n in range(1, 16) if 10**n <= largest)
    return bool(largest < 1e15 and needed == pc.sum(pc.binary_length(cells)).as_py())
