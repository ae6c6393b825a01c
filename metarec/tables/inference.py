"""From cells to values: infer each column's type and format, or apply those of training.

Work is done once for each distinct spelling, however many rows there are.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from metarec.errors import InputError
from metarec.tables import cells
from metarec.tables.categories import Category, Text
from metarec.tables.codes import are_named_codes
from metarec.tables.column_format import ColumnFormat, Hints
from metarec.tables.dates import Date, DateTexts, look_like_dates
from metarec.tables.findings import Finding
from metarec.tables.lists import Options, are_lists
from metarec.tables.number_format import TRUTHS, Number
from metarec.tables.numbers import BOUND, NumberTexts, PlainNumbers, are_codes
from metarec.tables.prose import is_prose
from metarec.tables.variants import variants
from metarec.wording import count, quote, quote_all

# A few stray words ("error", "ask Bob") do not turn a column of measurements into categories.
_MOSTLY = 0.9
_MANY_VALUES = 12
_FEW_NUMBERS = 25
_MOST_STRAYS = 20
_FEWEST_TO_REFUSE = 3
_EXACT = 2**53  # beyond this a float loses digits


@dataclass(frozen=True)
class Typed:
    """A table's values, and what they no longer show.

    ``written`` has, for columns of a few numbers, the file's own spelling of each (``10%`` for
    ``0.1``), in case the column turns out to hold the labels.
    """

    values: pd.DataFrame
    formats: dict[str, ColumnFormat]
    findings: list[Finding]
    written: dict[str, dict[str, str]]


@dataclass
class _Column:
    """A column that has been examined. It has ``values`` if its cells leave no doubt."""

    cells: pd.Series
    format: ColumnFormat
    values: pd.Series | None = None
    decimal: str | None = None
    codes: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    texts: pd.Series = None
    gaps: pd.Series = None
    shown: NumberTexts | DateTexts | None = None
    declared: bool = False
    note: str = ""


def read_values(
    table: pd.DataFrame, given: Mapping[str, ColumnFormat | str], hints: Hints, *, training: bool
) -> Typed:
    """Return the values of a table whose columns have names of their own.

    A column may be ``given`` a kind or a whole format. Where its cells leave the decimal mark or
    the order of day and month open, the ``hints`` decide, then the other columns, then its format.
    """
    if hints.decimal not in (None, ".", ","):
        raise InputError(
            f"The decimal mark must be a point or a comma, not {quote(hints.decimal)}."
        )
    columns = {str(name): _examine(column, given.get(str(name))) for name, column in table.items()}
    hints = _with_proofs(hints, list(columns.values()))
    values, formats, findings, written = {}, {}, list[Finding](), {}
    for name, column in columns.items():
        if column.values is not None:
            values[name], formats[name] = _convert_typed(column, hints, findings)
            continue
        if column.shown is None:
            distinct, formats[name] = _convert_words(column, training, findings), column.format
        else:
            distinct, formats[name] = _convert_figures(column, hints, training, findings)
        if isinstance(column.shown, NumberTexts) and len(distinct) <= _FEW_NUMBERS:
            pairs = dict(zip(map(cells.cell_text, distinct[::-1]), column.texts[::-1], strict=True))
            if spelled := {plain: text for plain, text in pairs.items() if plain not in ("", text)}:
                written[name] = spelled
        values[name] = cells.spread(distinct, column.codes, column.cells)
    return Typed(pd.DataFrame(values, index=table.index, copy=False), formats, findings, written)


def _examine(column: pd.Series, given: ColumnFormat | str | None) -> _Column:
    """Find a column's kind, and what its cells show about its format."""
    kind = (
        given.kind if isinstance(given, ColumnFormat) else None if given == "set_aside" else given
    )
    known = given if isinstance(given, ColumnFormat) else None
    number = known if isinstance(known, Number) else Number(missing=[] if kind else None)
    if column.dtype == object and kind in (None, "numeric", "date"):
        column = column.infer_objects() if _is_one_type(column) else column
    if kind in (None, "numeric") and (typed := _typed_numbers(column, number, declared=bool(kind))):
        if kind or not are_named_codes(str(column.name), typed.values.to_numpy()):
            return typed
        return _as_codes(column, typed.values)
    if kind in (None, "date") and types.is_datetime64_any_dtype(column):
        dates = pd.to_datetime(column).dt.tz_localize(None).dt.as_unit("us")
        return _Column(column, known or Date(), dates)

    codes, texts = cells.spellings(column)
    gaps = cells.gaps_among_numbers(texts)
    found = _Column(column, known or Category(), codes=codes, texts=texts, gaps=gaps)
    filled = texts[~gaps]
    if kind is None and isinstance(column.dtype, pd.CategoricalDtype):
        kind = "categorical"
    if kind is None and len(filled):
        kind, found.shown = _infer(filled, np.bincount(codes)[~gaps.to_numpy()])
        if isinstance(found.shown, NumberTexts) and found.shown.bare.equals(filled):
            plain = found.shown.values(".").reindex(texts.index).to_numpy()[codes]
            if are_named_codes(str(column.name), plain):
                return _as_codes(column, pd.Series(plain))
    if kind == "numeric":
        filled = TRUTHS(filled) if number.span == [0, 1] else filled
        found.shown = found.shown or NumberTexts.of(filled, number.unit, number.seconds)
        found.format, found.decimal = number, found.shown.proven_decimal()
        if column.dtype == object and column.dropna().map(types.is_float).any():
            found.decimal = "."
    elif kind == "date":
        found.format, found.shown = known or Date(), found.shown or DateTexts.of(filled)
    elif known is None:
        found.declared = kind == "categorical"
        found.format = {"text": Text(), "list": Options.of(filled)}.get(str(kind), Category())
    return found


