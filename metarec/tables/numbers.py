"""Numbers as people write them: decimal commas, thousands separators, currencies, lengths of time.

A column is read in one format throughout. Merely dropping commas would make 1.234,5 into 1.2345.
"""

import re
from dataclasses import dataclass
from functools import cache, partial
from operator import add, itemgetter, methodcaller, mul

import pandas as pd

from metarec.portable import Step, pipe
from metarec.tables.steps import (
    IS_ASCII,
    UNCHANGED,
    combine,
    first_of,
    if_else,
    on_text,
    sub,
)

_CURRENCY = r"(?:[$€£¥₹₩₽₺]|R\$|US\$|EUR|USD|GBP|CHF|kr\.?|zł|Kč)"
_SPACES = " \u00a0\u202f\u2009"
_BELOW_OR_ABOVE = "^(?:[<>]=?|[≤≥]) ?"
_OR_MORE = r"([0-9%]) ?\+$"
BOUND = rf"{_BELOW_OR_ABOVE}|[0-9%] ?\+$"
"""A limit in place of a value: ``<0.5`` or ``45+``."""
NUMBER_START = rf"[^a-z]*(?:{_CURRENCY}[^a-z]*)?(?:[0-9０-９∞]|inf)"
GROUP_MARK = {".": ",", ",": "."}

NARROWED = if_else(
    IS_ASCII,
    UNCHANGED,
    on_text("translate", {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}),
)
"""Make the wide digits and marks of Japanese and Chinese keyboards into the usual ones."""


def _pattern(decimal: str) -> str:
    point, group = re.escape(decimal), re.escape(GROUP_MARK[decimal])
    whole = (
        rf"\d+|[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:[{_SPACES}'’]\d{{3}})+)"
        r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    )
    if decimal == ",":
        whole = whole.rpartition("|")[0]
    return rf"[+-]?(?:(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity))"


_FITS = {d: on_text("fullmatch", _pattern(d).replace(r"\d", "[0-9]")) for d in ".,"}


def without_ornaments(unit: str) -> Step:
    """Leave only a number's sign, digits and marks."""
    return pipe(
        *(on_text("removesuffix", ending) for ending in _endings(unit)),
        sub(f"^'|{_BELOW_OR_ABOVE}", ""),  # an apostrophe keeps a spreadsheet's number as text
        sub(_OR_MORE, r"\1"),
        sub("[−–]", "-"),
        sub("∞", "inf"),
        sub(r"^\((.*)\)$", r"-\1"),  # accountants' negatives
        sub(rf"^([+-]?){_CURRENCY}[{_SPACES}]*", r"\1"),
        sub(rf"[{_SPACES}]*(?:{_CURRENCY}|%)$", ""),
        sub(r"^([0-9.,]+)-$", r"-\1"),
    )


@cache
def to_number(decimal: str) -> Step:
    """Read the bare spellings that fit the decimal mark. The others are missing."""
    return pipe(
        methodcaller("where", _FITS[decimal]),
        sub(f"[{GROUP_MARK[decimal]}{_SPACES}'’]", ""),
        on_text("replace", ",", "."),
        methodcaller("astype", "float64[pyarrow]"),
        methodcaller("astype", float),
    )


IS_PERCENT = on_text("contains", r"%[)+]?$")

_CLOCK = (
    r"(?i)^(?:(-?[0-9]+) days?,? \+?)?(-?)([0-9]+):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?"
    r" ?([ap]m)?$"
)
_SPAN_UNITS = {
    "d(?:ays?)?": 86_400,
    "h(?:(?:ou)?rs?)?": 3_600,
    "m(?:in(?:ute)?s?)?": 60,
    "s(?:ec(?:ond)?s?)?": 1,
}
_SPAN = "(?i)^{}$".format(
    "".join(rf"(?:([0-9]+(?:[.,][0-9]{{1,2}})?) ?{unit}\.?,? ?)?" for unit in _SPAN_UNITS)
)
_CLOCK_SECONDS = pipe(
    sub(r"(?i)^12((?::[0-9.]+)+ ?[ap]m)$", r"0\1"),
    on_text("lower"),
    on_text("extract", _CLOCK),
    methodcaller("set_axis", ["days", "sign", "hour", "minute", "second", "half"], axis="columns"),
    methodcaller("replace", {"sign": {"-": "-1", "": "1"}, "half": {"am": "0", "pm": "12"}}),
    methodcaller("fillna", dict.fromkeys(["days", "second", "half"], "0")),
    methodcaller("astype", float),
    combine(
        add,
        pipe(itemgetter("days"), partial(mul, 86_400)),
        combine(
            mul,
            itemgetter("sign"),
            pipe(
                itemgetter(["half", "hour", "minute", "second"]),
                methodcaller("dot", [3_600, 3_600, 60, 1]),
            ),
        ),
    ),
)
_SPAN_SECONDS = pipe(
    sub("([0-9]),([0-9])", r"\1.\2"),
    sub("(?i)^([0-9]+ ?h ?[0-5][0-9])$", r"\1m"),
    on_text("extract", _SPAN),
    methodcaller("astype", float),
    methodcaller("mul", list(_SPAN_UNITS.values())),
    methodcaller("sum", axis=1, min_count=1),
)


