"""Spreadsheets: xlsx, xls and ods."""

import datetime as dt
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.utility import xl_rowcol_to_cell

from metarec.errors import InputError
from metarec.tables.cells import cell_text
from metarec.tables.findings import Finding
from metarec.tables.formats import sheet_facts
from metarec.tables.formats.archive import ZIP_DAMAGE, about_others, check_named, first_substantial
from metarec.tables.formats.grid import TOP_ROWS, Found, find_table
from metarec.tables.formats.layout import Row, filled
from metarec.tables.formats.result import Reading
from metarec.tables.formats.sheet_facts import Corner, SheetFacts
from metarec.tables.limits import MAX_ODS_CELLS, MAX_SHEET_CELLS, check_unpacked
from metarec.tables.names import unique_names
from metarec.wording import count, quote, quote_all

_DAMAGE = (*ZIP_DAMAGE, CalamineError, ParseError, LookupError, StopIteration)
_ISO_DURATION = re.compile(r"-?PT[0-9]+H[0-9]+M[0-9.]+S")


def read_workbook(content: bytes, *, sheet: str | None, header_row: int | None) -> Reading:
    """Read one sheet: the one that is named, or else the first that holds a table."""
    try:
        book, facts = _open(content, sheet)
        name = first_substantial({name: known.filled for name, known in facts.items()})
        chosen, known = _load(book, name, facts[name]), facts[name]
        spans, left = defaultdict(list), (chosen.start or (0, 0))[1]
        for (top, first), (bottom, last) in known.merges:
            for row in range(top, min(bottom + 1, top + 3)) if last > first else []:
                spans[row + 1].append((first - left, last - left))
        found = find_table(_rows(chosen, known.merges), header_row, "spreadsheet", spans=spans)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        panicked = type(error).__name__ == "PanicException"  # Rust's, and not an Exception
        if not panicked and not isinstance(error, _DAMAGE):
            raise
        raise InputError(
            "The workbook cannot be opened: it is damaged, cut short, or protected by a password. "
            "Open it in your spreadsheet program, and save it again as xlsx or CSV."
        ) from error
    findings = (
        *found.reading.findings,
        *_about_unseen(found, known, left),
        *about_others("sheets", list(facts), name),
    )
    return replace(found.reading, findings=findings, sheet=name, sheets=tuple(book.sheet_names))


def _open(content: bytes, sheet: str | None) -> tuple[CalamineWorkbook, dict[str, SheetFacts]]:
    """Return the workbook, and what is known of the sheets to choose from."""
    archive = ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    is_ods = archive is not None and "content.xml" in archive.namelist()
    if archive:
        check_unpacked(sum(part.file_size for part in archive.infolist()), "workbook")
        if is_ods:
            content, of_ods = _without_vast_sheets(content, archive, sheet)
    elif sheet_facts.xls_cells(content) > MAX_SHEET_CELLS:
        raise InputError(
            f"The sheets together reach past the limit of {MAX_SHEET_CELLS:,} cells. Delete any "
            "stray cells, or save the workbook as xlsx."
        )
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    check_named(sheet, book.sheet_names, "The workbook has no sheet")
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    names = [sheet] if sheet else visible or book.sheet_names
    if is_ods:
        return book, {name: of_ods[name] for name in names}
    if archive:
        return book, sheet_facts.xlsx_facts(archive, names)
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    return book, {s.name: SheetFacts(sum(map(filled, _rows(s, [])))) for s in sheets}


def _without_vast_sheets(
    content: bytes, archive: ZipFile, sheet: str | None
) -> tuple[bytes, dict[str, SheetFacts]]:
    """An ods file is read whole, so first empty the sheets that are not needed or are too large."""
    xml = archive.read("content.xml")
    places = {name: (start, end) for name, start, end in sheet_facts.ods_tables(xml)}
    facts = {name: sheet_facts.ods_facts(xml, *place) for name, place in places.items()}
    if sum(known.area + known.text_bytes for known in facts.values()) <= MAX_ODS_CELLS:
        return content, facts
    wanted = sheet or first_substantial({name: known.filled for name, known in facts.items()})
    check_named(sheet, list(facts), "The workbook has no sheet")
    _check_size(wanted, facts[wanted], MAX_ODS_CELLS)
    smaller = io.BytesIO()
    with ZipFile(smaller, "w") as copy:
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
        with copy.open("content.xml", "w") as part:
            at = 0
            for start, end in (place for name, place in places.items() if name != wanted):
                part.write(memoryview(xml)[at:start])
                at = end
            part.write(memoryview(xml)[at:])
    return smaller.getvalue(), facts