def _is_one_type(column: pd.Series) -> bool:
    return types.infer_dtype(column) in ("floating", "mixed-integer-float", "timedelta")


def _typed_numbers(column: pd.Series, number: Number, *, declared: bool) -> _Column | None:
    """Read a column whose dtype, or whose plain spelling, leaves no doubt."""
    if types.is_timedelta64_dtype(column):
        number = replace(number, seconds=number.seconds or 1, ornate=True)
        return _Column(column, number, (column.dt.total_seconds() / number.seconds).round(6))
    if types.is_any_real_numeric_dtype(column) or (declared and types.is_bool_dtype(column.dtype)):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        if not declared and types.is_integer_dtype(column) and (np.abs(values) >= _EXACT).any():
            return None
        return _Column(column, number, pd.Series(values, copy=False))
    if plain := PlainNumbers.of(column, _FEW_NUMBERS):
        values = pd.Series(plain.values, copy=False)
        return _Column(column, number, values, "." if plain.has_point else None)
    return None


def _as_codes(column: pd.Series, numbers: pd.Series) -> _Column:
    codes, texts = cells.spellings(numbers)
    message = f"{quote(column.name)} holds codes, not amounts, so each number is a category."
    return _Column(column, Category(), codes=codes, texts=texts, note=message)


def _infer(texts: pd.Series, rows: np.ndarray) -> tuple[str | None, NumberTexts | DateTexts | None]:
    """Return the kind that spellings have, or None for categories. ``rows`` counts each."""

    def enough(fits: pd.Series) -> bool:
        share = rows[fits.to_numpy()].sum() / rows.sum()
        return bool(share == 1 or (share >= _MOSTLY and fits.sum() > _MANY_VALUES))

    if are_lists(texts):
        return "list", None
    if enough(texts.str.contains("(?i)[0-9０-９∞]|inf")) and not are_codes(texts):
        numbers = NumberTexts.of(texts)
        decimal = numbers.proven_decimal() or "."
        if enough(numbers.fits[decimal]) and not _are_ranges(texts, numbers, decimal):
            return "numeric", numbers
        if enough(look_like_dates(texts)):
            dates = DateTexts.of(texts)
            if dates.either_way.empty or enough(Date().read(dates, Hints(), "")[0].notna()):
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


def _with_proofs(hints: Hints, columns: list[_Column]) -> Hints:
    """Add what the columns agree on, unless it only confirms the formats that they were given."""
    marks = [(c.decimal, c.format.decimal) for c in columns if isinstance(c.format, Number)]
    orders = [
        (
            proven if proven is not None else (c.shown.dotted and not c.format.dotted) or None,
            c.format.day_first,
        )
        for c in columns
        if isinstance(c.format, Date) and isinstance(c.shown, DateTexts)
        for proven in [c.shown.proven_day_first()]
    ]

    def agreed(chosen: Any, pairs: list[tuple[Any, Any]]) -> Any:
        proofs = {proven for proven, _ in pairs if proven is not None}
        news = any(proven not in (None, given) for proven, given in pairs)
        return proofs.pop() if chosen is None and len(proofs) == 1 and news else chosen

    return replace(
        hints, decimal=agreed(hints.decimal, marks), day_first=agreed(hints.day_first, orders)
    )


