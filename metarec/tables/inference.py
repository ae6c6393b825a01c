"""From cells to values: infer each column's type and format, or apply those of training."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from metarec.errors import InputError
from metarec.tables import cells
from metarec.tables.categories import Category
from metarec.tables.column_format import ColumnFormat, Hints
from metarec.tables.dates import Date, DateTexts
from metarec.tables.examining import FEW_NUMBERS, Examined, Figures, Ready, Words, examine
from metarec.tables.findings import Finding
from metarec.tables.number_format import Number
from metarec.tables.numbers import BOUND, NumberTexts
from metarec.tables.variants import variants
from metarec.wording import count, quote, quote_all

Choice = TypeVar("Choice", str, bool)

_WIDE, _SHORT = 100, 20_000
_FEWEST_TO_REFUSE = 3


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
    columns = {name: examine(column, given.get(name)) for name, column in table.items()}
    hints = _with_proofs(hints, columns.values())
    values, formats, findings, written = {}, dict[str, ColumnFormat](), list[Finding](), {}
    for name, column in columns.items():
        if isinstance(column, Ready) and column.assumes_point and _expects_comma(column, hints):
            column = examine(table[name], given.get(name), quickly=False)
        if isinstance(column, Ready):
            values[name], formats[name] = _take(column, name, hints, findings)
            continue
        if isinstance(column, Words):
            convert = _tidy_words if training else _known_words
            distinct, formats[name] = convert(column, name, findings), column.format
        else:
            distinct, seen = _convert_figures(column, name, hints, findings)
            formats[name] = replace(
                seen, has_strays=_has_strays(column, distinct, name, training, findings)
            )
            if isinstance(seen, Number) and (spelled := _own_spellings(column.texts, distinct)):
                written[name] = spelled
        in_order = len(distinct) == len(column.codes) and (np.diff(column.codes) == 1).all()
        values[name] = distinct.array if in_order else distinct.array.take(column.codes)
    # Copying joins the columns into one block, which speeds up every step unless they are long.
    join = len(values) > _WIDE or len(table) <= _SHORT
    frame = pd.DataFrame(values, index=table.index, copy=join)
    return Typed(frame, formats, findings, written)


def _with_proofs(hints: Hints, columns: Collection[Examined]) -> Hints:
    """Add what the columns agree on, unless it only confirms the formats that they were given."""
    marks, orders = [], []
    for column in columns:
        if isinstance(column, Words):
            continue
        if isinstance(column.format, Number):
            marks.append((column.decimal, column.format.decimal))
        elif isinstance(column, Figures) and isinstance(column.shown, DateTexts):
            proven = column.shown.proven_day_first()
            by_dots = proven is None and column.shown.dotted and not column.format.dotted
            orders.append((by_dots or proven, column.format.day_first))
    return replace(
        hints, decimal=_agreed(hints.decimal, marks), day_first=_agreed(hints.day_first, orders)
    )


def _agreed(
    chosen: Choice | None, proven_and_given: list[tuple[Choice | None, Choice | None]]
) -> Choice | None:
    proofs = {proven for proven, _ in proven_and_given if proven is not None}
    is_news = any(proven not in (None, given) for proven, given in proven_and_given)
    return proofs.pop() if chosen is None and len(proofs) == 1 and is_news else chosen


def _expects_comma(column: Ready, hints: Hints) -> bool:
    trained = column.format.decimal if isinstance(column.format, Number) else None
    return (hints.decimal or trained or hints.usual_decimal) == ","


def _take(
    column: Ready, name: str, hints: Hints, findings: list[Finding]
) -> tuple[np.ndarray, ColumnFormat]:
    """Keep the values. A later file probably has the marks that this one has elsewhere."""
    values, known = column.values, column.format
    if isinstance(known, Date):
        return values, Date(hints.day_first) if known.day_first is None else known
    if known.percent and known.span:
        fractions, found = known.scaled(pd.Series(values), False, name)
        values = fractions.to_numpy()
        findings += found
    decimal = known.decimal or column.decimal or hints.decimal
    return values, known if decimal == known.decimal else replace(known, decimal=decimal)


def _tidy_words(column: Words, name: str, findings: list[Finding]) -> pd.Series:
    """Return each spelling's value in a table to learn from."""
    if not isinstance(column.format, Category):
        return column.format.read(column.texts)
    words = column.texts.mask(cells.gaps_among_words(column.texts))
    if column.by_name:
        message = f"{quote(name)} holds codes, not amounts, so each number is a category."
        advice = "If they are amounts, treat the column as numbers."
        findings.append(Finding("codes", "info", (name,), message, advice))
    if column.exact:
        return words.astype("category")
    # a and A may well be two codes.
    merged, found = variants(words, np.bincount(column.codes), name, shortest=3)
    findings += found
    return words.replace(merged) if merged else words


