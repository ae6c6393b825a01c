"""The format of a column of numbers: its marks, its unit, its range and its missing codes."""

import math
from dataclasses import dataclass, field, replace
from operator import methodcaller
from typing import Self

import numpy as np
import pandas as pd

from metarec.portable import Step
from metarec.tables import numbers
from metarec.tables.cells import GAP_AMONG_NUMBERS, gaps_among_numbers
from metarec.tables.codes import missing_codes
from metarec.tables.column_format import ColumnFormat, Hints
from metarec.tables.findings import Finding
from metarec.tables.numbers import GROUP_MARK, NumberTexts
from metarec.tables.steps import AS_TEXT, AS_TYPED, UNCHANGED, formula, on_text, pipe, refuse, sub
from metarec.wording import quote

LARGEST_NUMBER = 1e37  # trees work in single precision
TRUTHS = pipe(sub("(?i)^(?:true|yes)$", "1"), sub("(?i)^(?:false|no)$", "0"))
_FAR = 30  # a number this many times the largest in training was misread
_FINITE = methodcaller("mask", pipe(abs, methodcaller("gt", LARGEST_NUMBER)))
_PLAIN = pipe(
    methodcaller("replace", GAP_AMONG_NUMBERS, np.nan, regex=True),
    methodcaller("astype", float),
    _FINITE,
)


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
    ornate : whether cells had anything else that pandas cannot read, such as a currency.
    strays : words among the numbers, which were read as missing.
    missing : numbers that stand for no value, or None until they have been looked for.
    span : roughly the least and the greatest value in training.
    """

    kind = "numeric"

    decimal: str | None = None
    grouped: bool = False
    percent: bool = False
    unit: str = ""
    seconds: int | None = None
    ornate: bool = False
    strays: list[str] = field(default_factory=list)
    missing: list[float] | None = None
    span: list[float] | None = None

    @property
    def _largest(self) -> float:
        return max(map(abs, self.span)) if self.span else math.inf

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
        terms = pd.DataFrame({"value": values, "signed": signed})
        fractions = terms.eval(self._as_fractions, engine="python")
        if not ((fractions != values) & values.notna() & ~terms["signed"]).any():
            return fractions, []
        message = f"In {quote(name)}, numbers without a per cent sign were read as percentages."
        advice = "If they are not, write every one with its sign."
        return fractions, [Finding("percent_signs", "info", (name,), message, advice)]

    @property
    def _as_fractions(self) -> str:
        """A workbook holds 7% as 0.07, and people type 7. Only the size tells which is meant."""
        limit = min(10 * self._largest, max(2 * self._largest, 1), LARGEST_NUMBER) or 1
        return f"value / (1 + 99 * (signed | (value.abs().mask(signed).max() >= {limit!r})))"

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

    def exported(self, name: str) -> Step:
        """Read training's own format, and refuse any other."""
        decimal = self.decimal or "."
        if decimal == "." and not (self.ornate or self.grouped or self.strays):
            return _PLAIN

        text = pipe(AS_TEXT, numbers.NARROWED)
        bare = pipe(text, numbers.without_ornaments(self.unit))
        if not self.grouped:
            bare = pipe(bare, on_text("replace", GROUP_MARK[decimal], "?"))
        written = pipe(bare, numbers.to_number(decimal))
        if self.seconds:
            time = pipe(text, numbers.TO_SECONDS, methodcaller("div", self.seconds))
            written = formula("time.round(6).fillna(number)", time=time, number=written)
        value = formula("typed.fillna(written)", typed=AS_TYPED, written=written)
        signed = pipe(text, numbers.IS_PERCENT)
        steps = [refuse_unread(name, value, self.strays)]
        if decimal == ",":
            steps.append(refuse(self._may_be_thousands(), _MISREAD.format(quote(name))))
        if self.percent:
            return pipe(*steps, formula(self._as_fractions, value=value, signed=signed), _FINITE)
        return pipe(*steps, refuse(signed, _UNREAD.format(quote(name))), value, _FINITE)

    def _may_be_thousands(self) -> Step:
        """Mark the decimals that pandas may have made of ``8.868``, which here means 8868."""
        below = 1_000 if self.grouped else min(_FAR * self._largest / 1_000, 1_000)
        return formula(
            f"(size >= 1) & (size < {below!r}) & (size.max() < 1000) & (size.round(3) == size)"
            + (" & point" if self.grouped else " & (size % 1 > 0)"),
            size=pipe(AS_TYPED, abs),
            point=pipe(methodcaller("astype", "str"), on_text("contains", r"\.")),
        )

    def made_up(self, random: np.random.Generator, rows: int) -> np.ndarray:
        """Spread numbers over the range, most of them near its low end as in most tables."""
        low, high = self.span or (0, 100)
        values = (low + (high - low) * random.random(rows) ** 2).round(6)
        texts = [f"{value:f}".replace(".", self.decimal or ".") for value in values]
        return np.where(random.random(rows) < 0.1, "", texts)


_UNREAD = "{} has a cell that is not written as in training. Correct it, or use metarec predict."
_MISREAD = (
    "In training a dot in {} stood between thousands, but pandas has read it as a decimal point. "
    "Read the file with dtype=str."
)


def refuse_unread(name: str, value: Step, strays: list[str]) -> Step:
    """Refuse a cell that gives no value, unless it is empty or was a stray in training too."""
    unread = formula(
        "value.isna() & ~(gap | stray)",
        value=value,
        gap=pipe(AS_TEXT, gaps_among_numbers),
        stray=pipe(AS_TEXT, methodcaller("isin", strays)),
    )
    return refuse(unread, _UNREAD.format(quote(name)))


def _span(values: pd.Series) -> list[float] | None:
    """Round the range outwards to two digits, so that a model file gives away no row's value."""
    known = values.to_numpy()
    known = known[np.abs(known) <= LARGEST_NUMBER]
    if not len(known):
        return None
    low, high = float(known.min()), float(known.max())
    step = 10.0 ** (math.floor(math.log10(max(-low, high, 1e-300))) - 1)
    return [float(f"{end * step:.3g}") for end in (math.floor(low / step), math.ceil(high / step))]
