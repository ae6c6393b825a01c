"""Bytes to text."""

import codecs

import chardet

from metarec.errors import InputError
from metarec.wording import quote

# With more code pages to choose from, the common ones are mistaken more often.
_GUESSED = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
]


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text, and the encoding that was given or detected."""
    encoding = (
        encoding
        or chardet.detect(content, max_bytes=len(content), include_encodings=_GUESSED)["encoding"]
    )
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