def to_time(seconds: int) -> Step:
    """Read ``9:30 PM``, ``36:15:00`` and ``2 h 38 min``, in units of so many seconds."""
    in_seconds = first_of(_CLOCK_SECONDS, _SPAN_SECONDS)
    return pipe(in_seconds, methodcaller("div", seconds), methodcaller("round", 6))


@dataclass(frozen=True)
class NumberTexts:
    """A column's spellings without their ornaments, and which of them fit each decimal mark.

    ``seconds`` is the length of the column's unit, if it holds times: a clock is read in hours,
    and ``2h 38m`` in minutes. ``times`` are the values of such cells.
    """

    bare: pd.Series
    percent: pd.Series
    fits: dict[str, pd.Series]
    unit: str
    seconds: int | None
    times: pd.Series | None

    @classmethod
    def of(
        cls, texts: pd.Series, unit: str | None = None, seconds: int | None = None
    ) -> "NumberTexts":
        """Examine trimmed spellings, whose unit may be known already (``""`` for none)."""
        bare, times = texts, None
        if not texts.str.fullmatch(r"-?[0-9.,]*(?:e[+-]?[0-9]+)?").all():
            texts = NARROWED(texts)
            if not seconds and unit is None:
                unit = _only_unit(texts)
                seconds = None if unit else _time_unit(texts)
            if seconds:
                times = to_time(seconds)(texts)
            bare = without_ornaments(unit or "")(texts)
        is_time = False if times is None else times.notna()
        fits = {decimal: fit(bare) | is_time for decimal, fit in _FITS.items()}
        return cls(bare, IS_PERCENT(texts), fits, unit or "", seconds, times)

    def proven_decimal(self) -> str | None:
        """Return the decimal mark that reads more of the spellings, if one does."""
        points, commas = (int(self.fits[decimal].sum()) for decimal in ".,")
        return None if points == commas else "." if points > commas else ","

    def with_mark(self, mark: str) -> pd.Series:
        """Return the numbers that have this mark, and can be read with either meaning of it."""
        either = _FITS["."](self.bare) & _FITS[","](self.bare)
        return self.bare[either & self.bare.str.contains(mark, regex=False)]

    def values(self, decimal: str) -> pd.Series:
        """Read the spellings that fit the decimal mark, whatever their per cent signs."""
        numbers = to_number(decimal)(self.bare)
        return numbers if self.times is None else self.times.fillna(numbers)


def _only_unit(texts: pd.Series) -> str:
    """Return a unit, as in '350 km', if it is the only one. Miles beside kilometres stay words."""
    found = re.search(
        r"[0-9]((?: [^\W\d]|\s?[°µ]|[a-z]{2})[^\s\d.,]{0,9}| ?[gms])$", texts.iloc[len(texts) // 2]
    )
    if not found or found[1] in ("st", "nd", "rd", "th") or _time_unit(texts, mixed=True):
        return ""
    return found[1] if texts.str.endswith(_endings(found[1])).mean() >= 0.9 else ""


def _endings(unit: str) -> tuple[str, ...]:
    """Give a word in the plural and the singular: 3 days, but 1 day."""
    stem = unit.removesuffix("s")
    return (f"{stem}s", stem) if len(stem.strip()) > 1 else (unit,) if unit else ()


def _time_unit(texts: pd.Series, *, mixed: bool = False) -> int | None:
    """Tell a clock, and lengths of time: those in hours, or those that are ``mixed`` of units."""
    if re.match(_CLOCK, texts.iloc[len(texts) // 2]):
        return 3_600
    start = r"(?i)[0-9.,]+ ?[dhms][a-z.,]* ?[0-9]" if mixed else r"(?i)[0-9.,]+ ?(?:h|min|m [0-9])"
    candidates = texts[texts.str.match(start)]
    return 60 if candidates.str.match(_SPAN).any() else None


def are_codes(texts: pd.Series) -> bool:
    """Tell whether these are digits that only look like numbers: 01234, or a 17-digit key."""
    if not texts.str.fullmatch("[0-9]+").all():
        return False
    return bool(texts.str.fullmatch("0[0-9]{2,}|9[0-9]{15}|[0-9]{17,}").any())
