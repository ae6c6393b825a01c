"""Settle what each column holds, once, at the door.

Past this module a column is one of three things: ``float64``, ``datetime64`` or text, with NaN
for its gaps. Text that was declared categorical is ``category``, so that codes such as 1, 2, 3 stay
categories. Settling a settled table changes nothing. Which columns are free text is kept beside it.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd
from pandas.api import types

from metarec.errors import InputError
from metarec.tables import cells
from metarec.tables.dates import DateTexts, look_like_dates
from metarec.tables.findings import Finding
from metarec.tables.names import find_column, unique_names
from metarec.tables.numbers import NumberTexts, PlainNumbers, are_codes
from metarec.tables.prose import is_prose
from metarec.tables.variants import variants
from metarec.wording import count, quote, quote_all, suggest

Kind = Literal["numeric", "categorical", "date", "text", "set_aside"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# A few stray words ("error", "<5") do not turn a column of measurements into categories.
_MOSTLY = 0.9
_MANY_VALUES = 12
_FEW_NUMBERS = 25
_ATTRIBUTE = "metarec"


def kind_of(column: pd.Series) -> Kind:
    """Name the kind of a settled column by its type, in which free text looks categorical."""
    if types.is_datetime64_any_dtype(column):
        return "date"
    return "numeric" if types.is_numeric_dtype(column) else "categorical"


def checked_kinds(kinds: Mapping[str, str] | None, columns: Iterable[str]) -> dict[str, Kind]:
    """Refuse a choice of kinds that names an unknown column or kind."""
    names = list(columns)
    checked: dict[str, Kind] = {}
    for name, kind in (kinds or {}).items():
        if kind not in KINDS:
            raise InputError(f"{quote(kind)} is not a kind of column. {suggest(kind, KINDS)}")
        checked[find_column(name, names)] = kind
    return checked


@dataclass(frozen=True)
class Settled:
    """A settled table, and what its values no longer show.

    ``written`` has, for columns of a few numbers, the file's own spelling of each (``10%`` for
    ``0.1``), in case the column turns out to hold the labels. ``day_first`` is the order that
    its dates were shown or said to have. ``texts`` names the columns of free text.
    """

    table: pd.DataFrame
    findings: list[Finding]
    written: dict[str, dict[str, str]]
    day_first: bool | None
    texts: list[str]

    def remembering(self) -> pd.DataFrame:
        """Return the table with the rest attached, for `settle` to find again."""
        table = self.table.copy(deep=False)
        # As one string, because pandas copies the attributes for every column that it hands out.
        table.attrs[_ATTRIBUTE] = json.dumps(
            [[astuple(f) for f in self.findings], self.written, self.day_first, self.texts]
        )
        return table


@dataclass(frozen=True)
class _Spelled:
    """A column of text, examined but not yet converted."""

    column: pd.Series
    codes: np.ndarray
    texts: pd.Series
    gaps: pd.Series
    reader: NumberTexts | DateTexts | None
    chosen: Kind | None


def settle(
    table: pd.DataFrame,
    kinds: Mapping[str, str] | None = None,
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
    usual_decimal: str = ".",
    usual_day_first: bool | None = None,
) -> Settled:
    """Return the table with its names and kinds settled, and what is worth telling.

    Where a column's own cells leave the decimal mark or the order of day and month open,
    the caller's choice decides, then the other columns, then what is usual. A guess is reported.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be a point or a comma, not {quote(decimal)}.")
    names, findings = unique_names(table.columns)
    earlier, written, earlier_order, texts = json.loads(
        table.attrs.get(_ATTRIBUTE, "[[], {}, null, []]")
    )
    findings += [
        Finding(kind, severity, tuple(columns), message, advice)
        for kind, severity, columns, message, advice in earlier
        if set(columns) <= set(names)
    ]
    table = pd.DataFrame(table).set_axis(names, axis="columns").reset_index(drop=True)
    still_text = [name for name in texts if name in names and table[name].dtype == "str"]
    chosen = checked_kinds(dict.fromkeys(still_text, "text") | dict(kinds or {}), names)
    examined = {
        str(name): _examine(column, chosen.get(str(name))) for name, column in table.items()
    }

    readers = [column.reader for column in examined.values() if isinstance(column, _Spelled)]
    marks = {r.proven_decimal() for r in readers if isinstance(r, NumberTexts)} - {None}
    marks |= {"." for c in examined.values() if isinstance(c, PlainNumbers) and c.has_point}
    orders = {r.proven_day_first() for r in readers if isinstance(r, DateTexts)} - {None}
    if decimal is None and len(marks) == 1:
        decimal = marks.pop()
    if day_first is None:
        day_first = orders.pop() if len(orders) == 1 else usual_day_first

    settled = {}
    for name, column in examined.items():
        if isinstance(column, _Spelled):
            values = _convert(column, decimal, day_first, usual_decimal, findings)
            if isinstance(column.reader, NumberTexts) and len(values) <= _FEW_NUMBERS:
                pairs = zip(map(cells.cell_text, values[::-1]), column.texts[::-1], strict=True)
                written[name] = {
                    plain: text for plain, text in dict(pairs).items() if plain not in ("", text)
                }
            column = cells.spread(values, column.codes, column.column)
        settled[name] = column.values if isinstance(column, PlainNumbers) else column
    written = {name: spellings for name, spellings in written.items() if spellings}
    return Settled(
        pd.DataFrame(settled, index=table.index, copy=False),
        findings,
        written,
        earlier_order if day_first is None else day_first,
        [name for name, c in examined.items() if isinstance(c, _Spelled) and c.chosen == "text"],
    )


