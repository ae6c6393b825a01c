"""Tell the totals, notes and keys under a table from its last cases."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from metarec.tables.formats.marks import Marks, examined, numbers_in

MOST_ROWS = 60
_ROWS_TO_GO_BY = 100
_SUMMARY = re.compile(
    r"(?i)((grand |sub)?(totals?|sum|summe|gesamt|totale|totaal|somme|suma|razem|celkem|toplam"
    r"|average|avg|mean|mittelwert|moyenne|promedio|gemiddelde|median|std|st\.? ?dev|minimum"
    r"|standard dev\w*|maximum|count|итого|合计)\b.{0,20}|(sd|sem?|min|max|n|%?cv|%?rsd)\W{0,3})"
)
_NOTE = re.compile(
    r"(?i)(notes?|key|legend|sources?|codes?|n\.?b\.?|quelle|remarks?) ?(:|$)|[#*†]+ "
)


def rows_in_foot(cells: pd.DataFrame, after_blank: Collection[int]) -> int:
    """Count the last rows that are not cases. ``after_blank`` are the rows below a blank one."""
    most = min(MOST_ROWS, len(cells) // 2)
    if not most:
        return 0
    cells = cells.iloc[:, examined(cells.shape[1])]
    marks = Marks.of(cells.iloc[-most - _ROWS_TO_GO_BY :].to_numpy())
    body, offset = _Body(marks[:-most]), len(cells) - len(marks)

    end = len(marks)
    for start in range(len(marks) - most, len(marks)):
        announced = _NOTE.match(next(filter(None, marks.texts[start]), ""))
        if (announced or start + offset in after_blank) and body.is_apart(marks[start:]):
            end = start
            break
    while end > len(marks) - most:
        row, above = marks[end - 1], _Body(marks[: end - 1])
        if not (body.is_note(row, above) or body.is_summary(row, above, cells[: offset + end - 1])):
            break
        end -= 1
    return len(marks) - end


class _Body:
    """Rows that are taken to be cases, to hold another row against."""

    def __init__(self, marks: Marks) -> None:
        self._marks = marks
        self._numeric = marks.numeric
        self._usually_filled = (marks.figures | marks.words).mean(axis=0) > 0.5

    def _knows(self, row: Marks) -> np.ndarray:
        """Mark the row's words that their columns already hold."""
        return np.asarray((self._marks.texts == row.texts).any(axis=0) & row.words)

    def could_hold(self, row: Marks) -> bool:
        """Tell whether most of the row is filled as the cases are."""
        known = self._knows(row)
        fitting = (row.figures | known | (row.words & ~self._numeric)).sum()
        mostly = fitting > self._usually_filled.sum() / 2
        if misfits := (self._numeric & row.words & ~known).sum():
            return bool(mostly and (row.figures | known).sum() >= misfits)
        return bool(mostly or (known.any() and fitting > 1) or not row.words.any())

    def is_apart(self, block: Marks) -> bool:
        """Tell whether the last rows are notes, a key or another table."""
        if self.could_hold(block[0]):
            return False
        has_header = block.words[0, self._numeric].any() and not block.figures[0].any()
        if has_header and (self._usually_filled & (block.texts == "").all(axis=0)).any():
            return True
        return bool(np.mean([self.could_hold(block[i]) for i in range(len(block))]) < 1 / 3)

    def is_note(self, row: Marks, above: "_Body") -> bool:
        """Tell whether the row is a remark, although no blank row sets it apart."""
        places = np.flatnonzero(row.texts != "")
        if not len(places) or above._knows(row).any():
            return False
        first, column = row.texts[places[0]], self._marks.texts[:, places[0]]
        if len(places) == 1:
            return is_remark(first) and (len(row) > 2 or not any(" " in text for text in column))
        return bool(_NOTE.match(first)) and not self.could_hold(row)

    def is_summary(self, row: Marks, above: "_Body", cells_above: pd.DataFrame) -> bool:
        """Tell a total from a case whose first cell happens to be a word such as Average."""
        first = int(np.argmax(row.texts != ""))
        if not row.words.any() and (self._usually_filled & (row.texts == "")).any():
            return _are_sums(row, cells_above)
        if not _SUMMARY.fullmatch(row.texts[first]) or above._knows(row).any():
            return False
        others = self._usually_filled & (np.arange(len(row)) != first)
        of_words = others & ~self._numeric
        if self._numeric[first] or (of_words.any() and not row.words[of_words].any()):
            return True
        if (row.figures | row.words)[others].sum() <= others.sum() / 2:
            return True
        cases = cells_above[~cells_above.iloc[:, first].str.strip().str.fullmatch(_SUMMARY.pattern)]
        values = numbers_in(row.texts)
        numbers = np.flatnonzero(~np.isnan(values))[: 20 if len(cases) > 1 else 0]
        summed = [_sums_up(values[j], cases.iloc[:, j]) for j in numbers]
        return sum(summed) > len(summed) / 2


def _are_sums(row: Marks, cells_above: pd.DataFrame) -> bool:
    """Recognise a row of totals that has no word to say so."""
    values = numbers_in(row.texts)
    beyond = False
    for j in np.flatnonzero(~np.isnan(values))[:20]:
        above = numbers_in(cells_above.iloc[:, j])
        if not np.isclose(values[j], np.nansum(above), rtol=1e-3):
            return False
        beyond |= bool(np.count_nonzero(above > 0) > 2)
    return beyond


def _sums_up(value: float, column: pd.Series) -> bool:
    """Tell whether a value is a statistic of the cases above it, as far as it has digits."""
    numbers = pd.Series(numbers_in(column))
    digits = len(f"{value:.6f}".rstrip("0").partition(".")[2])
    found = numbers.agg(["sum", "mean", "median", "std", "min", "max", "count"])
    return bool((np.abs(found - value) <= 0.51 * 10.0**-digits).any())


def is_remark(text: str) -> bool:
    """Tell whether a lone cell reads like a remark: 'Source: ...', '(120 rows)', '# end'."""
    return bool(re.search(r"[^\W\d]{2}.*[ :]|[ :].*[^\W\d]{2}|^[#*`=_~-]{3}|^[#*]", text.strip()))
