"""From rows of text to a table with a header, a piece at a time so that memory stays bounded."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from metarec.errors import InputError
from metarec.tables.findings import Finding
from metarec.tables.formats.foot import MOST_ROWS, rows_in_foot
from metarec.tables.formats.layout import Header, Row, Spans, Top, filled
from metarec.tables.formats.result import Reading, about_foot
from metarec.tables.limits import MAX_ROWS, check_shape
from metarec.wording import count, quote

TOP_ROWS = 200
_CELLS_AT_A_TIME = 500_000
_RULE = " \t\n\xa0-="  # a row of nothing else is blank, or a line drawn across the table

Part: TypeAlias = Row | pa.Table  # one row, or a block of rows that have the table's width


@dataclass(frozen=True)
class Found:
    """A reading, with the file's number of each row (from 1) and of each column (from 0)."""

    reading: Reading
    rows: np.ndarray
    columns: list[int]


def find_table(
    rows: Iterable[Row],
    header_row: int | None,
    file_format: str,
    *,
    spans: Mapping[int, Spans] | None = None,
    in_bulk: Callable[[int], Iterable[Part]] | None = None,
) -> Found:
    """Return the table's cells, where its header was, and what was skipped.

    ``spans`` has the merged cells by row number. ``in_bulk`` is a faster way to go on from
    wherever ``rows`` has got to, given the table's width.
    """
    if header_row is not None and header_row < 0:
        raise InputError("The header row counts from 1. Give 0 if there is no header.")
    rows, skipped = iter(rows), max((header_row or 0) - 1, 0)
    sieve = _Sieve(sum(1 for _ in islice(rows, skipped)))
    head = list(islice(sieve.with_content(rows), TOP_ROWS))
    if header_row and (not head or head[0][0] != header_row):
        raise InputError(
            f"Row {header_row:,} is empty, so it cannot be the header. Choose another."
        )
    if not head:
        raise InputError("The file is empty: it has no cell with anything in it.")
    check_shape(0, max(filled(row) for _, row in head))

    numbers = [number for number, _ in head]
    merged = [(spans or {}).get(number, ()) for number in numbers]
    header = Top([row for _, row in head], numbers, merged).header(header_row)
    body = head[header.body :]
    names, width = _names_and_width(header, [row for _, row in body])
    sieve.expect(names, width, [list(row) for _, row in head[header.first : header.body]])
    rest = sieve.with_content(in_bulk(width) if in_bulk else rows)
    cells = to_frame(sieve.fitted(chain(body, rest)), width)
    kept = np.asarray(sieve.kept)

    names += [""] * (width - len(names))
    aside, findings = _beside_the_table(cells, names)
    if aside:
        cells = cells.drop(columns=aside)
        left = cells.ne("").any(axis=1).to_numpy()
        cells, kept = cells[left].reset_index(drop=True), kept[left]
    end = len(cells) - rows_in_foot(cells, set(np.flatnonzero(np.diff(kept) > 1) + 1))
    sieve.refuse_long_rows(up_to=kept[end - 1] if end else 0)
    used = [j for j in cells if names[j].strip() or (cells[j][:end].str.strip() != "").any()]
    cells = cells[used].set_axis([names[j] for j in used], axis="columns")

    findings += _about_header(header, guessed=header_row is None) + about_foot(cells[end:])
    header_row = numbers[header.first] if header.names else 0
    above = header_row if header.names and header.body == header.first + 1 else kept[:1].sum()
    empty = [number for number in sieve.empty if end and above < number < kept[end - 1]]
    reading = Reading(
        cells[:end],
        file_format,
        tuple(findings),
        header_row,
        empty_rows=tuple(np.searchsorted(kept, empty)),
        foot=cells[end:],
    )
    return Found(reading, kept[:end], used)


def _names_and_width(header: Header, body: list[Row]) -> tuple[list[str], int]:
    names, widths = list(header.names), [len(row) for row in body] or [0]
    if not names:
        return names, max(widths)
    usual = max(set(widths), key=widths.count)
    if usual == len(names) + 1 and all(row[-1].strip() for row in body):
        if len({row[0] for row in body}) < len(body):  # R writes no heading above its row names
            raise InputError(
                "Every row has one cell more than the header has names. Add the missing name, or "
                "check that no value holds the separator."
            )
        names.insert(0, "")
    return names, max(len(names), usual)


def _about_header(header: Header, *, guessed: bool) -> list[Finding]:
    if not header.names and guessed:
        message = (
            "The first row looks like data, so the columns are called column 1, column 2 and so on."
        )
        return [Finding("no_header", "info", (), message, "If it holds names, set the header row.")]
    if header.described:
        rows = count(header.described, "row")
        message = f"Left out: {rows} of units, questions or types under the header."
        return [Finding("skipped_rows", "info", (), message, "Such rows are not cases.")]
    return []