def _examine(column: pd.Series, chosen: Kind | None) -> pd.Series | PlainNumbers | _Spelled:
    """Settle a column whose type leaves no doubt, or else look at how its cells are spelled."""
    if chosen in (None, "set_aside", "numeric"):
        if types.is_timedelta64_dtype(column):
            return column.dt.total_seconds()
        if types.is_any_real_numeric_dtype(column) or (
            chosen == "numeric" and column.dtype == bool
        ):
            return pd.Series(column.to_numpy(dtype=float, na_value=np.nan), name=column.name)
        if plain := PlainNumbers.of(column, _FEW_NUMBERS):
            return plain
    if chosen in (None, "set_aside", "date") and types.is_datetime64_any_dtype(column):
        return pd.to_datetime(column).dt.tz_localize(None).dt.as_unit("us")

    codes, texts = cells.spellings(column)
    gaps = cells.gaps_among_numbers(texts)
    if chosen in (None, "set_aside") and isinstance(column.dtype, pd.CategoricalDtype):
        chosen = "categorical"
    reader: NumberTexts | DateTexts | None = None
    if chosen == "numeric":
        reader = NumberTexts.of(texts[~gaps])
    elif chosen == "date":
        reader = DateTexts.of(
            texts[~gaps].str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
        )
    elif chosen in (None, "set_aside") and not gaps.all():
        rows = np.bincount(codes)[~gaps.to_numpy()]
        reader = _choose_reader(texts[~gaps], rows)
        if reader is None and is_prose(texts[~gaps], rows.sum()):
            chosen = "text"
    return _Spelled(column, codes, texts, gaps, reader, chosen)


def _choose_reader(texts: pd.Series, rows: np.ndarray) -> NumberTexts | DateTexts | None:
    def enough(fits: pd.Series) -> bool:
        share = rows[fits.to_numpy()].sum() / rows.sum()
        return bool(share == 1 or (share >= _MOSTLY and fits.sum() > _MANY_VALUES))

    if not enough(texts.str.contains("(?i)[0-9０-９∞]|inf")) or are_codes(texts):
        return None
    numbers = NumberTexts.of(texts)
    if enough(numbers.fits[numbers.proven_decimal() or "."]):
        return numbers
    if enough(look_like_dates(texts)):
        dates = DateTexts.of(texts)
        if dates.leading.empty or enough(dates.values(bool(dates.proven_day_first())).notna()):
            return dates
    return None


def _convert(
    spelled: _Spelled,
    decimal: str | None,
    day_first: bool | None,
    usual_decimal: str,
    findings: list[Finding],
) -> pd.Series:
    """Return the value of each spelling, adding to ``findings`` what was guessed or lost."""
    reader, texts, name = spelled.reader, spelled.texts, str(spelled.column.name)
    if reader is None:
        words = texts.mask(cells.gaps_among_words(texts))
        if spelled.chosen == "categorical":
            return words.astype("category")
        if spelled.chosen == "text":
            return words
        sizes = pd.Series(np.bincount(spelled.codes, minlength=len(words))).groupby(words).sum()
        merged, found = variants(sizes, name, shortest=3)  # a and A may well be two codes
        findings += found
        return words.replace(merged)

    example = reader.ambiguous_example()
    if isinstance(reader, NumberTexts):
        mark = reader.proven_decimal() or decimal or usual_decimal
        values, what = reader.values(mark), "numbers"
        if example and decimal is None and (mark == "," or "," in example):
            role = "a decimal mark" if mark in example else "a thousands separator"
            message = f"In {quote(name)}, the mark in {quote(example)} was read as {role}."
            advice = "If that is wrong, set the decimal mark."
            findings.append(Finding("ambiguous_numbers", "warning", (name,), message, advice))
    else:
        proven = reader.proven_day_first()
        values, what = reader.values(day_first is not False if proven is None else proven), "dates"
        if example and day_first is None:
            message = (
                f"The dates in {quote(name)}, such as {quote(example)}, could have the day or the "
                "month first. They were read with the day first."
            )
            advice = "If that is wrong, set the order of day and month."
            findings.append(Finding("ambiguous_dates", "warning", (name,), message, advice))

    values = values.reindex(texts.index)
    stray = (values.isna() & ~spelled.gaps).to_numpy()
    if stray.any() and values.isna().all():
        raise InputError(
            f"{quote(name)} should hold {what}, but holds {quote_all(texts[stray], most=3)}. "
            "Correct its cells, or choose another kind for it."
        )
    if stray.any():
        message = (
            f"{quote(name)} holds {what}, apart from "
            f"{count(int(stray[spelled.codes].sum()), 'cell')} "
            f"({quote_all(texts[stray], most=3)}), read as empty."
        )
        advice = "Correct those cells, or make the column categorical."
        findings.append(Finding("stray_cells", "warning", (name,), message, advice))
    return values
