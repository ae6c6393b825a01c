"""What a file is, by its content, and whether its name agrees."""

import io
import re
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from metarec.errors import InputError

TEXT, WORKBOOK, ARFF, PARQUET = "plain text", "a spreadsheet", "ARFF", "Parquet"
SPSS, STATA, JSON, ZIP, GZIP = "SPSS", "Stata", "JSON", "a zip archive", "a gzip archive"
# The endings that mark a file as a table, even among other files in a folder.
SUFFIXES = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ".tab"], TEXT),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], WORKBOOK),
    **dict.fromkeys([".sav", ".zsav"], SPSS),
    **{".dta": STATA, ".arff": ARFF, ".parquet": PARQUET},
}
ALL_SUFFIXES = {
    **SUFFIXES,
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], JSON),
    **dict.fromkeys([".data", ".dat"], TEXT),
}
_NAMED = {**ALL_SUFFIXES, ".zip": ZIP, ".gz": GZIP}
_VAGUE = (".txt", ".data", ".dat")

_OLD_OFFICE = "an Office document"
_SIGNATURES = {
    rb"PK(\x03\x04|\x05\x06)": ZIP,
    rb"\xd0\xcf\x11\xe0": _OLD_OFFICE,
    rb"\x1f\x8b": GZIP,
    rb"PAR1(\x15|$)": PARQUET,
    rb"\$FL[23]@": SPSS,
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": STATA,
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a text document (RTF)",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyphei": "a picture",
    rb"BZh.1AY": "a bzip2 archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"Rar!\x1a": "a RAR archive",
    rb".{257}ustar[\0 ][0 ]": "a tar archive",
    rb"SQLite format 3\0": "an SQLite database",
    rb"....Standard (Jet|ACE) DB": "an Access database",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS data set",
    rb".{0,60}SPSS PORT FILE": "an SPSS portable file",
    rb"RD[ABX][23]\n|X\n\0\0\0": "R data",
    rb"MATLAB \d\.\d MAT": "MATLAB data",
    rb"\x89HDF": "HDF5 data",
    rb"ARROW1\0|FEA1\0": "a Feather table",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle, such as a saved model",
}
_TEXT_SIGNATURES = {
    rb"(?i)\s*+(%[^\n]*+\s*+)*+@relation\s": ARFF,
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*"': JSON,
}
_ZIP_PARTS = {
    "xl/workbook.xml": WORKBOOK,
    "xl/workbook.bin": "an Excel binary workbook (xlsb)",
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "an Apple Numbers, Pages or Keynote document",
}
_OLD_OFFICE_PARTS = {
    "EncryptedPackage": "an Office file that is protected by a password",
    "WordDocument": "a Word document",
    "PowerPoint Document": "a PowerPoint presentation",
}


def binary_format(content: bytes, suffix: str) -> str | None:
    """Return what a file is, or None if it may be text."""
    found = next((kind for s, kind in _SIGNATURES.items() if re.match(s, content, re.DOTALL)), None)
    if found == ZIP:
        found = _inside_zip(content, suffix)
    elif found == _OLD_OFFICE:
        parts = _OLD_OFFICE_PARTS.items()
        # Each part's name fills the start of a directory entry, padded with zeros.
        found = next((k for p, k in parts if f"{p}\0\0".encode("utf-16-le") in content), WORKBOOK)
    return found and _checked(found, suffix)


def text_format(utf8: bytes, suffix: str) -> str:
    """Return what kind of text a file is."""
    found = next((kind for start, kind in _TEXT_SIGNATURES.items() if re.match(start, utf8)), TEXT)
    named = _NAMED.get(suffix)
    if found == TEXT and (
        named == ARFF or (named == JSON and re.search(rb"(?m)^\s*[\[{]", utf8[:999]))
    ):
        return named  # and its reader will say what is wrong
    return _checked(found, suffix)


def _inside_zip(content: bytes, suffix: str) -> str:
    with suppress(BadZipFile, ValueError, OSError, RuntimeError):
        names = set(ZipFile(io.BytesIO(content)).namelist())
        if {"mimetype", "content.xml"} <= names:
            document = re.search(rb"opendocument\.(text|presentation|graphics)", content[:200])
            return f"an OpenDocument {document[1].decode()} file" if document else WORKBOOK
        return next((kind for part, kind in _ZIP_PARTS.items() if part in names), ZIP)
    office = re.search(rb"Content_Types|mimetype|docProps/|_rels/|xl/", content[:100])
    return WORKBOOK if suffix != ".zip" and (office or _NAMED.get(suffix) == WORKBOOK) else ZIP


def _checked(found: str, suffix: str) -> str:
    """Refuse what is no table, or is not what the file's name says."""
    if found not in _NAMED.values():
        remedy = "Save the table as CSV or xlsx"
        if found.endswith("archive"):
            remedy = "Unpack it, and use the table inside"
        raise InputError(f"The file is {found}, which cannot be read as a table. {remedy}.")
    named = _NAMED.get(suffix, found)
    if named != found and not (suffix in _VAGUE and found in (ARFF, JSON)):
        ending = next(ending for ending, kind in _NAMED.items() if kind == found)
        raise InputError(
            f"The file's name ends in {suffix}, but its content looks like {found}, not {named}. "
            f"Rename it to end in {ending}, or save it again."
        )
    return found