def _convert_typed(
    column: _Column, hints: Hints, findings: list[Finding]
) -> tuple[pd.Series, ColumnFormat]:
    values, known = column.values, column.format
    if isinstance(known, Date) and known.day_first is None:
        return values, replace(known, day_first=hints.day_first)
    if not isinstance(known, Number):
        return values, known
    if known.percent and known.span:
        values, found = known.scaled(values, False, str(column.cells.name))
        findings += found
    return values, replace(known, decimal=known.decimal or column.decimal or hints.decimal)


def _convert_words(column: _Column, training: bool, findings: list[Finding]) -> pd.Series:
    texts, known, name = column.texts, column.format, str(column.cells.name)
    if isinstance(known, Text | Options):
        return known.read(texts)
    assert isinstance(known, Category)
    if not training:
        words = known.read(texts)
        if (unseen := (words.notna() & ~words.isin(known.known)).to_numpy()).any():
            message = (
                f"{quote(name)} has values that the model never saw, in "
                f"{count(int(unseen[column.codes].sum()), 'row')}: "
                f"{quote_all(words[unseen].unique(), most=3)}."
            )
            advice = "Those rows are predicted from their other columns."
            findings.append(Finding("unseen_categories", "info", (name,), message, advice))
        return words
    words = texts.mask(cells.gaps_among_words(texts))
    if column.declared:
        return words.astype("category")
    if column.note:
        advice = "If they are amounts, declare the column as numeric."
        findings.append(Finding("codes", "info", (name,), column.note, advice))
    merged, found = variants(
        words, np.bincount(column.codes), name, shortest=3
    )  # a and A may well be two codes
    findings += found
    return words.replace(merged) if merged else words


def _convert_figures(
    column: _Column, hints: Hints, training: bool, findings: list[Finding]
) -> tuple[pd.Series, ColumnFormat]:
    """Return the number or date of each spelling, adding what was guessed or lost."""
    shown, texts, name = column.shown, column.texts, str(column.cells.name)
    seen: Number | Date
    if isinstance(shown, NumberTexts):
        assert isinstance(column.format, Number)
        values, seen, found = column.format.read(
            shown, replace(hints, decimal=column.decimal or hints.decimal), name
        )
        plain = r"[+-]?(?:[0-9.,]+(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))"
        seen = replace(seen, ornate=not texts[~column.gaps].str.fullmatch(plain).all())
        if training and len(
            bounds := texts[~column.gaps][texts.str.contains(BOUND) & values.notna()]
        ):
            message = (
                f"In {quote(name)}, a limit such as {quote(bounds.iloc[0])} "
                "is read as the number itself."
            )
            advice = "To keep such cells apart, declare the column as categorical."
            found.append(Finding("limits", "info", (name,), message, advice))
    else:
        assert isinstance(column.format, Date) and shown is not None
        values, seen, found = column.format.read(shown, hints, name)
    findings += found

    values, what = values.reindex(texts.index), "numbers" if isinstance(seen, Number) else "dates"
    stray = (values.isna() & ~column.gaps).to_numpy()
    if not (rows := int(stray[column.codes].sum())):
        return values, seen
    if values.isna().all() and (training or rows >= _FEWEST_TO_REFUSE):
        raise InputError(
            f"{quote(name)} should hold {what}, but holds {quote_all(texts[stray], most=3)}. "
            f"Correct its cells{', or choose another kind for it' * training}."
        )
    message = (
        f"{quote(name)} holds {what}, apart from {count(rows, 'cell')} "
        f"({quote_all(texts[stray], most=3)}), read as empty."
    )
    advice = f"Correct those cells{', or declare the column as categorical' * training}."
    findings.append(Finding("stray_cells", "warning", (name,), message, advice))
    return values, replace(seen, strays=texts[stray].head(_MOST_STRAYS).tolist())