def _check_size(name: str, facts: SheetFacts, most: int) -> None:
    if facts.area > most:
        raise InputError(
            f"The sheet {quote(name)} reaches to {xl_rowcol_to_cell(*facts.corner)}, past the "
            f"limit of {most:,} cells. Delete any stray cells, or save it as CSV."
        )
    check_unpacked(facts.text_bytes, "workbook")


def _load(book: CalamineWorkbook, name: str, facts: SheetFacts) -> CalamineSheet:
    _check_size(name, facts, MAX_SHEET_CELLS)
    sheet = book.get_sheet_by_name(name, load_merged_cells=facts.ask_for_merges)
    if facts.ask_for_merges:
        facts.merges = sheet.merged_cell_ranges
    return sheet


def _rows(sheet: CalamineSheet, merges: list[tuple[Corner, Corner]]) -> Iterator[Row]:
    """Yield the rows as text. A cell that is merged down several rows stands in each of them."""
    if not sheet.start:
        return
    left, width = sheet.start[1], sheet.width
    starting = defaultdict(list)
    for (top, first), (bottom, last) in merges:
        across_the_sheet = last - first >= max(width // 2, 2)  # a title or a note
        if bottom > top and not across_the_sheet and 0 <= first - left < width:
            starting[top].append((first - left, bottom))
    clocks = {
        j
        for row in islice(sheet.iter_rows(), TOP_ROWS)
        for j, value in enumerate(row)
        if isinstance(value, dt.time | dt.timedelta) or _is_iso_duration(value)
    }
    held: dict[int, tuple[str, int]] = {}
    for i, values in enumerate(sheet.iter_rows()):
        if values.count("") == width:
            yield [""] * min(width, 2)
            continue
        row = [value if type(value) is str else cell_text(value) for value in values]
        for j in clocks:
            row[j] = _as_clock(values[j]) or row[j]
        held.update({j: (row[j], bottom) for j, bottom in starting.get(i, ())})
        for j, (text, bottom) in held.items():
            row[j] = text if i <= bottom else row[j]
        yield row


def _is_iso_duration(value: object) -> bool:
    return isinstance(value, str) and bool(_ISO_DURATION.fullmatch(value))


def _as_clock(value: object) -> str | None:
    """Write a length of time in hours, however many. A workbook shows 36:00 as 1 January 1900."""
    if isinstance(value, dt.date) and value.year == 1900:
        value = pd.Timestamp(value) - pd.Timestamp(1899, 12, 31 if value.month < 3 else 30)
    elif _is_iso_duration(value):
        value = pd.Timedelta(value)
    if not isinstance(value, dt.timedelta):
        return None
    minutes, seconds = divmod(abs(round(value.total_seconds(), 3)), 60)
    clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return f"-{clock}" if value < dt.timedelta() else clock


def _about_unseen(found: Found, facts: SheetFacts, left: int) -> Iterator[Finding]:
    """Name what a user sees otherwise in a spreadsheet program than it is read here."""
    names = unique_names(found.reading.cells.columns)[0]
    columns: Mapping[int, str] = {left + j: n for j, n in zip(found.columns, names, strict=True)}
    if unsaved := tuple(name for j, name in columns.items() if j in facts.unsaved_columns):
        message = (
            f"The formulas in {quote_all(unsaved)} were saved without their results, so their "
            "values are not in the file."
        )
        advice = "Open the workbook in a spreadsheet program, and save it again."
        yield Finding("unsaved_formulas", "warning", unsaved, message, advice)
    hidden = tuple(name for j, name in columns.items() if any(j in r for r in facts.hidden_columns))
    if hidden:
        message = f"Columns that are hidden in the sheet were read too: {quote_all(hidden)}."
        yield Finding("hidden_columns", "warning", hidden, message, "You can leave them out.")
    bounds = np.searchsorted(found.rows - 1, [(r.start, r.stop) for r in facts.hidden_rows])
    if rows := int(np.diff(bounds).sum()):
        message = f"Read too: {count(rows, 'row')} that the sheet hides or filters out."
        advice = "To leave them out, copy the rows that are shown to a new sheet."
        yield Finding("hidden_rows", "warning", (), message, advice)
