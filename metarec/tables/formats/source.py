"""From a file of any format to its cells, as they were written."""

import io
import re
from os import PathLike
from pathlib import Path
from typing import IO

from metarec.errors import InputError
from metarec.tables.formats.arff_file import read_arff
from metarec.tables.formats.delimited import read_delimited
from metarec.tables.formats.parquet import read_parquet
from metarec.tables.formats.result import Reading
from metarec.tables.formats.workbook import read_workbook
from metarec.tables.limits import MAX_BYTES, check_shape, check_size
from metarec.wording import quote

Source = str | PathLike[str] | IO[bytes] | bytes

_TEXT, _WORKBOOK, _ARFF, _PARQUET = "plain text", "a spreadsheet", "ARFF", "Parquet"
SUFFIXES = {
    **dict.fromkeys([".csv", ".tsv", ".txt"], _TEXT),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], _WORKBOOK),
    ".arff": _ARFF,
    ".parquet": _PARQUET,
}
_SIGNATURES = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": _WORKBOOK,
    rb"PAR1(\x15|$)": _PARQUET,
    rb"(?i)(\xef\xbb\xbf)?\s*+(%[^\r\n]*+\s*+)*+@relation\s": _ARFF,
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|BZh.1AY|7z\xbc\xaf|\xfd7zXZ|Rar!\x1a": "a compressed archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON",
}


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
    name = source if isinstance(source, str | PathLike) else getattr(source, "name", "")
    found = _format(content, Path(str(name)).suffix.lower())
    if found == _WORKBOOK:
        reading = read_workbook(content, sheet=sheet, header_row=header_row)
    elif found == _PARQUET:
        reading = read_parquet(content)
    elif found == _ARFF:
        reading = read_arff(content, encoding=encoding)
    else:
        reading = read_delimited(
            content, header_row=header_row, separator=separator, encoding=encoding
        )
    check_shape(*reading.cells.shape)
    if reading.cells.empty:
        raise InputError("The table is empty: the file has no rows of data below a header.")
    return reading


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


def _format(content: bytes, suffix: str) -> str:
    """Return what the content is, unless that is no table, or not what the file's name says."""
    if not content or content.isspace():
        raise InputError("The file is empty. Check that it was saved or downloaded completely.")
    found = next((kind for start, kind in _SIGNATURES.items() if re.match(start, content)), _TEXT)
    named = SUFFIXES.get(suffix, found)
    if found not in SUFFIXES.values():
        raise InputError(
            f"The file is {found}, not a table that can be read. Save the table as CSV or xlsx."
        )
    if named != found and (named, found) != (_ARFF, _TEXT) and (suffix, found) != (".txt", _ARFF):
        ending = next(ending for ending, kind in SUFFIXES.items() if kind == found)
        raise InputError(
            f"The file's name ends in {suffix}, but its content looks like {found}, not {named}. "
            f"Rename it to end in {ending}, or save it again."
        )
    return _ARFF if _ARFF in (named, found) else found
