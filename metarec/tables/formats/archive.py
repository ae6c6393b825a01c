"""A table inside a zip or a gzip, and the choice among the several tables of one file."""

import gzip
import io
import lzma
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from metarec.errors import InputError
from metarec.tables.findings import Finding
from metarec.tables.formats.signatures import ALL_SUFFIXES
from metarec.tables.limits import MAX_BYTES, MAX_MEGABYTES, check_unpacked
from metarec.wording import quote, quote_all, suggest

ZIP_DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_NOT_TABLES = ("readme", "license", "licence", ".", "~$")


@dataclass(frozen=True)
class Member:
    """A file out of an archive, and the names of all the ``tables`` that could have been taken."""

    name: str
    content: bytes
    tables: tuple[str, ...] = ()


def first_substantial(sizes: Mapping[str, int]) -> str:
    """Pass over a cover or a list of notes: anything under a quarter the size of the largest."""
    largest = max(sizes.values())
    return next(name for name, size in sizes.items() if 4 * size >= largest)


def check_named(name: str | None, names: Sequence[str], lacks: str) -> None:
    """Refuse a choice that is not among the names."""
    if name is not None and name not in names:
        raise InputError(f"{lacks} {quote(name)}. {suggest(str(name), names)}")


def about_others(what: str, names: Sequence[str], chosen: str) -> list[Finding]:
    """Tell that one of several was read, if there were several."""
    message = f"Of the {what} {quote_all(names)}, only {quote(chosen)} was read."
    advice = "You can choose another sheet."
    return [Finding("several_sheets", "info", (), message, advice)] if len(names) > 1 else []


def from_gzip(content: bytes, name: str) -> Member:
    """Unpack a gzip, but no further than a file may be large."""
    try:
        with gzip.open(io.BytesIO(content)) as file:
            unpacked = file.read(MAX_BYTES + 1)
    except ZIP_DAMAGE as error:
        raise InputError(
            "The gzip file is damaged or cut short. Save or download it again."
        ) from error
    check_unpacked(len(unpacked), "gzip file", MAX_MEGABYTES)
    return Member(PurePosixPath(name).stem, unpacked)


def from_zip(content: bytes, wanted: str | None) -> Member:
    """Unpack the table that is ``wanted`` if there is one of that name, or else the main one."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            sizes = _tables(archive)
            name = wanted if wanted and wanted in sizes else first_substantial(sizes)
            check_unpacked(sizes[name], "table in the zip", MAX_MEGABYTES)
            if archive.getinfo(name).flag_bits & 1:
                raise InputError(
                    "The zip is protected by a password. Unpack it, and use the table."
                )
            with archive.open(name) as file:
                return Member(name, file.read(sizes[name] + 1), tuple(sizes))
    except InputError:
        raise
    except ZIP_DAMAGE as error:
        raise InputError(
            "The zip cannot be unpacked: it is damaged, cut short, or packed in an unusual way. "
            "Download it again, or unpack it and use the table."
        ) from error


def _tables(archive: ZipFile) -> dict[str, int]:
    """Return the size of each table. One for training comes first, as it holds the answers."""
    files = {PurePosixPath(p.filename): p for p in archive.infolist() if p.filename[-1:] not in "/"}
    shown = [path for path in files if not path.name.lower().startswith(_NOT_TABLES)]
    tables = [path for path in shown if path.suffix.lower() in ALL_SUFFIXES]
    tables = tables or [path for path in shown if not path.suffix]
    if not tables:
        held = f"only {quote_all((path.name for path in files), most=4)}" if files else "nothing"
        raise InputError(f"The zip holds {held}, and no table. Use a CSV or xlsx file.")
    tables.sort(key=lambda path: "train" not in path.name.lower())
    return {files[path].filename: files[path].file_size for path in tables}
