"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from metarec.errors import InputError
from metarec.tables.cells import cell_text
from metarec.tables.findings import Finding
from metarec.tables.formats.grid import find_table
from metarec.tables.formats.layout import Row
from metarec.tables.formats.result import Reading
from metarec.tables.limits import MAX_SHEET_CELLS, MAX_UNPACKED_MEGABYTES
from metarec.wording import quote, quote_all, suggest

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]+)"[^>/]*>')
_DIMENSION = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]+)"')


def read_workbook(content: bytes, *, sheet: str | None, header_row: int | None) -> Reading:
    """Read one sheet: the one that is named, or else the first that holds a table."""
    try:
        if content.startswith(b"PK"):
            _check_unpacked_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        if sheet is not None and sheet not in names:
            raise InputError(
                f"The workbook has no sheet {quote(sheet)}. {suggest(str(sheet), names)}"
            )
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        chosen = _first_substantial(book, [sheet] if sheet else visible or list(names))
        reading = find_table(_rows(chosen), header_row, "spreadsheet")
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        panicked = type(error).__name__ == "PanicException"  # Rust's, and not an Exception
        if not panicked and not isinstance(error, _DAMAGE):
            raise
        raise InputError(
            "The workbook cannot be opened: it is damaged, cut short, protected by a password, or "
            "not a spreadsheet. Open it in your spreadsheet program, and save it again as xlsx or "
            "CSV."
        ) from error
    findings = reading.findings
    if sheet is None and len(visible) > 1:
        message = f"Of the sheets {quote_all(visible)}, only {quote(chosen.name)} was read."
        findings += (
            Finding("several_sheets", "info", (), message, "You can choose another sheet."),
        )
    return replace(reading, findings=findings, sheet=chosen.name, sheets=names)


def _first_substantial(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Pass over a cover or a list of notes: a sheet under a quarter the size of the largest."""
    load = lru_cache(maxsize=1)(partial(book.get_sheet_by_name, load_merged_cells=False))
    sizes = {name: load(name).height * load(name).width for name in names}
    return load(next(name for name in names if 4 * sizes[name] >= max(sizes.values())))


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.height:
        for row in sheet.iter_rows():
            yield [cell_text(value) for value in row]


def _check_unpacked_size(content: bytes) -> None:
    """A small archive can unpack to gigabytes, and one far-off cell makes a sheet of billions."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB. "
                "Save the sheet as CSV, and use that."
            )
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as part:
                    piece = part.read(2**22)
                    # The stated size counts cells that are only formatted, so it cannot convict.
                    if 0 < _area(_DIMENSION.findall(piece[:4096])) <= MAX_SHEET_CELLS:
                        continue
                    corners: list[tuple[bytes, bytes]] = []
                    while piece:
                        corners = _far_corner(corners + _FILLED_CELL.findall(piece))
                        piece = part.read(2**22)
                if _area(corners) > MAX_SHEET_CELLS:
                    raise InputError(
                        f"A sheet reaches to {b''.join(corners[0]).decode()}, past the limit of "
                        f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells, or save it as CSV."
                    )


def _far_corner(cells: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    if not cells:
        return []
    letters, digits = (
        max(set(part), key=lambda t: (len(t), t)) for part in zip(*cells, strict=True)
    )
    return [(letters, digits)]


def _area(corner: list[tuple[bytes, bytes]]) -> int:
    if not corner:
        return 0
    letters, digits = corner[0]
    return int(digits) * int(sum((letter - 64) * 26**i for i, letter in enumerate(letters[::-1])))
