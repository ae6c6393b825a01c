"""CSV, TSV and their kin.

Python's reader takes the rows in which the layout is found, and any stretch that is irregular.
Arrow's takes the rest, a block at a time.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from metarec.errors import InputError
from metarec.tables.formats import separators
from metarec.tables.formats.grid import TOP_ROWS, find_table
from metarec.tables.formats.layout import COMMENT, Row, filled
from metarec.tables.formats.result import Reading
from metarec.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_LINES, check_shape

_FORMAT = "delimited text"
_END = "\0"  # no text holds it, so it comes back as a row of its own unless a quote is open
_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN = 2**21, 2000
_EXCEL_HINT = re.compile(rb'(?i)"?sep=([^\n"])"?[,;\t]*(?=\n)')
_COMMENTS = re.compile(rf"(?:\s*+{COMMENT}[^\n]*+\n)++".encode())

csv.field_size_limit(MAX_BYTES)


def read_delimited(utf8: bytes, *, header_row: int | None, separator: str | None) -> Reading:
    """Read text with a row on each line."""
    if (lines := _count(utf8, "\n", 0, len(utf8))) > MAX_LINES:
        check_shape(lines, 1)
    if hint := _EXCEL_HINT.match(utf8):
        utf8, separator = utf8[hint.end() :], separator or hint[1].decode()
    top = 0
    if (comments := _COMMENTS.match(utf8)) and utf8[comments.end() :][:1000].strip():
        top = comments.end()
    if separator:
        separator = separators.checked(separator)
    else:
        stream = io.BytesIO(utf8)
        stream.seek(top)
        separator = separators.guess(
            [*map(bytes.decode, islice(filter(bytes.strip, stream), TOP_ROWS))]
        )
    if top and not header_row:  # of the comments, only the last may turn out to be the header
        last = utf8.rfind(b"\n", 0, top - 1) + 1
        last = top if utf8.count(b'"', last, top) % 2 else last
        if separator == " " and last < top:  # NumPy writes “# x y”, whose mark names no column
            utf8 = utf8[:last] + utf8[last:].replace(b"# ", b"#", utf8.startswith(b"# ", last))
        utf8 = b"\n" * utf8.count(b"\n", 0, last) + utf8[last:]

    if separator == " ":
        if lined_up := separators.lined_up_rows(utf8):
            return replace(find_table(lined_up, header_row, _FORMAT).reading, separator=" ")
        utf8 = separators.with_plain_spaces(utf8)
    parser = _Parser(utf8, separator)
    reading = find_table(parser.rows(), header_row, _FORMAT, in_bulk=parser.in_bulk).reading
    if not utf8.endswith(b"\n") and not len(reading.foot):
        parser.check_last_row()
    return replace(reading, separator=separator)


class _Parser:
    """A place in the text, from which rows can be taken one by one or in blocks."""

    def __init__(self, utf8: bytes, separator: str) -> None:
        self._utf8, self._separator = utf8, separator
        self._stream = io.BytesIO(utf8)
        self._reader = csv.reader(self._lines(), delimiter=separator, skipinitialspace=True)
        self._widths = Counter[int]()
        self._last: Row = []
        self._ended = False

    def _lines(self) -> Iterator[str]:
        for line in map(bytes.decode, self._stream):
            if len(line) > 50 * MAX_COLUMNS and line.count(self._separator) > 50 * MAX_COLUMNS:
                check_shape(1, line.count(self._separator))  # before each cell becomes an object
            yield line
        self._ended = True
        yield _END

    def rows(self) -> Iterator[Row]:
        """Yield the next rows, and refuse a file that stops inside quotes."""
        for row in self._reader:
            if self._ended:
                if row == [_END]:
                    return
                raise InputError(
                    f"A quotation mark opens in row {self._widths.total() + 1:,} and never closes, "
                    "so the file may be cut short. Save or download it again, or correct that row."
                )
            self._widths[len(row)] += 1
            self._last = row
            yield row

    def in_bulk(self, width: int) -> Iterator[Row | pa.Table]:
        """Yield the rest, with each regular stretch of rows as one block."""
        while end := self._end_of_block(start := self._stream.tell(), width):
            if (block := self._block(start, end, width)) is not None:
                self._widths[width] += len(block)
                self._last = []
                yield block
                continue
            for row in self.rows():
                yield row
                if self._stream.tell() >= end:
                    break
        yield from self.rows()

    def _end_of_block(self, start: int, width: int) -> int:
        """Return where a whole line ends, some way on. It is 0 if none does."""
        size = max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * width)
        return self._utf8.rfind(b"\n", start, start + size) + 1

    def _block(self, start: int, end: int, width: int) -> pa.Table | None:
        """Read rows of one width, and move past them, unless Python's reader might differ."""
        utf8, names = self._utf8, [str(j) for j in range(width)]
        if quoted := utf8.find(b'"', start, end) >= 0:
            quotes = _count(utf8, '"', start, end)
            for _ in range(100):  # finish a cell that has several lines
                if quotes % 2 and (further := utf8.find(b"\n", end) + 1):
                    quotes, end = quotes + utf8.count(b'"', end, further), further
            if quotes % 2:
                return None
        try:
            block = pyarrow.csv.read_csv(
                pa.BufferReader(memoryview(utf8)[start:end]),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=end - start + 1, column_names=names
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator, newlines_in_values=quoted, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
                ),
            )
        except ValueError:  # a row of another width, or a separator that Arrow does not take
            return None
        if not pc.min(pc.binary_length(block[0])).as_py() and b"\n\n" in utf8[start - 1 : end]:
            return None  # Arrow gives a blank line empty cells
        if self._separator == " " and b"  " in utf8[start:end]:
            return None
        if utf8.find(b" ", start, end) >= 0 and any(map(_starts_with_space, block.columns)):
            if quoted:
                return None
            block = pa.table([pc.utf8_ltrim(column, " ") for column in block.columns], names)
        self._stream.seek(end)
        return block

    def check_last_row(self) -> None:
        """Refuse a regular file whose last row, which has no line end, stops early."""
        del self._widths[0]
        (usual, times), before = self._widths.most_common(1)[0], self._widths.total() - 1
        if before > 2 and times >= before * 0.9 and filled(self._last) and len(self._last) < usual:
            raise InputError(
                f"The file seems cut short: its last row stops after {len(self._last):,} of "
                f"{usual:,} cells. Save or download it again, or delete that row."
            )


def _count(utf8: bytes, character: str, start: int, end: int) -> int:
    """Count as ``bytes.count`` does, at several times its speed."""
    codes, step = np.frombuffer(utf8, np.uint8)[start:end], 2**20
    pieces = (codes[at : at + step] for at in range(0, len(codes), step))
    return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)


def _starts_with_space(column: pa.ChunkedArray) -> bool:
    has_any = any(b" " in chunk.buffers()[2].to_pybytes() for chunk in column.chunks)
    return has_any and pc.any(pc.starts_with(column, " ")).as_py()