def _beside_the_table(cells: pd.DataFrame, names: list[str]) -> tuple[list[int], list[Finding]]:
    """Find the columns of notes and stray cells: unnamed, nearly empty, and past an empty one."""
    unnamed = range(
        max((j + 1 for j, name in enumerate(names) if name.strip()), default=0), len(names)
    )
    fills = {j: int(cells[j].ne("").sum()) for j in unnamed}
    start = min((j for j, fill in fills.items() if fill > len(cells) / 4), default=0)
    gap = min((j for j, fill in fills.items() if not fill and j > start), default=len(names))
    beyond = [j for j in unnamed if j > gap and fills[j]]
    if not beyond or max(fills[j] for j in beyond) > len(cells) / 4:
        return [], []
    column = cells[beyond[0]]
    message = (
        f"Left out: {count(sum(fills[j] for j in beyond), 'cell')} to the right of the table, "
        f"starting with {quote(column[column != ''].iloc[0], 40)}."
    )
    advice = "To use such a column, give it a name."
    return list(range(gap, len(names))), [Finding("skipped_cells", "info", (), message, advice)]


class _Sieve:
    """Numbers the rows, and holds back those that are blank or repeat the header."""

    def __init__(self, skipped: int) -> None:
        self.empty, self.kept = array("q"), array("q")
        self._number = skipped
        self._headers: list[list[str]] = []
        self._width = self._named = 0
        self._long: list[tuple[int, int]] = []

    def expect(self, names: list[str], width: int, headers: list[list[str]]) -> None:
        """Take note of the table's shape, and of the rows that a pasted export would repeat."""
        self._width, self._headers = width, headers
        self._named = max((j + 1 for j, name in enumerate(names) if name.strip()), default=width)

    def with_content(self, parts: Iterable[Part]) -> Iterator[tuple[int, Part]]:
        """Yield what is not blank, with the number of its first row."""
        for part in parts:
            if not isinstance(part, pa.Table):
                self._number += 1
                if "".join(part).strip(_RULE):
                    yield self._number, part
                elif len(part) > 1 and len(self.empty) < MAX_ROWS:
                    self.empty.append(self._number)
            elif self._only_cases(part):
                yield self._number + 1, part
                self._number += len(part)
            else:
                rows = zip(*(column.to_pylist() for column in part.columns), strict=True)
                yield from self.with_content(map(list, rows))

    def _only_cases(self, block: pa.Table) -> bool:
        for header in [None, *self._headers]:
            suspects = block
            for j in range(block.num_columns):
                cell = header[j] if header and j < len(header) else ""
                match = pc.equal(suspects[j] if header else pc.utf8_trim(suspects[j], _RULE), cell)
                if not pc.any(match).as_py():
                    break
                suspects = suspects.filter(match) if j < 3 else suspects
            else:
                return False
        return True

    def fitted(self, numbered: Iterable[tuple[int, Part]]) -> Iterator[Part]:
        """Give rows the table's width, and note the numbers of those that are ``kept``."""
        width = self._width
        for number, row in numbered:
            if isinstance(row, pa.Table):
                self.kept.frombytes(np.arange(number, number + len(row), dtype=np.int64).tobytes())
                yield row
                continue
            if row in self._headers:
                continue
            if len(row) != width:
                if row[0].startswith("# "):
                    continue
                if filled(row[min(self._named, width) if len(row) > width else width :]):
                    self._long.append((number, len(row)))  # harmless in a note under the table
                    self.refuse_long_rows(up_to=number - 3 * MOST_ROWS)
                row = [*row[:width], *[""] * (width - len(row))]
            self.kept.append(number)
            yield row

    def refuse_long_rows(self, *, up_to: int) -> None:
        """Refuse a row with more cells than the table has columns."""
        if self._long and self._long[0][0] <= up_to:
            number, cells = self._long[0]
            raise InputError(
                f"Row {number:,} has {cells:,} cells, but the table has "
                f"{count(self._named, 'column')}. A value there probably holds the separator: put "
                "it in quotes. Or set the separator and the header row."
            )


def to_frame(parts: Iterable[Part], width: int) -> pd.DataFrame:
    """Gather rows of one width into columns of text, refusing as soon as there are too many."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    total = 0
    for block in _blocks(parts, width):
        total += len(block[0])
        check_shape(total, sum(1 for column in block if column[0].as_py().strip()))
        for so_far, column in zip(chunks, block, strict=True):
            so_far.append(pa.concat_arrays([column]))  # a copy frees the parser's spare room
    columns = (pd.array(pa.chunked_array(c, pa.large_string()), dtype="str") for c in chunks)
    return pd.DataFrame(dict(enumerate(columns)), copy=False)


def _blocks(parts: Iterable[Part], width: int) -> Iterator[list[pa.Array]]:
    run: Iterator[Any]
    for in_bulk, run in groupby(parts, lambda part: isinstance(part, pa.Table)):
        if in_bulk:
            yield from (batch.columns for block in run for batch in block.to_batches())
            continue
        while flat := list(chain.from_iterable(islice(run, max(_CELLS_AT_A_TIME // width, 200)))):
            height = len(flat) // width
            by_column = np.arange(len(flat)).reshape(height, width).T.ravel()
            cells = pc.take(pa.array(flat, pa.large_string()), by_column)
            yield [cells.slice(j * height, height) for j in range(width)]
