"""Find the table among a sheet's rows: titles above it, its header, notes and totals below it."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_high

import numpy as np
import pandas as pd

from metarec.tables.cells import gaps_among_numbers
from metarec.tables.dates import look_like_dates
from metarec.tables.numbers import NumberTexts

Row = Sequence[str]

_MOST_COLUMNS_EXAMINED = 200
_SUMMARY = re.compile(
    r"(?i)(grand |sub)?(totals?|sum|summe|gesamt|totale|totaal|somme|average|mean"
    r"|итого|合计)\b.{0,20}"
)


def filled(row: Row) -> int:
    """Count the cells that hold anything."""
    return sum(1 for cell in row if cell.strip())


class Top:
    """The first rows that are not blank, with each cell marked as a figure, a word or a gap."""

    def __init__(self, rows: list[Row]) -> None:
        self._fills = [filled(row) for row in rows]
        texts = np.array(list(filter(any, zip_longest(*rows, fillvalue=""))), dtype=object).T
        if texts.shape[1] > _MOST_COLUMNS_EXAMINED:  # the ends hold the names and the label
            half = _MOST_COLUMNS_EXAMINED // 2
            texts = np.hstack([texts[:, :half], texts[:, -half:]])
        flat = pd.Series(texts.ravel(), dtype="str").str.strip()
        numbers = NumberTexts.of(flat)
        figures = numbers.fits["."] | numbers.fits[","] | look_like_dates(flat)
        self._texts = flat.to_numpy().reshape(texts.shape)
        self._values = numbers.values(".").to_numpy().reshape(texts.shape)
        self._figures = figures.to_numpy().reshape(texts.shape)
        self._words = (~figures & ~gaps_among_numbers(flat)).to_numpy().reshape(texts.shape)
        lower = slice(len(rows) // 2, None)
        self._numeric = self._figures[lower].sum(axis=0) > 4 * self._words[lower].sum(axis=0)

    def first_table_row(self) -> int:
        """Skip titles: rows that are half empty, or that a fuller row of words follows."""
        usual = median_high(self._fills[len(self._fills) // 2 :])
        first = next(i for i, fill in enumerate(self._fills) if fill > usual / 2)
        for i in range(first + 1, min(first + 12, len(self._fills) // 2)):
            fuller = self._fills[i] > max(self._fills[first:i])
            if fuller and self._fills[i] >= usual and self._is_all_names(i):
                return i
        return first

    def _is_all_names(self, i: int) -> bool:
        return not self._figures[i].any() and not self._recurs(i)[self._words[i]].any()

    def _recurs(self, i: int) -> np.ndarray:
        """Mark the cells of a row that come again below it, other than in a repeated header."""
        same = self._texts[i + 1 :] == self._texts[i]
        return np.asarray(same[~same.all(axis=1)].any(axis=0))

    def is_header(self, i: int) -> bool:
        """Tell a row of names from a first row of data."""
        if (self._words[i] & self._numeric).any() or len(self._texts) < i + 3:
            return True
        recurs = self._recurs(i)
        repetitive = np.array(
            [len(set(column)) <= len(column) / 2 for column in self._texts[i + 1 :].T]
        )
        categories = self._words[i] & repetitive
        figures = self._values[i, self._figures[i]]
        steps = np.diff(figures)
        if categories.any():
            # Numbers can be names too: 2019, 2020, ..., or a run of wavelengths, or dates.
            in_series = (steps > 0).all() or (steps < 0).all()
            like_names = np.isnan(figures).any() or (
                in_series and (len(steps) > 1 or (figures % 1 == 0).all())
            )
            return bool(like_names and (~recurs[categories]).mean() > 0.5)
        return bool(
            len(figures) == 0 or (len(steps) >= 2 and (steps == 1).all() and not recurs.all())
        )

    def is_units(self, i: int) -> bool:
        """Tell whether the row under the header has only words, such as kg, above the numbers."""
        if i >= len(self._texts) // 2 or self._figures[i].any():
            return False
        above_numbers = self._words[i, self._numeric]
        return bool(above_numbers.any() and not self._recurs(i)[self._words[i]].any())


def rows_of_notes(cells: pd.DataFrame) -> int:
    """Count the rows at the foot that are totals or remarks, not cases."""
    foot = cells.iloc[-min(10, len(cells) // 2) :] if len(cells) > 1 else cells.iloc[:0]
    body, notes = cells.iloc[-len(foot) - 200 : len(cells) - len(foot)], 0
    for row in foot.to_numpy()[::-1]:
        texts = [(j, cell.strip()) for j, cell in enumerate(row) if cell.strip()]
        j, first = texts[0]
        above = body.iloc[:, j].str.strip()
        sentence = len(texts) == 1 and (len(row) > 2 or not above.str.contains(" ").any())
        if (
            not (_SUMMARY.fullmatch(first) or (sentence and is_remark(first)))
            or (above == first).any()
        ):
            break
        notes += 1
    return notes


def is_remark(text: str) -> bool:
    """Tell whether a lone cell reads like a remark: 'Source: ...', '(120 rows)', '# end'."""
    return bool(re.search(r"[^\W\d]{2}.*[ :]|[ :].*[^\W\d]{2}|^[#*`=_~-]{3}|^[#*]", text.strip()))
