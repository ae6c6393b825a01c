"""From a file of any format to its cells, as they were written."""

import io
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

from metarec.errors import InputError
from metarec.tables.formats import archive, signatures
from metarec.tables.formats.arff_file import read_arff
from metarec.tables.formats.decoding import decode
from metarec.tables.formats.delimited import read_delimited
from metarec.tables.formats.json_file import read_json
from metarec.tables.formats.parquet import read_parquet
from metarec.tables.formats.result import Reading
from metarec.tables.formats.signatures import SUFFIXES
from metarec.tables.formats.statistics_file import read_statistics
from metarec.tables.formats.workbook import read_workbook
from metarec.tables.limits import MAX_BYTES, check_shape, check_size
from metarec.wording import quote

__all__ = ["FORMATS_READ", "SUFFIXES", "Source", "named_file", "read_bytes", "read_cells"]

Source = str | PathLike[str] | IO[bytes] | bytes

FORMATS_READ = "CSV, Excel, OpenDocument, SPSS, Stata, JSON, Parquet or ARFF, also in a zip or gzip"


def read_cells(
    source: Source,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Reading:
    """Read a file's cells as they were written. The options are those of `read_table`."""
    content = read_bytes(source)
    name = str(source if isinstance(source, str | PathLike) else getattr(source, "name", ""))
    options = {"header_row": header_row, "separator": separator, "encoding": encoding}
    found = _binary_format(content, name)
    if found == signatures.ZIP:
        reading = _read_zip(content, sheet, options)
    else:
        if found == signatures.GZIP:
            member = archive.from_gzip(content, name)
            content, name = member.content, member.name
        reading = _read(content, name, sheet, options)
    check_shape(*reading.cells.shape)
    if reading.cells.empty:
        raise InputError("The table is empty: the file has no rows of data below a header.")
    return reading


def _binary_format(content: bytes, name: str) -> str | None:
    if not content or content.isspace():
        raise InputError("The file is empty. Check that it was saved or downloaded completely.")
    return signatures.binary_format(content, Path(name).suffix.lower())


def _read_zip(content: bytes, sheet: str | None, options: dict[str, Any]) -> Reading:
    """Read the table that ``sheet`` names. It may also name a sheet of the main table."""
    member = archive.from_zip(content, sheet)
    inner_sheet = None if sheet == member.name else sheet
    reading = _read(member.content, member.name, inner_sheet, options)
    sheets = member.tables + (() if sheet in member.tables[1:] else reading.sheets)
    archive.check_named(sheet, sheets, "The zip has no table")
    others = [] if sheet else archive.about_others("tables", member.tables, member.name)
    findings = (*others, *reading.findings)
    return replace(reading, findings=findings, sheet=inner_sheet or member.name, sheets=sheets)


def _read(content: bytes, name: str, sheet: str | None, options: dict[str, Any]) -> Reading:
    found = _binary_format(content, name)
    if found == signatures.WORKBOOK:
        return read_workbook(content, sheet=sheet, header_row=options["header_row"])
    if found == signatures.PARQUET:
        return read_parquet(content)
    if found in (signatures.SPSS, signatures.STATA):
        return read_statistics(content, found, encoding=options["encoding"])
    if found:
        raise InputError(f"The archive holds {found} in turn. Unpack it, and use the table inside.")

    text = decode(content, options["encoding"])
    found = signatures.text_format(text.utf8, Path(name).suffix.lower())
    if found == signatures.ARFF:
        reading = read_arff(text.utf8.decode())
    elif found == signatures.JSON:
        reading = read_json(text.utf8, header_row=options["header_row"])
    else:
        reading = read_delimited(
            text.utf8, header_row=options["header_row"], separator=options["separator"]
        )
    findings = (*text.findings, *reading.findings)
    return replace(reading, findings=findings, encoding=text.encoding, doubtful=text.doubtful)


def named_file(name: str, content: bytes) -> IO[bytes]:
    """Make content into a source that has a file's name, whose ending is then checked."""
    file = io.BytesIO(content)
    file.name = name
    return file


def read_bytes(source: Source) -> bytes:
    """Return a file's content, unless it is missing or too large."""
    try:
        if isinstance(source, str | PathLike):
            check_size(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        else:
            content = source if isinstance(source, bytes) else source.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot open {quote(source, 300)}: {error.strerror}. Check the path."
        ) from error
    if not isinstance(content, bytes):
        raise InputError("The file was opened as text. Give its path, or open it in binary mode.")
    check_size(len(content))
    return content