def _known_words(column: Words, name: str, findings: list[Finding]) -> pd.Series:
    """Return each spelling's value in a table to predict."""
    words = column.format.read(column.texts)
    if isinstance(column.format, Category):
        unseen = (words.notna() & ~words.isin(column.format.known)).to_numpy()
        if unseen.any():
            message = (
                f"{quote(name)} has values that the model never saw, in "
                f"{count(int(unseen[column.codes].sum()), 'row')}: "
                f"{quote_all(words[unseen].unique(), most=3)}."
            )
            advice = "Those rows are predicted from their other columns."
            findings.append(Finding("unseen_categories", "info", (name,), message, advice))
    return words


def _convert_figures(
    column: Figures, name: str, hints: Hints, findings: list[Finding]
) -> tuple[pd.Series, Number | Date]:
    """Return the number or date of each spelling, and the format that the spellings show."""
    known, shown = column.format, column.shown
    if isinstance(known, Date):
        assert isinstance(shown, DateTexts)
        dates, date, found = known.read(shown, hints, name)
        findings += found
        return dates.reindex(column.texts.index), date

    assert isinstance(shown, NumberTexts)
    values, number, found = known.read(
        shown, replace(hints, decimal=column.decimal or hints.decimal), name
    )
    findings += found
    read = column.texts[values.index[values.notna()]]
    if len(bounds := read[read.str.contains(BOUND)]):
        message = f"In {quote(name)}, a limit such as {quote(bounds.iloc[0])} counts as its number."
        advice = "Write the exact value where you know it."
        findings.append(Finding("limits", "info", (name,), message, advice))
    return values.reindex(column.texts.index), number


def _has_strays(
    column: Figures, values: pd.Series, name: str, training: bool, findings: list[Finding]
) -> bool:
    """Name the spellings that gave no value. A column of nothing else is refused."""
    texts, what = column.texts, "numbers" if isinstance(column.format, Number) else "dates"
    if not values.hasnans:
        return False
    stray = (values.isna() & ~cells.gaps_among_numbers(texts)).to_numpy()
    if not (rows := int(stray[column.codes].sum())):
        return False
    advice = f"Correct those cells{', or treat the column as categories' if training else ''}."
    if values.isna().all() and (training or rows >= _FEWEST_TO_REFUSE):
        raise InputError(
            f"{quote(name)} should hold {what}, but holds {quote_all(texts[stray], most=3)}. "
            + advice
        )
    message = (
        f"{quote(name)} holds {what}, apart from {count(rows, 'cell')} "
        f"({quote_all(texts[stray], most=3)}), read as empty."
    )
    findings.append(Finding("stray_cells", "warning", (name,), message, advice))
    return True


def _own_spellings(texts: pd.Series, numbers: pd.Series) -> dict[str, str]:
    if len(texts) > FEW_NUMBERS:
        return {}
    firsts = dict(zip(map(cells.cell_text, numbers[::-1]), texts[::-1], strict=True))
    return {plain: text for plain, text in firsts.items() if plain not in ("", text)}
