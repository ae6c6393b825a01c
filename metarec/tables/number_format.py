"""The format of a column of numbers: its marks, its unit, its range and its missing codes."""

import json
import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from operator import add, and_, eq, gt, itemgetter, le, lt, methodcaller, mul, ne, truediv
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from metarec.portable import Step, pipe, side_by_side
from metarec.tables import numbers
from metarec.tables.cells import gaps_among_numbers
from metarec.tables.codes import missing_codes
from metarec.tables.column_format import ColumnFormat, Hints
from metarec.tables.findings import Finding
from metarec.tables.numbers import GROUP_MARK, NumberTexts
from metarec.tables.steps import (
    ANY,
    AS_FLOAT,
    AS_TEXT,
    UNCHANGED,
    but_not,
    by_dtype,
    combine,
    first_of,
    if_else,
    on_text,
    refuse,
    sub,
)
from metarec.wording import quote

LARGEST_NUMBER = 1e37  # trees work in single precision
_TRUTHS = pipe(sub("(?i)^(?:true|yes)$", "1"), sub("(?i)^(?:false|no)$", "0"))
_FAR = 30  # a number this many times the largest in training was misread
_BEYOND = pipe(abs, partial(lt, LARGEST_NUMBER))
_FINITE = if_else(pipe(np.asarray, _BEYOND, ANY), methodcaller("mask", _BEYOND), UNCHANGED)


