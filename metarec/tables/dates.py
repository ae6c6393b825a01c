"""Dates in their usual spellings, and the parts of a date that a classifier can use."""

from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter, methodcaller
from typing import Self

import numpy as np
import pandas as pd

from metarec.portable import Step, pipe
from metarec.tables.column_format import ColumnFormat, Hints
from metarec.tables.findings import Finding
from metarec.tables.number_format import refuse_unread
from metarec.tables.steps import (
    ALL,
    AS_FLOAT,
    AS_TEXT,
    UNCHANGED,
    first_of,
    if_else,
    on_text,
    refuse,
    sub,
)
from metarec.wording import quote

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[ap]m)?"
_OFFSET = "[+-][0-9]{1,2}(?::?[0-9]{2})?"
_PLACE = "[a-z]+(?:/[a-z_+0-9-]+)+"
# Z, +01:00, GMT+1, CEST, Europe/Paris and their like. AM and PM are no zones.
_ZONE = (
    rf"(?: ?(?:z|(?:utc|gmt)?{_OFFSET}|utc|gmt))?(?: (?:[a-z]{{1,4}}t|utc|msk|{_PLACE}))?"
    rf"(?:\[(?:{_PLACE}|utc)\]| \([a-z ]+\))?"
)
_TIME = rf"(?:(?:t|,? +(?:at )?){_CLOCK}{_ZONE})?"
_DAY_AND_MONTH = r"^([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{4}|[0-9]{2})\b"
_DOTTED = r"^([0-9]{1,2})\. ?([0-9]{1,2})\. ?([0-9]{4}|[0-9]{2})\b"
_DATE = "|".join(
    [
        "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
        "(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])",
        rf"[0-9]{{1,2}}[-/.] ?[0-9]{{1,2}}[-/.] ?{_YEAR}",
        rf"{_DAY}\.?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY},?[-/ ]{_YEAR}",
        rf"{_MONTH}[- ][0-9]{{4}}",
    ]
)
_WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_YEAR_LAST = rf"{_MONTH} +{_DAY} {_CLOCK}{_ZONE} [0-9]{{4}}"  # as Unix and Java write it
DATE_START = f"{_WEEKDAY}(?:{_MONTH}[-/ ]+)?[0-9]"
_OVER_12 = "(?:1[3-9]|[2-9][0-9])"

look_like_dates = on_text("fullmatch", f"(?i){_WEEKDAY}(?:(?:{_DATE}){_TIME}|{_YEAR_LAST})")
"""Mark the spellings that have the shape of a date."""

_ARE_ISO = pipe(
    on_text("fullmatch", "[0-9]{4}-[01][0-9]-[0-3][0-9](?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2})?)?|"),
    ALL,
)
_IN_MICROSECONDS = pipe(attrgetter("dt"), methodcaller("as_unit", "us"))
_FROM_ISO = pipe(partial(pd.to_datetime, format="ISO8601", errors="coerce"), _IN_MICROSECONDS)
_FROM_WORDS = pipe(partial(pd.to_datetime, format="mixed", errors="coerce"), _IN_MICROSECONDS)
_FROM_DAY_NUMBERS = pipe(  # as a spreadsheet counts them, from 1927 to 2119
    methodcaller("where", on_text("fullmatch", "[1-7][0-9]{4}(?:[.,][0-9]+)?")),
    on_text("replace", ",", "."),
    methodcaller("astype", float),
    methodcaller("mul", 86_400),
    round,
    partial(pd.to_datetime, unit="s", origin="1899-12-30"),
    _IN_MICROSECONDS,
)
DAY_COUNT = "days since 1970"
_PARTS: dict[str, Step] = {
    DAY_COUNT: pipe(
        methodcaller("sub", pd.Timestamp("1970-01-01")), methodcaller("div", pd.Timedelta(days=1))
    ),
    "month": attrgetter("dt.month"),
    "day of month": attrgetter("dt.day"),
    "weekday": attrgetter("dt.day_of_week"),
    "hour": attrgetter("dt.hour"),
}


@dataclass(frozen=True)
class DateTexts:
    """A column's spellings, and those among them in which either number could be the day."""

    texts: pd.Series
    either_way: pd.Series

    @classmethod
    def of(cls, texts: pd.Series) -> "DateTexts":
        """Examine trimmed spellings."""
        return cls(texts, texts[texts.str.match(_DAY_AND_MONTH)])

    @property
    def dotted(self) -> bool:
        """Whether dots part day and month, as they do only where the day comes first."""
        return bool(len(self.either_way) and self.either_way.str.match(_DOTTED).all())

    def proven_day_first(self) -> bool | None:
        """Tell whether the day comes first, if a number above 12 shows it."""
        if self.either_way.empty:
            return None
        first, second = (int(_proves(order)(self.either_way).sum()) for order in (True, False))
        return None if first == second else first > second


