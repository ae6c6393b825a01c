"""Dates in their usual spellings, and the parts of a date that a classifier can use."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter, methodcaller

import pandas as pd

Step = Callable[[pd.Series], pd.Series]

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[ap]m)?"
_TIME = rf"(?:(?:t|,? +){_CLOCK}(?: ?(?:z|utc|gmt|[+-][0-9]{{2}}(?::?[0-9]{{2}})?))?)?"
_DAY_AND_MONTH = r"^([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{4}|[0-9]{2})\b"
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


def look_like_dates(texts: pd.Series) -> pd.Series:
    """Mark the spellings that have the shape of a date."""
    return texts.str.fullmatch(f"(?i){_WEEKDAY}(?:{_DATE}){_TIME}")


@dataclass(frozen=True)
class DateTexts:
    """A column's spellings, with the two numbers of those in which either could be the day."""

    texts: pd.Series
    leading: pd.DataFrame

    @classmethod
    def of(cls, texts: pd.Series) -> "DateTexts":
        """Examine trimmed spellings."""
        either_way = texts[texts.str.contains(_DAY_AND_MONTH.replace("(", "(?:"))]
        return cls(texts, either_way.str.extract(_DAY_AND_MONTH).astype(int))

    def proven_day_first(self) -> bool | None:
        """Tell whether the day comes first, if a number above 12 or the dots show it."""
        first, second = (int((self.leading[part] > 12).sum()) for part in (0, 1))
        if first != second:
            return first > second
        dotted = self.texts[self.leading.index].str.match(r"[0-9]+\.")
        return True if len(dotted) and dotted.all() else None

    def ambiguous_example(self) -> str | None:
        """Return a spelling such as 01/02/2024 if nothing in the column says how to read it."""
        differing = self.leading.index[self.leading[0] != self.leading[1]]
        if self.proven_day_first() is not None or differing.empty:
            return None
        return str(self.texts[differing[0]])

    def values(self, day_first: bool) -> pd.Series:
        """Read the spellings as dates. The others are missing."""
        texts = self.texts.where(look_like_dates(self.texts))
        year = self.leading[2]
        year = year.where(year > 99, year + 1900 + 100 * (year < 69))
        day, month = (0, 1) if day_first else (1, 0)
        if len(year):
            clock = texts[year.index].str.replace(_DAY_AND_MONTH + ",?", "", regex=True)
            parts = [self.leading[part].astype("str").str.zfill(2) for part in (month, day)]
            texts[year.index] = year.astype("str") + "-" + parts[0] + "-" + parts[1] + clock
        # The clock on the wall says more about a row than the time in Greenwich.
        texts = texts.str.replace(
            r"(?i)(:[0-9.,]+(?: ?[ap]m)?) ?(?:z|utc|gmt|[+-][0-9:]+)$", r"\1", regex=True
        )
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce").dt.as_unit("us")
        rest = dates.isna() & texts.notna()
        if rest.any():
            spelled_out = pd.to_datetime(texts[rest], format="mixed", errors="coerce")
            dates[rest] = spelled_out.dt.as_unit("us")
        return dates


def date_parts(name: str) -> dict[str, tuple[Step, ...]]:
    """Name the numbers that a column of dates becomes, and give the steps that make each.

    The steps are the standard library's objects, so a saved model can take them without metarec.
    """
    as_days = (
        methodcaller("sub", pd.Timestamp("1970-01-01")),
        methodcaller("div", pd.Timedelta(days=1)),
    )
    fields = {"month": "month", "day of month": "day", "weekday": "day_of_week", "hour": "hour"}
    parts: dict[str, tuple[Step, ...]] = {
        "days since 1970": as_days,
        **{part: (attrgetter(f"dt.{field}"),) for part, field in fields.items()},
    }
    return {f"{name} ({part})": steps for part, steps in parts.items()}