@dataclass(frozen=True)
class Number(ColumnFormat):
    """How a column's numbers are written.

    Attributes
    ----------
    decimal : the decimal mark, once it is known.
    grouped : whether the other mark was seen, between thousands.
    percent : whether numbers had a per cent sign. They are held as fractions.
    unit : what follows the numbers, such as ``" km"``.
    seconds : the length of the unit, if the column holds times.
    has_strays : whether there were words among the numbers, which were read as missing.
    missing : numbers that stand for no value, or None until they have been looked for.
    span : roughly the least and the greatest value in training.
    """

    kind = "numeric"

    decimal: str | None = None
    grouped: bool = False
    percent: bool = False
    unit: str = ""
    seconds: int | None = None
    has_strays: bool = False
    missing: list[float] | None = None
    span: list[float] | None = None

    @property
    def _largest(self) -> float:
        return max(map(abs, self.span)) if self.span else math.inf

    @property
    def truths(self) -> Step:
        """The step that spells TRUE as 1, if the column ran from 0 to 1."""
        return _TRUTHS if self.span == [0, 1] else UNCHANGED

    def read(
        self, shown: NumberTexts, hints: Hints, name: str
    ) -> tuple[pd.Series, Self, list[Finding]]:
        """Return each spelling's value, the format that the spellings show, and any guess."""
        decimal, findings = self._decimal(shown, hints, name)
        values = shown.values(decimal)
        if values.isna().any():  # as when several people have typed into one sheet
            values = values.fillna(shown.values(GROUP_MARK[decimal]))
        seen = replace(
            self,
            decimal=decimal,
            grouped=bool(
                (
                    shown.fits[decimal] & shown.bare.str.contains(GROUP_MARK[decimal], regex=False)
                ).any()
            ),
            percent=bool(shown.percent.any()),
            unit=shown.unit,
            seconds=shown.seconds,
        )
        if seen.percent and self.span is None:
            judge = replace(seen, span=_span(values[shown.percent] / 100))
        else:
            judge = self
        values, about_signs = judge.scaled(values, shown.percent, name)
        return values, seen, findings + about_signs

    def _decimal(self, shown: NumberTexts, hints: Hints, name: str) -> tuple[str, list[Finding]]:
        if proven := shown.proven_decimal() or hints.decimal:
            return proven, []
        if self.decimal:
            other = GROUP_MARK[self.decimal]
            if self.grouped or (marked := shown.with_mark(other)).empty:
                return self.decimal, []
            too_large = numbers.to_number(self.decimal)(marked).abs().max() > _FAR * self._largest
            return other if too_large else self.decimal, []
        mark = hints.usual_decimal
        doubtful = [*shown.with_mark(",").head(1), *shown.with_mark(".").head(int(mark == ","))]
        if not doubtful:
            return mark, []
        role = "a decimal mark" if mark in doubtful[0] else "a thousands separator"
        message = f"In {quote(name)}, the mark in {quote(doubtful[0])} was read as {role}."
        advice = "If that is wrong, set the decimal mark."
        return mark, [Finding("ambiguous_numbers", "warning", (name,), message, advice)]

    def scaled(
        self, values: pd.Series, signed: pd.Series | bool, name: str
    ) -> tuple[pd.Series, list[Finding]]:
        """Put numbers on training's scale, whether or not they have their per cent signs."""
        if not self.percent:
            were_percentages = 2 < self._largest < math.inf
            divided = signed is not False and not were_percentages
            return values.mask(signed, values / 100) if divided else values, []
        signed = pd.Series(signed, values.index)
        fractions = self._as_fractions()((values, signed))
        if not ((fractions != values) & values.notna() & ~signed).any():
            return fractions, []
        message = f"In {quote(name)}, numbers without a per cent sign were read as percentages."
        advice = "If they are not, write every one with its sign."
        return fractions, [Finding("percent_signs", "info", (name,), message, advice)]

    def _as_fractions(self) -> Step:
        """Return the step from numbers and the marks of their per cent signs to fractions.

        A workbook holds 7% as 0.07, and people type 7. Only the size tells which is meant.
        """
        limit = min(10 * self._largest, max(2 * self._largest, 1)) or 1
        largest_unsigned = pipe(partial(reduce, pd.Series.mask), abs, methodcaller("max"))
        hundreds = pipe(itemgetter(1), partial(mul, 99), partial(add, 1))
        return if_else(
            pipe(largest_unsigned, partial(le, limit)),
            pipe(itemgetter(0), methodcaller("div", 100)),
            combine(truediv, itemgetter(0), hundreds),
        )

    def fitted(self, values: pd.Series) -> tuple[Self, list[Finding]]:
        """Add the missing codes and the range."""
        span, missing, findings = _span(values), self.missing, list[Finding]()
        if missing is None:
            missing, findings = missing_codes(values)
        if missing:
            span = _span(values[~values.isin(missing)])
        return replace(self, decimal=self.decimal or ".", missing=missing, span=span), findings

    def parts(self, name: str) -> dict[str, Step]:
        """The numbers themselves, but for the missing codes."""
        coded = methodcaller("isin", self.missing)
        return {name: methodcaller("mask", coded) if self.missing else UNCHANGED}

    def exported(self) -> Step:
        """Read training's own format, and refuse any other."""
        span_matters = self.percent or self.decimal == "," or self.span == [0, 1]
        alike = replace(self, missing=None, span=self.span if span_matters else None)
        return _shared_export(json.dumps(vars(alike)))

    def _export(self) -> Step:
        typed = pipe(AS_FLOAT, _FINITE)
        if self.percent:
            unsigned = pipe(pd.isna, partial(and_, False))
            typed = pipe(side_by_side([typed, unsigned], tuple), self._as_fractions())
        if self.decimal == ",":
            typed = pipe(
                if_else(is_float_dtype, refuse(self._may_be_thousands(), _MISREAD), UNCHANGED),
                typed,
            )
        return by_dtype(typed, pipe(AS_TEXT, numbers.NARROWED, self._from_text(), _FINITE))

    def _from_text(self) -> Step:
        decimal = self.decimal or "."
        other = GROUP_MARK[decimal]
        bare = pipe(self.truths, numbers.without_ornaments(self.unit))
        ungrouped = UNCHANGED if self.grouped else on_text("replace", other, "?")
        value = pipe(bare, ungrouped, numbers.to_number(decimal))
        if self.seconds:
            value = first_of(numbers.to_time(self.seconds), value)
        otherwise = pipe(bare, first_of(*map(numbers.to_number, ".,")), pd.notna)
        check = refuse_unread(value, otherwise if self.has_strays else None)
        if self.percent:
            return pipe(
                check, side_by_side([value, numbers.IS_PERCENT], tuple), self._as_fractions()
            )
        return pipe(check, refuse(numbers.IS_PERCENT, _UNREAD), value)

    def _may_be_thousands(self) -> Step:
        """Mark the decimals that pandas may have made of ``8.868``, which here means 8868."""
        below = 1_000 if self.grouped else min(_FAR * self._largest / 1_000, 1_000)
        signs: list[Step] = [
            methodcaller("between", 1, below),
            pipe(methodcaller("max"), partial(gt, 1_000)),
            combine(eq, methodcaller("round", 3), UNCHANGED),
        ]
        if not self.grouped:
            signs.append(combine(ne, round, UNCHANGED))
        return pipe(abs, combine(and_, *signs))

    def made_up(self, random: np.random.Generator, rows: int) -> np.ndarray:
        """Spread numbers over the range, most of them near its low end as in most tables."""
        low, high = self.span or (0, 100)
        values = (low + (high - low) * random.random(rows) ** 2).round(6)
        texts = [f"{value:f}".replace(".", self.decimal or ".") for value in values]
        return np.where(random.random(rows) < 0.1, "", texts)


_UNREAD = "“{}” is not written as in training. Correct it, or use metarec predict."
_MISREAD = (
    "pandas has read {} as a decimal, but in training a dot stood between thousands. "
    "Read the file with dtype=str."
)


@lru_cache(maxsize=256)
def _shared_export(fields: str) -> Step:
    """Give columns that are written alike one step, which keeps a wide table's model small."""
    return Number(**json.loads(fields))._export()


def refuse_unread(value: Step, only: Step | None = None) -> Step:
    """Refuse the spellings that give no value and are not empty, or ``only`` some of them."""
    unread = but_not(pipe(value, pd.isna), gaps_among_numbers)
    return refuse(combine(and_, unread, only) if only else unread, _UNREAD)


def _span(values: pd.Series) -> list[float] | None:
    """Round the range outwards to two digits, so that a model file gives away no row's value."""
    known = values.to_numpy()
    known = known[np.abs(known) <= LARGEST_NUMBER]
    if not len(known):
        return None
    low, high = float(known.min()), float(known.max())
    step = 10.0 ** (math.floor(math.log10(max(-low, high, 1e-300))) - 1)
    return [float(f"{end * step:.3g}") for end in (math.floor(low / step), math.ceil(high / step))]
