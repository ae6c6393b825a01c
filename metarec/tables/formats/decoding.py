"""Bytes to text."""

import codecs

import chardet

from metarec.errors import InputError
from metarec.wording import quote

# Unicode, and the code pages of Windows.
_GUESSED = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp949",
    "cp932",
    "gb18030",
]
# A table has few words to go by, and "Café" alone is as good Cyrillic as French.
_PRIOR = {"Windows-1252": 5}


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text, and the encoding that was given or detected."""
    if not encoding:
        guesses = chardet.detect_all(
            content, ignore_threshold=True, max_bytes=len(content), include_encodings=_GUESSED
        )
        best = max(guesses, key=lambda g: g["confidence"] * _PRIOR.get(str(g["encoding"]), 1))
        encoding = best["encoding"]
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"There is no encoding {quote(encoding)}. Try utf-8 or cp1252.") from None
    except UnicodeError:
        raise InputError(
            f"The file is not whole {encoding or 'readable'} text: it is cut short, in another "
            "encoding, or not a table. Choose its encoding, or save it again as CSV in UTF-8."
        ) from None
    if "\0" in text:
        raise InputError("The file holds binary data, not a table of text. Save it again as CSV.")
    return text, codecs.lookup(encoding or "utf-8").name
