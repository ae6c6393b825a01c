"""Find the table among a sheet's rows: titles above it, its header, notes and totals below it."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_high

import numpy as np

from metarec.tables.formats.marks import Marks, examined

Row = Sequence[str]


def filled(row: Row) -> int:
    """Count the cells that hold anything."""
    return sum(1 for cell in row if cell.strip())


class Top:
    """The first rows that are not blank, with each cell marked as a figure, a word or a gap."""

    def __init__(self, rows: list[Row]) -> None:
        self._fills = [filled(row) for row in rows]
        texts = np.array(list(filter(any, zip_longest(*rows, fillvalue=""))), dtype=object).T
        marks = Marks.of(texts[:, examined(texts.shape[1])])
        self._texts, self._values = marks.texts, marks.values
        self._figures, self._words = marks.figures, marks.words
        self._numeric = marks[len(rows) // 2 :].numeric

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
