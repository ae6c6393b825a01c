"""Look at one column: what kind it is, and what its cells show about its format.

Work is done once for each distinct spelling, however many rows there are.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api import types

from metarec.tables import cells
from metarec.tables.categories import Category, Text
from metarec.tables.codes import are_named_codes
from metarec.tables.column_format import ColumnFormat, Hints
from metarec.tables.dates import DATE_START, Date, DateTexts, look_like_dates
from metarec.tables.lists import Options, are_lists
from metarec.tables.number_format import Number
from metarec.tables.numbers import BOUND, NUMBER_START, NumberTexts, are_codes
from metarec.tables.plain import Plain, read_plain
from metarec.tables.prose import is_prose

FEW_NUMBERS = 25
# A few stray words ("error", "ask Bob") do not turn a column of measurements into categories.
_MOSTLY = 0.9
_MANY_VALUES = 12
_EXACT = 2**53  # beyond this a float loses digits


@dataclass(frozen=True)
class Ready:
    """Numbers or dates that were read at once, and the decimal mark that they prove.

    If it ``assumes_point``, the values hold only where the decimal mark turns out to be a point.
    """

    format: Number | Date
    values: np.ndarray
    decimal: str | None = None
    assumes_point: bool = False


@dataclass(frozen=True)
class Spelled:
    """A column's distinct spellings, and each row's place among them."""

    codes: np.ndarray
    texts: pd.Series


@dataclass(frozen=True)
class Words(Spelled):
    """Categories, free text or lists. ``exact`` categories are taken just as they are spelled."""

    format: Category | Text | Options
    exact: bool = False
    by_name: bool = False


@dataclass(frozen=True)
class Figures(Spelled):
    """Numbers or dates as people write them. ``shown`` leaves out the spellings of no value."""

    format: Number | Date
    shown: NumberTexts | DateTexts
    decimal: str | None = None


Examined = Ready | Words | Figures


def examine(
    column: pd.Series, given: ColumnFormat | str | None, *, quickly: bool = True
) -> Examined:
    """Examine a column, which may have been given a kind or a whole format."""
    known = given if isinstance(given, ColumnFormat) else None
    kind = known.kind if known else None if given == "set_aside" else given
    number = known if isinstance(known, Number) else Number(missing=[] if kind else None)
    date = known if isinstance(known, Date) else Date()
    if column.dtype == object and types.infer_dtype(column) in ("floating", "timedelta", "string"):
        column = column.infer_objects()
    may_be_plain = quickly and kind in (None, "numeric", "date")
    few = 0 if known else FEW_NUMBERS  # only a table to learn from may hold labels
    plain = read_plain(column, few) if may_be_plain else None
    if plain and plain.values.dtype != float and kind != "numeric":
        return Ready(date, plain.values)
    if kind in (None, "numeric") and (ready := _ready_numbers(column, plain, number, bool(kind))):
        if kind or ready.assumes_point or not are_named_codes(str(column.name), ready.values):
            return ready
        return Words(
            *cells.spellings(pd.Series(ready.values)), Category(), exact=True, by_name=True
        )
    if kind in (None, "date") and types.is_datetime64_any_dtype(column):
        return Ready(date, pd.to_datetime(column).dt.tz_localize(None).dt.as_unit("us").to_numpy())

    codes, texts = cells.spellings(column)
    if isinstance(known, Category | Text | Options):
        return Words(codes, texts, known)
    if kind == "categorical" or (kind is None and isinstance(column.dtype, pd.CategoricalDtype)):
        return Words(codes, texts, Category(), exact=True)
    has_value = ~cells.gaps_among_numbers(texts).to_numpy()
    filled, shown = texts[has_value], None
    if kind is None and len(filled):
        kind, shown = _infer(filled, np.bincount(codes)[has_value])
        if isinstance(shown, NumberTexts) and shown.bare.equals(filled):
            values = shown.values(".").reindex(texts.index).to_numpy()[codes]
            if are_named_codes(str(column.name), values):
                return Words(codes, texts, Category(), exact=True, by_name=True)
    if kind == "numeric":
        if not isinstance(shown, NumberTexts):
            # Where training had strays, a lone "18 months" is one more, not a new unit.
            unit = number.unit or ("" if number.has_strays else None)
            shown = NumberTexts.of(number.truths(filled), unit, number.seconds)
        has_floats = column.dtype == object and column.dropna().map(types.is_float).any()
        return Figures(codes, texts, number, shown, "." if has_floats else shown.proven_decimal())
    if kind == "date":
        return Figures(codes, texts, date, shown or DateTexts.of(filled))
    if kind == "list":
        return Words(codes, texts, Options.of(filled))
    return Words(codes, texts, Text() if kind == "text" else Category())


def _ready_numbers(
    column: pd.Series, plain: Plain | None, number: Number, declared: bool
) -> Ready | None:
    """Read a column whose dtype, or whose plain spelling, leaves no doubt."""
    dtype = column.dtype
    if dtype == np.float64:
        return Ready(number, column.to_numpy())
    if types.is_timedelta64_dtype(dtype):
        number = replace(number, seconds=number.seconds or 1)
        return Ready(number, (column.dt.total_seconds() / number.seconds).round(6).to_numpy())
    if types.is_any_real_numeric_dtype(dtype) or (declared and dtype.kind == "b"):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        are_keys = not declared and dtype.kind in "iu" and (np.abs(values) >= _EXACT).any()
        return None if are_keys else Ready(number, values)
    if plain and plain.values.dtype == float:
        return Ready(
            number, plain.values, plain.decimal if plain.proven else None, not plain.proven
        )
    return None


def _infer(texts: pd.Series, rows: np.ndarray) -> tuple[str | None, NumberTexts | DateTexts | None]:
    """Return the kind that spellings have, or None for categories. ``rows`` counts each."""

    def enough(fits: pd.Series) -> bool:
        share = rows[fits.to_numpy()].sum() / rows.sum()
        return bool(share == 1 or (share >= _MOSTLY and fits.sum() > _MANY_VALUES))

    if are_lists(texts):
        return "list", None
    start = f"(?i){NUMBER_START}|{DATE_START}"
    too_many_to_miss = texts.iloc[: int((1 - _MOSTLY) * rows.sum()) + 2]
    if too_many_to_miss.str.match(start).any() and enough(texts.str.match(start)):
        if not are_codes(texts):
            numbers = NumberTexts.of(texts)
            decimal = numbers.proven_decimal() or "."
            if enough(numbers.fits[decimal]) and not _are_ranges(texts, numbers, decimal):
                return "numeric", numbers
        if enough(look_like_dates(texts)):
            dates = DateTexts.of(texts)
            if enough(Date().read(dates, Hints(), "")[0].notna()):
                return "date", dates
    return "text" if is_prose(texts, rows.sum()) else None, None


def _are_ranges(texts: pd.Series, numbers: NumberTexts, decimal: str) -> bool:
    """A few answers such as ``<5``, ``5`` and ``>5`` must stay apart."""
    bounds = texts.str.contains(BOUND)
    if not bounds.any():
        return False
    if 2 * bounds.sum() >= len(texts):
        return True
    return len(texts) <= _MANY_VALUES and not numbers.values(decimal).is_unique
