"""Numbers as people write them: decimal commas, thousands separators, currencies, per cent.

A column is read in one format throughout. Merely dropping commas would make 1.234,5 into 1.2345.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_CURRENCY = r"(?:[$€£¥₹₩₽₺]|R\$|US\$|EUR|USD|GBP|CHF|kr\.?|zł|Kč)"
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # as typed in Japan and China
_SPACES = " \u00a0\u202f\u2009"


def _pattern(decimal: str) -> str:
    point, group = re.escape(decimal), "," if decimal == "." else r"\."
    whole = (
        rf"\d+|[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:[{_SPACES}'’]\d{{3}})+)"
        r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    )
    return rf"[+-]?(?:(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity))"


_PATTERNS = {decimal: _pattern(decimal).replace(r"\d", "[0-9]") for decimal in ".,"}


@dataclass(frozen=True)
class NumberTexts:
    """A column's spellings without their ornaments, and which of them fit each decimal mark."""

    bare: pd.Series
    percent: pd.Series
    fits: dict[str, pd.Series]

    @classmethod
    def of(cls, texts: pd.Series) -> "NumberTexts":
        """Examine trimmed spellings."""
        percent = texts.str.endswith("%")
        bare = texts
        if not texts.str.fullmatch(r"-?[0-9.,]*(?:e[+-]?[0-9]+)?").all():
            bare = bare if bare.str.isascii().all() else bare.str.translate(_NARROW)
            bare = _clock_as_hours(_without_unit(_duration_as_minutes(bare)))
            for pattern, replacement in (
                ("^'", ""),  # a spreadsheet's mark for a number kept as text
                ("[−–]", "-"),
                ("∞", "inf"),
                (r"^\((.*)\)$", r"-\1"),  # accountants' negatives
                (rf"^([+-]?){_CURRENCY}[{_SPACES}]*", r"\1"),
                (rf"[{_SPACES}]*(?:{_CURRENCY}|%)$", ""),
                (r"^([0-9.,]+)-$", r"-\1"),
            ):
                bare = bare.str.replace(pattern, replacement, regex=True)
        return cls(bare, percent, {d: bare.str.fullmatch(p) for d, p in _PATTERNS.items()})

    def proven_decimal(self) -> str | None:
        """Return the decimal mark that reads more of the spellings, if one does."""
        points, commas = (int(self.fits[decimal].sum()) for decimal in ".,")
        return None if points == commas else "." if points > commas else ","

    def ambiguous_example(self) -> str | None:
        """Return a spelling such as 1,234 if nothing in the column says how to read it."""
        if self.proven_decimal():
            return None
        marked = self.bare[self.fits["."] & self.bare.str.contains("[.,]")]
        return str(marked.iloc[0]) if len(marked) else None

    def values(self, decimal: str) -> pd.Series:
        """Read the spellings that fit the decimal mark. The others are missing."""
        group = "," if decimal == "." else "."
        digits = self.bare.where(self.fits[decimal])
        digits = digits.str.replace(f"[{group}{_SPACES}'’]", "", regex=True)
        numbers = digits.str.replace(",", ".", regex=False).astype("float64[pyarrow]")
        plain = numbers.to_numpy(dtype=float, na_value=np.nan)
        return pd.Series(np.where(self.percent, plain / 100, plain), index=self.bare.index)


@dataclass(frozen=True)
class PlainNumbers:
    """A column that a program wrote, read in one call: most columns of most large files."""

    values: np.ndarray
    has_point: bool

    @classmethod
    def of(cls, column: pd.Series, few: int) -> "PlainNumbers | None":
        """Return None unless every cell is blank or a number that can be read in only one way.

        A column of ``few`` values may hold labels, so it qualifies only if its spelling is ours.
        """
        if not isinstance(column.dtype, pd.StringDtype):
            return None
        cells = pa.array(column.array)
        try:
            cells = pc.if_else(pc.equal(cells, ""), None, cells)
            values = pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None
        top = set(cells[:200].drop_null().to_pylist())
        if len(top) > few and any(re.search(r"\.(?!\d{3}$)|^-?0\.", text) for text in top):
            return cls(values, has_point=True)
        whole = pc.all(pc.match_substring_regex(cells, "^(?:0|-?[1-9][0-9]{0,14})$")).as_py()
        return cls(values, has_point=False) if whole else None


def _without_unit(texts: pd.Series) -> pd.Series:
    """Drop a unit, as in '350 km', if it is the only one. Miles beside kilometres stay words."""
    unit = re.search(
        r"[0-9]((?: [^\W\d]|\s?[°µ]|[a-z]{2})[^\s\d.,]{0,9}| ?[gms])$", texts.iloc[len(texts) // 2]
    )
    if (
        unit
        and unit[1] not in ("st", "nd", "rd", "th")
        and texts.str.endswith(unit[1]).mean() >= 0.9
    ):
        return texts.str.removesuffix(unit[1])
    return texts


def _clock_as_hours(texts: pd.Series) -> pd.Series:
    """Make 9:30 PM into 21.5, since every time of day would otherwise be a category."""
    pattern = r"(?i)^([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))? ?([ap]m)?$"
    if not re.match(pattern, texts.iloc[len(texts) // 2]):
        return texts
    hour, minute, second, half = (part for _, part in texts.str.extract(pattern).items())
    hours = hour.astype(float).where(
        half.isna(), hour.astype(float) % 12 + 12 * (half.str.lower() == "pm")
    )
    hours += minute.astype(float) / 60 + second.astype(float).fillna(0) / 3600
    return _respelled(texts, hours)


def _duration_as_minutes(texts: pd.Series) -> pd.Series:
    """Make 2h 38m into 158. In minutes, 45m is 45 with or without hours in the other rows."""
    if not texts.str.match(r"[0-9.,]+h").any():
        return texts
    pattern = r"^(?:([0-9]+(?:[.,][0-9]{1,2})?)h)? ?(?:([0-9]+)m(?:in)?)?$"
    parts = texts.str.replace(",", ".").str.extract(pattern).astype(float)
    return _respelled(texts, (parts * [60, 1]).sum(axis=1, min_count=1))


def _respelled(texts: pd.Series, values: pd.Series) -> pd.Series:
    """Write the known values without a decimal mark, which would pass for the file's own."""
    return texts.mask(values.notna(), (values * 1e6).map("{:.0f}e-6".format))


def are_codes(texts: pd.Series) -> bool:
    """Tell whether these are digits that only look like numbers: 01234, or a 17-digit key."""
    if not texts.str.fullmatch("[0-9]+").all():
        return False
    return bool(texts.str.fullmatch("0[0-9]{2,}|[0-9]{17,}").any())
