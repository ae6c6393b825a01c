"""CSV, TSV and their kin."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from metarec.errors import InputError
from metarec.tables.formats.decoding import decode
from metarec.tables.formats.foot import is_remark
from metarec.tables.formats.grid import TOP_ROWS, find_table
from metarec.tables.formats.layout import Row, filled
from metarec.tables.formats.result import Reading
from metarec.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, check_shape
from metarec.wording import quote

# On a tie the comma loses, since it is the one that turns up inside values.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_END = "\0"  # no text holds it, so it comes back as a row of its own unless a quote is open

csv.field_size_limit(MAX_BYTES)


def read_delimited(
    content: bytes, *, header_row: int | None, separator: str | None, encoding: str | None
) -> Reading:
    """Read text with a row on each line."""
    encoding = decode(content, encoding)[1]

    def lines() -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(content), encoding=encoding, newline=None)
        return chain([stream.readline().removeprefix("\ufeff")], stream)

    head = list(islice(filter(str.strip, lines()), TOP_ROWS))
    separator = (
        _checked(separator) if separator else max(SEPARATORS.values(), key=lambda s: _fit(head, s))
    )
    line_ends = max(content.count(b"\n"), content.count(b"\r"))  # far quicker than reading
    if line_ends > MAX_ROWS:
        rows = (row for row in _parse(lines(), separator) if len(row) - row.count("") > 1)
        check_shape(sum(1 for _ in islice(rows, MAX_ROWS + 2)) - 1, 1)
    reading = find_table(_whole_rows(lines(), separator), header_row, "delimited text")
    return replace(reading, separator=separator, encoding=encoding)


def _checked(separator: str) -> str:
    separator = {**SEPARATORS, "space": " ", "\\t": "\t"}.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"{quote(separator)} cannot be the separator. Give one character, or comma, "
            "semicolon, tab, bar or space."
        )
    return separator


def _parse(lines: Iterator[str] | list[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(_not_too_wide(lines, separator), delimiter=separator, skipinitialspace=True)


def _not_too_wide(lines: Iterator[str] | list[str], separator: str) -> Iterator[str]:
    """Refuse a line of millions of cells before each becomes an object in memory."""
    for line in lines:
        if len(line) > 50 * MAX_COLUMNS and line.count(separator) > 50 * MAX_COLUMNS:
            check_shape(1, line.count(separator))
        yield line


def _fit(head: list[str], separator: str) -> float:
    """Score a separator by the share of rows that it splits, and that it splits alike."""
    rows = list(_parse([line[: 10 * MAX_COLUMNS] for line in head], separator))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    torn_quotes = sum(any(cell.count('"') % 2 for cell in row[:50]) for row in rows)
    return (widths.total() + max(widths.values(), default=0) - torn_quotes / 2) / max(len(rows), 1)


def _whole_rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    """Yield the rows, and refuse a file that stops in the middle of one."""
    last_line = ""

    def watched() -> Iterator[str]:
        nonlocal last_line
        for last_line in lines:
            yield last_line.rstrip("\x1a")  # DOS marked the end of a file so
        yield _END

    rows = _parse(watched(), separator)
    row, widths = next(rows), Counter[int]()
    for following in rows:
        if following == [_END] and not last_line.endswith("\n") and widths.total() > 2:
            usual, times = widths.most_common(1)[0]
            regular = times >= widths.total() * 0.9
            if (
                regular
                and filled(row)
                and len(row) < usual
                and not (len(row) == 1 and is_remark(row[0]))
            ):
                raise InputError(
                    f"The file seems cut short: its last row stops after {len(row):,} of "
                    f"{usual:,} cells. Save or download it again, or delete that row."
                )
        yield row
        widths[len(row)] += len(row) > 0
        row = following
    if row != [_END]:
        raise InputError(
            f"A quotation mark opens in row {widths.total() + 1:,} and never closes, so the file "
            "may be cut short. Save or download it again, or correct that row."
        )
