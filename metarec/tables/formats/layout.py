"""Where a table starts: titles and comments, its header, and the rows that describe it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_high

import numpy as np

from metarec.tables.formats.marks import Marks, examined, numbers_in

Row = Sequence[str]
Spans = Collection[tuple[int, int]]  # the first and last column of each merged cell in a row

COMMENT = r"(?:#(?![0-9]|[0-9A-Fa-f]{6}\b)|[%*!] |// )"  # not an order's number, or a colour
_MOST_HEADER_ROWS = 5
_QUALTRICS = re.compile(r"""\{\s*["']ImportId["']""")
_SURVEY_MONKEY = {"Response", "Open-Ended Response"}
_ORANGE_TYPES = {"continuous", "discrete", "string", "time", "text", "basket"}
_ORANGE_ROLE = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\w+=\S+)(?: +|$))*")


def filled(row: Row) -> int:
    """Count the cells that hold anything."""
    return sum(1 for cell in row if cell.strip())


@dataclass(frozen=True)
class Header:
    """The columns' names. They stand from ``first`` on, and the cases start at ``body``.

    ``described`` counts the rows between the two that hold units, questions or types.
    """

    names: list[str]
    first: int
    body: int
    described: int = 0


class Top:
    """The first rows that are not blank, their ``numbers`` in the file, and their merged cells."""

    def __init__(self, rows: list[Row], numbers: list[int], spans: list[Spans]) -> None:
        self._rows, self._numbers, self._spans = rows, numbers, spans
        self._fills = [filled(row) for row in rows]
        self._usual = median_high(self._fills[len(rows) // 2 :])
        texts = np.array(list(filter(any, zip_longest(*rows, fillvalue=""))), dtype=object).T
        marks = Marks.of(texts[:, examined(texts.shape[1])])
        self._texts, self._figures, self._words = marks.texts, marks.figures, marks.words
        self._lower = marks[min((len(rows) + 3) // 2, len(rows) - 1) :]
        self._numeric = self._lower.numeric

    def header(self, header_row: int | None) -> Header:
        """Find the header, or start at the first row if the user has said where it is."""
        first = 0 if header_row else self._first_table_row()
        if header_row == 0 or (header_row is None and not self._is_header(first)):
            return Header([], first, first)
        names = list(self._rows[first])
        body, described = first + 1, 0
        while first and self._groups(first - 1):
            first, names = first - 1, list(self._rows[first - 1])
        for i in range(first + 1, body):
            names = _join(names, self._own(i), self._spans[i - 1])
        while body < min(first + _MOST_HEADER_ROWS, len(self._rows)):
            if not described and (joined := self._joined(names, body)):
                names = joined
            elif self._describes(body, first):
                described += 1
            else:
                break
            body += 1
        return Header(names, first, body, described)

    def _first_table_row(self) -> int:
        """Skip comments and titles: rows that are half empty, or that a better header follows."""
        fills, usual = self._fills, self._usual
        first = next(i for i, fill in enumerate(fills) if fill > usual / 2)
        while (
            first + 2 < len(fills)
            and re.match(COMMENT, self._rows[first][0])
            and (fills[first] < usual - 1 or self._is_all_names(first + 1))
            and not self._is_known_description(first + 1)
            and not all(re.match(COMMENT, row[0]) for row in self._rows[first:])
        ):
            first += 1
        widest_below = max(map(len, self._rows[first + 1 :]), default=0)
        if fills[first] > widest_below + 1 and self._figures[first].any():  # a logger's own line
            first += first + 2 < len(fills) and self._is_all_names(first + 1)
        for i in range(first + 1, len(fills) - 1):
            if fills[i] < usual or not self._is_all_names(i):
                continue
            over_figures = (self._words[i] & self._figures[i + 1]).any()
            early = i < min(first + 12, len(fills) // 2)
            if fills[i] > max(fills[first:i]) and (over_figures or early):
                return i
            if over_figures and i < len(fills) // 2 and self._is_preamble(first, i):
                return i
        return first

    def _is_preamble(self, first: int, i: int) -> bool:
        """Tell whether the rows above ``i`` are settings, with a name and a value each."""
        set_apart = self._numbers[i] > self._numbers[i - 1] + 1
        if self._is_all_names(first) and not self._texts[first, 0].endswith(":"):
            if not (self._usual <= 3 and (set_apart or self._figures[first:i].any())):
                return False
            if i == first + 1:
                return False
        like_cases = self._figures[first:i, self._numeric].all(axis=1)
        settings = self._words[first:i, 0].all() and (self._numeric[0] or set_apart)
        return bool(settings and (like_cases.mean() < 0.5 or not self._is_all_names(first)))

    def _is_all_names(self, i: int) -> bool:
        words = self._words[i]
        return bool(words.any() and not self._figures[i].any() and not self._recurs(i)[words].any())

    def _recurs(self, i: int) -> np.ndarray:
        """Mark the cells of a row that come again below it, other than in a repeated header."""
        below = self._texts[i + 1 :]
        same = below == self._texts[i]
        of_names = same.all(axis=1) | self._words[i + 1 :, self._numeric].all(axis=1) & (
            self._numeric.any()
        )
        return np.asarray(same[~of_names].any(axis=0))

    def _repetitive(self, i: int) -> np.ndarray:
        """Mark the columns that have few values below a row."""
        return np.array([len(set(column)) <= len(column) / 2 for column in self._texts[i + 1 :].T])

    def _is_header(self, i: int) -> bool:
        """Tell a row of names from a first row of data."""
        if (self._words[i] & self._numeric).any() or len(self._texts) < i + 3:
            return True
        recurs = self._recurs(i)
        few = len(self._texts) < i + 12  # then any column may look repetitive
        categories = self._words[i] & (self._repetitive(i) | (few and self._words[i].all()))
        figures = numbers_in(self._texts[i])[self._figures[i]]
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

    def _own(self, i: int) -> list[str]:
        """Return a lower row of a header: merged cells spread across, and not repeated down."""
        row, above = _spread(self._rows[i], self._spans[i]), self._rows[i - 1]
        same = {j for j, (a, b) in enumerate(zip(above, row, strict=False)) if a == b}
        return ["" if j in same else cell for j, cell in enumerate(row)]

    def _groups(self, i: int) -> bool:
        """Tell whether a half-empty row names groups of the columns below it, and is no title."""
        row, below, spans = self._rows[i], self._own(i + 1), self._spans[i]
        adjacent = self._numbers[i] + 1 == self._numbers[i + 1] and len(row) == len(below)
        several = self._fills[i] > 1 or any(b - a + 1 < self._usual for a, b in spans)
        if not adjacent or not several or re.match(COMMENT, row[0]):
            return False
        named = [j for j in range(len(row)) if (row[j] + below[j]).strip()]
        joined = _join(row, below, spans)
        lacking = _faults([below[j] for j in named if j or spans or below[j].strip()])
        left = _faults([joined[j] for j in named])
        return left < lacking and (not left or bool(spans))

    def _joined(self, names: Row, i: int) -> list[str] | None:
        """Return the names that a further row of the header completes, if row ``i`` is one."""
        below = self._own(i)
        joined = _join(names, below, self._spans[i - 1])
        if len(below) > len(names) or _faults(joined) >= _faults(names):
            return None
        alone = {j for j, name in enumerate(names) if name.strip() and joined[j] == name}
        stands_back = alone and not any(below[j].strip() for j in alone if j < len(below))
        silent = (self._texts[i] == "") | (self._texts[i] == self._texts[i - 1])
        where_cases_speak = (silent & (self._lower.texts != "").all(axis=0)).any()
        if not (self._describes(i, i - 1) or (stands_back and where_cases_speak)):
            return None
        return joined

    def _is_known_description(self, i: int) -> bool:
        """Recognise the rows that survey tools and Orange write, however few cases follow."""
        cells = [cell.strip() for cell in self._rows[i] if cell.strip()]
        following = self._rows[i + 1] if i + 1 < len(self._rows) else []
        roles = filled(following) < len(following) and all(map(_ORANGE_ROLE.fullmatch, following))
        types = _ORANGE_TYPES | set("cdst" if roles else "")
        return (
            any(map(_QUALTRICS.match, [*cells[:5], *following[:5]]))
            or sum(cell in _SURVEY_MONKEY for cell in cells) > ("Open-Ended Response" not in cells)
            or sum(cell in types for cell in cells) > max(len(cells) / 2, 1)
        )

    def _describes(self, i: int, header: int) -> bool:
        """Tell whether a row under the header holds units, questions or types, and is no case."""
        if self._is_known_description(i):
            return True
        roles = all(_ORANGE_ROLE.fullmatch(cell.strip()) for cell in self._rows[i])
        if roles and i == header + 2 and self._fills[i] <= self._usual:
            return not self._recurs(i)[self._words[i]].any()
        questions = sum(
            text.endswith("?") and " " in text for text in self._texts[i, self._repetitive(i)]
        )
        if questions and len(self._rows) > i + 5 and self._is_all_names(i):
            return True
        over_figures = self._texts[i, self._words[i] & self._numeric]
        if i + 1 == len(self._rows) or 4 * self._figures[i].sum() > len(over_figures):
            return False
        # Among a few rows to predict, nothing recurs, and one word may be a stray “not known”.
        enough = len(set(over_figures)) > (len(self._rows) < i + 6)
        echoes = (self._texts[i] == self._texts[header]) & self._words[i]
        if not enough and not (echoes.any() and not echoes.all() and not self._figures[i].any()):
            return False
        return not self._recurs(i)[self._words[i]].any()


def _spread(row: Row, spans: Spans) -> list[str]:
    cells = list(row)
    for first, last in spans:
        for j in range(max(first, 0) + 1, min(last + 1, len(cells))):
            cells[j] = cells[j] or cells[j - 1]
    return cells


def _join(upper: Row, lower: Row, spans: Spans) -> list[str]:
    """Name each column of a group by the group and by itself. The others keep their names."""
    lower_suffices = filled(upper) < len(upper) == filled(lower)
    upper = _spread(upper, spans)
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
    groups = [a for a, _ in pairs]
    for j, (name, part) in enumerate(pairs[1:], start=1):
        if part and not name and not spans:  # saved as text, a merged cell fills only its first
            groups[j] = groups[j - 1]
    names, times = [], Counter(part for _, part in pairs)
    for j, (group, (_, part)) in enumerate(zip(groups, pairs, strict=True)):
        shared = group in groups[max(j - 1, 0) : j] + groups[j + 1 : j + 2]
        if not group or (lower_suffices and times[part] == 1):
            names.append(part)
        elif (shared or lower_suffices) and part and part != group and part not in _SURVEY_MONKEY:
            names.append(f"{group} {part}")
        else:
            names.append(upper[j] if pairs[j][0] else group)
    return names


def _faults(names: Row) -> int:
    """Count the columns that have no name of their own."""
    stripped = [name.strip() for name in names]
    return len(stripped) - len(set(stripped) - {""})