def _proves(day_first: bool) -> Step:
    pair = (_OVER_12, "[0-9]{1,2}") if day_first else ("[0-9]{1,2}", _OVER_12)
    return on_text("match", "{}[-/.] ?{}[-/.]".format(*pair))


@dataclass(frozen=True)
class Date(ColumnFormat):
    """How a column's dates are written.

    Attributes
    ----------
    day_first : the order of day and month, once it is known.
    dotted : whether that order was seen with dots. If not, dots mean that the day comes first.
    has_strays : whether there were words among the dates, which were read as missing.
    span : the first and the last year in training.
    """

    kind = "date"

    day_first: bool | None = None
    dotted: bool = False
    has_strays: bool = False
    span: list[int] | None = None

    def read(
        self, shown: DateTexts, hints: Hints, name: str
    ) -> tuple[pd.Series, Self, list[Finding]]:
        """Return each spelling's date, the format that the spellings show, and any guess."""
        proven, findings = shown.proven_day_first(), []
        order = next((o for o in (proven, hints.day_first, self.day_first) if o is not None), None)
        seen = replace(
            self, day_first=order, dotted=self.dotted if proven is None else shown.dotted
        )
        if order is None and len(shown.either_way):
            seen = replace(seen, day_first=True)
            pairs = shown.either_way.str.extract(_DAY_AND_MONTH).astype(int)
            if not shown.dotted and len(doubtful := shown.either_way[pairs[0] != pairs[1]]):
                message = (
                    f"The dates in {quote(name)}, such as {quote(doubtful.iloc[0])}, could have "
                    "the day or the month first. They were read with the day first."
                )
                advice = "If that is wrong, set the order of day and month."
                findings.append(Finding("ambiguous_dates", "warning", (name,), message, advice))
        return seen._to_dates()(shown.texts), seen, findings

    def _to_dates(self) -> Step:
        day_first, month_first = r"<\3>-\2-\1", r"<\3>-\1-\2"
        year_first = pipe(
            sub("^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3"),
            methodcaller("where", look_like_dates),
            UNCHANGED if self.dotted else sub(f"{_DOTTED},?", day_first),
            sub(f"{_DAY_AND_MONTH},?", month_first if self.day_first is False else day_first),
            sub("^<(69|[7-9][0-9])>", r"19\1"),
            sub("^<([0-9]{2})>", r"20\1"),
            sub("^<([0-9]{4})>", r"\1"),
            # The clock on the wall says more about a row than the time in Greenwich.
            sub(f"(?i)({_CLOCK}){_ZONE}( [0-9]{{4}}|)$", r"\1\2"),
            sub(r"(\.[0-9]{6})[0-9]+", r"\1"),
        )
        in_words = pipe(methodcaller("where", pipe(_FROM_ISO, pd.isna)), _FROM_WORDS)
        any_spelling = first_of(pipe(year_first, first_of(_FROM_ISO, in_words)), _FROM_DAY_NUMBERS)
        return if_else(_ARE_ISO, _FROM_ISO, any_spelling)

    def fitted(self, values: pd.Series) -> tuple[Self, list[Finding]]:
        """Add the range of years."""
        years = [values.min().year, values.max().year] if values.count() else None
        return replace(self, span=years), []

    def parts(self, name: str) -> dict[str, Step]:
        """A running count of days, and the places in the year, the month, the week and the day."""
        return {f"{name} ({part})": pipe(step, AS_FLOAT) for part, step in _PARTS.items()}

    def exported(self) -> Step:
        """Read training's order of day and month, and refuse a date that proves the other."""
        value, other_order = self._to_dates(), _proves(self.day_first is False)
        why = "“{}” has the day and the month the other way round from training."
        check = UNCHANGED if self.has_strays else refuse_unread(value)
        return pipe(AS_TEXT, refuse(other_order, why), check, value)

    def made_up(self, random: np.random.Generator, rows: int) -> np.ndarray:
        """Spread times over training's years."""
        first, last = self.span or (2000, 2030)
        hours = random.integers((last - first + 1) * 365 * 24, size=rows)
        return (np.datetime64(f"{first:04}-01-01T00:00") + 60 * hours).astype(str)
