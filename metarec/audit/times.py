"""The column that puts the rows in order of time.

Content alone cannot tell the day of a sale from the day of a birth, nor a year from a count, so
here a column's name is evidence too.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types

from metarec.errors import InputError
from metarec.tables.dataset import Dataset
from metarec.tables.names import find_column
from metarec.wording import quote

_FEWEST_TIMES = 4
_MOSTLY = 0.9
_LONGEST_YEARS = 25  # dates in no order that span more are likelier to be of births or buildings
_CALENDAR = (
    ("year|yr|season|jahr|année|annee|año|ano|anno|jaar", 1800, 2200),
    ("month|mo|mnth|mon|monat|mois|mes|mese|maand", 1, 12),
    ("day|dayofmonth|tag|jour|día|dia|giorno|dag", 1, 31),
)
_OF_A_THING = re.compile(r"birth|naiss|nacim|geburt|expir|\b(born|dob|built|model|founded|prod)\b")
_OF_TIME = re.compile(r"date|time|datum|\b(ts|day|created)\b")
# Dates that a file holds as numbers: 20240131, and seconds or milliseconds since 1970.
_STAMPS = ((19_000_101, 21_001_231), (5e8, 2.5e9), (5e11, 2.5e12))


@dataclass(frozen=True)
class Clock:
    """A column that may order the rows, and whether it ``surely`` tells when each one arose.

    ``parts`` names the column and, for a year, its month and day.
    """

    column: str
    parts: list[str]
    surely: bool


def time_order(dataset: Dataset, name: str) -> np.ndarray:
    """Return a number that grows with each row's time, or NaN where it has none.

    A column of years or months brings its fellows: by “year” means by year, month and day.
    """
    name = find_column(name, dataset.source)
    column = dataset.source[name]
    if types.is_datetime64_any_dtype(column):
        return np.asarray((column - column.min()).dt.total_seconds(), dtype=float)
    if not types.is_numeric_dtype(column):
        raise InputError(
            f"{quote(name)} holds neither dates nor numbers, so it cannot put rows in order."
        )
    order = column.to_numpy(dtype=float)
    parts = _calendar(dataset.source, name)
    for step, finer in enumerate(parts[1:], start=1):
        order = order + dataset.source[finer].fillna(0).to_numpy(dtype=float) / 32**step
    return np.asarray(order)


def find_clock(dataset: Dataset) -> Clock | None:
    """Return the likeliest column of times: a date, or else a year or a month within one year."""
    source = dataset.source
    names = list(map(str, source.select_dtypes(["datetime", "datetimetz"])))
    for name in map(str, source):
        if _is_part(source, name, 0):
            year, *finer = _calendar(source, name)
            names += [year] if source[year].nunique() > 1 else finer[:1]
        elif _is_stamp(source, name):
            names.append(name)
    ranked = []
    for name in names:
        column, order = source[name], time_order(dataset, name)
        order = order[~np.isnan(order)]
        if len(order) < _MOSTLY * len(column) or len(pd.unique(order)) < _FEWEST_TIMES:
            continue
        if _OF_A_THING.search(" ".join(_words(name))):
            continue
        parts, dated = _calendar(source, name), types.is_datetime64_any_dtype(column)
        steps = np.sign(np.diff(order))
        in_order = abs(steps.sum()) >= 0.8 * np.abs(steps).sum()
        if dated:
            first, last = column.quantile([0.05, 0.95])
            surely = in_order or last.year - first.year <= _LONGEST_YEARS
        else:
            surely = (
                len(parts) > 1 or _is_stamp(source, name) or (in_order and len(_words(name)) == 1)
            )
        ranked.append(((surely, in_order, dated, len(order)), Clock(name, parts, bool(surely))))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _is_stamp(source: pd.DataFrame, name: str) -> bool:
    if not (_OF_TIME.search(" ".join(_words(name))) and types.is_numeric_dtype(source[name])):
        return False
    return any(low <= source[name].min() and source[name].max() <= high for low, high in _STAMPS)


def _is_part(source: pd.DataFrame, name: str, level: int) -> bool:
    """Tell whether a column holds years (level 0), months (1) or days of the month (2)."""
    pattern, low, high = _CALENDAR[level]
    if not any(re.fullmatch(pattern, word) for word in _words(name)):
        return False
    column = source[name].dropna()
    return types.is_numeric_dtype(column) and bool(column.between(low, high).all())


def _calendar(source: pd.DataFrame, name: str) -> list[str]:
    """Return a column, and the finer parts of its date: those named like it but for the unit."""
    units = "|".join(pattern for pattern, _, _ in _CALENDAR) + "|of"

    def stem(other: str) -> list[str]:
        return [word for word in _words(other) if not re.fullmatch(units, word)]

    parts = [name]
    for level in (1, 2):
        if _is_part(source, parts[-1], level - 1):
            finer = (c for c in map(str, source) if c not in parts and _is_part(source, c, level))
            parts += [c for c in finer if stem(c) == stem(name)][:1]
    return parts
