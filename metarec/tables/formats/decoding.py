"""Bytes to text, and how else a file that does not say its encoding could be read."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import chardet

from metarec.errors import InputError
from metarec.tables.findings import Finding
from metarec.wording import quote

_UNICODE = {"ascii": "Plain English", "utf-8": "UTF-8", "utf-16": "UTF-16"}
_CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "mac-roman": "Old Macintosh",
    "cp850": "Western DOS",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
ENCODINGS = _UNICODE | _CODE_PAGES
_LATIN = ("cp1252", "cp1250", "cp1254")
# A few words cannot tell these from Western European: with cp1250, £20 would be read as Ł20.
_ONLY_OFFERED = {"cp1250", "cp1257", "mac-roman", "cp850"}
_DETECTED = [
    *(e for e in ENCODINGS if e not in _ONLY_OFFERED),
    "utf-8-sig",
    "utf-16-le",
    "utf-16-be",
]
_PIECE = 2**16


@dataclass(frozen=True)
class Decoded:
    """A file's text as UTF-8 with plain line ends, and the cells that depended on ``encoding``."""

    utf8: bytes
    encoding: str
    doubtful: tuple[bytes, ...]
    findings: tuple[Finding, ...]


def decode(content: bytes, encoding: str | None) -> Decoded:
    """Decode text in the encoding that is given, or else in the one that is detected."""
    given, cells = bool(encoding), _cells_with_words(content)
    if not encoding:
        sample = b"\n".join([*cells, b""]).replace(b" ", b"")  # a lone à would pass for Russian
        encoding = chardet.detect(sample, include_encodings=_DETECTED)["encoding"]
    recode = given or encoding != "ascii" or not content.isascii()
    try:
        utf8 = (
            content.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
            if recode
            else content
        )
    except LookupError:
        raise InputError(f"There is no encoding {quote(encoding)}. Try utf-8 or cp1252.") from None
    except UnicodeError:
        raise InputError(
            f"The file is not whole {encoding or 'readable'} text: it is cut short, in another "
            "encoding, or not a table. Choose its encoding, or save it again as CSV in UTF-8."
        ) from None
    if b"\0" in utf8:
        raise InputError("The file holds binary data, not a table of text. Save it again as CSV.")
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    encoding = codecs.lookup(encoding or "utf-8").name
    doubtful = () if encoding.startswith("utf") else _most_doubtful(cells)
    findings = () if given or not doubtful else (_about(encoding, doubtful),)
    return Decoded(utf8.rstrip(b"\x1a"), encoding, doubtful, findings)  # DOS ended files so


def _cells_with_words(content: bytes) -> list[bytes]:
    """Return the distinct cells that say something about the language, which numbers drown."""
    if b"\0" in content[:_PIECE]:  # two bytes to a letter, so there is no cutting it at a comma
        return [content[: _PIECE - 2] + b"\n"]
    if content.isascii():
        return [b"0"]
    later = (
        at for at in range(_PIECE, len(content), _PIECE) if not content[at : at + _PIECE].isascii()
    )
    cells: dict[bytes, None] = {}
    for at in chain([0], islice(later, 4)):
        start, end = content.rfind(b"\n", 0, at) + 1, content.find(b"\n", at + _PIECE)
        lines = content[start : len(content) if end < 0 else end]
        cells |= dict.fromkeys(re.split(rb'[,;"\t\r\n]', lines, maxsplit=4 * _PIECE)[: 4 * _PIECE])
    plain = islice((c for c in cells if c.isascii() and re.search(rb"[A-Za-z]{2}|^\w$", c)), 40)
    kept = {*plain, *islice((c for c in cells if not c.isascii()), 300)}
    return [cell for cell in cells if cell in kept]


def _most_doubtful(cells: list[bytes]) -> tuple[bytes, ...]:
    """Put first the cells on which the Latin code pages disagree."""
    return tuple(
        sorted(
            (cell for cell in cells if not cell.isascii()),
            key=lambda cell: -len({cell.decode(page, "replace") for page in _LATIN}),
        )
    )


def looks(doubtful: tuple[bytes, ...], used: str) -> dict[str, str]:
    """Return a few words as each encoding that reads them differently has them, ``used`` first."""
    found: dict[str, str] = {}
    for encoding in [used, *_CODE_PAGES] if doubtful else []:
        with suppress(UnicodeError):
            words = " ".join(cell.decode(encoding) for cell in doubtful).split()
            shown = dict.fromkeys(word[:20] for word in words if not word[:20].isascii())
            found.setdefault(", ".join(islice(shown or words, 3))[:70], encoding)
    return {encoding: words for words, encoding in found.items()}


def _about(encoding: str, doubtful: tuple[bytes, ...]) -> Finding:
    def named(key: str) -> str:
        return f"{ENCODINGS.get(key, key)} ({key})"

    others = looks(doubtful, encoding)
    message = (
        f"The file does not say its encoding, so it was read as {named(encoding)}, which gives "
        f"{quote(others.pop(encoding, ''))}."
    )
    rivals = [f"{named(key)} gives {quote(others[key])}" for key in _LATIN if key in others]
    advice = "If those letters are wrong, choose another encoding"
    advice += f": {', and '.join(rivals[:2])}." if rivals else "."
    return Finding("assumed_encoding", "warning" if rivals else "info", (), message, advice)
