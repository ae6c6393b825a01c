"""From rows of text to a table with a header, a piece at a time so that memory stays bounded."""

from array import array
from collections.abc import Iterable, Iterator, MutableSequence
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from metarec.errors import InputError
from metarec.tables.findings import Finding
from metarec.tables.formats.foot import rows_in_foot
from metarec.tables.formats.layout import Row, Top, filled
from metarec.tables.formats.result import Reading, about_foot
from metarec.tables.limits import MAX_ROWS, check_shape
from metarec.wording import count

TOP_ROWS = 200
_CELLS_AT_A_TIME = 500_000


def find_table(rows: Iterable[Row], header_row: int | None, file_format: str) -> Reading:
    """Return the table's cells, where its header was, and what was skipped."""
    if header_row is not None and header_row < 0:
        raise InputError("The header row counts from 1. Give 0 if there is no header.")
    empty, kept = array("q"), array("q")

    def with_content() -> Iterator[tuple[int, Row]]:
        for number, row in islice(enumerate(rows, start=1), max((header_row or 0) - 1, 0), None):
            if any(cell.strip().strip("-=") for cell in row):
                yield number, row
            elif len(row) > 1 and len(empty) < MAX_ROWS:
                empty.append(number)

    numbered = with_content()
    head = list(islice(numbered, TOP_ROWS))
    if header_row and (not head or head[0][0] != header_row):
        raise InputError(
            f"Row {header_row:,} is empty, so it cannot be the header. Choose another."
        )
    if not head:
        raise InputError("The file is empty: it has no cell with anything in it.")
    check_shape(0, max(filled(row) for _, row in head))

    top = Top([row for _, row in head])
    first = 0 if header_row else top.first_table_row()
    has_header = top.is_header(first) if header_row is None else header_row > 0
    has_units = has_header and top.is_units(first + 1)
    body = head[first + has_header + has_units :]
    names = list(head[first][1]) if has_header else []
    widths = [len(row) for _, row in body] or [0]
    usual = max(set(widths), key=widths.count)
    if has_header and usual == len(names) + 1 and all(row[-1].strip() for _, row in body):
        names.insert(0, _row_names_heading(body))
    width = max(len(names), usual) if has_header else max(widths)

    cells = to_frame(_fitted(chain(body, numbered), names, width, kept), width)
    notes = rows_in_foot(cells, set(np.flatnonzero(np.diff(kept) > 1) + 1))
    names += [""] * (width - len(names))
    used = [
        j
        for j in range(width)
        if names[j].strip() or (cells[j][: len(cells) - notes].str.strip() != "").any()
    ]
    cells = cells[used].set_axis([names[j] for j in used], axis="columns")
    cells, foot = cells.iloc[: len(cells) - notes], cells.iloc[len(cells) - notes :]

    findings = []
    if not has_header and header_row is None:
        message = (
            "The first row looks like data, so the columns are called column 1, column 2 and so on."
        )
        findings.append(
            Finding("no_header", "info", (), message, "If it holds names, set the header row.")
        )
    if has_units:
        message = "Left out: 1 row of units under the header."
        findings.append(Finding("skipped_rows", "info", (), message, "It is not a case."))
    findings += about_foot(foot)
    header_row = head[first][0] if has_header else 0
    last = kept[len(cells) - 1] if len(cells) else 0
    inside = np.searchsorted(
        kept, [number for number in empty if (header_row or kept[0]) < number < last]
    )
    return Reading(
        cells, file_format, tuple(findings), header_row, empty_rows=tuple(inside), foot=foot
    )


def _row_names_heading(body: list[tuple[int, Row]]) -> str:
    """R writes no heading above its row names. Otherwise, outrunning the header is an error."""
    if len({row[0] for _, row in body}) < len(body):
        raise InputError(
            "Every row has one cell more than the header has names. Add the missing name, or "
            "check that no value holds the separator."
        )
    return ""


def _fitted(
    numbered: Iterable[tuple[int, Row]], names: list[str], width: int, kept: MutableSequence[int]
) -> Iterator[Row]:
    """Give rows the table's width, drop repeats of the header, and note the numbers ``kept``."""
    named = max((j + 1 for j, name in enumerate(names) if name.strip()), default=width)
    for number, row in numbered:
        if row == names:
            continue
        if len(row) != width:
            if any(map(str.strip, row[min(named, width) if len(row) > width else width :])):
                raise InputError(
                    f"Row {number:,} has {len(row):,} cells, but the table has "
                    f"{count(named, 'column')}. A value there probably holds the separator: put it "
                    "in quotes. Or set the separator and the header row."
                )
            row = [*row[:width], *[""] * (width - len(row))]
        kept.append(number)
        yield row


def to_frame(rows: Iterable[Row], width: int) -> pd.DataFrame:
    """Gather rows of one width into columns of text, refusing as soon as there are too many."""
    rows, pieces, total = iter(rows), [], 0
    while flat := list(chain.from_iterable(islice(rows, max(_CELLS_AT_A_TIME // width, 200)))):
        height = len(flat) // width
        check_shape(total := total + height, min(width, filled(flat[:width])))
        by_column = np.arange(len(flat)).reshape(height, width).T.ravel()
        pieces.append((height, pc.take(pa.array(flat, pa.large_string()), by_column)))
    columns = {
        j: pd.array(
            pa.chunked_array([p.slice(j * n, n) for n, p in pieces], pa.large_string()), dtype="str"
        )
        for j in range(width)
    }
    return pd.DataFrame(columns, copy=False)
