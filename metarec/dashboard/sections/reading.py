"""The controls with which a visitor corrects how a file was read. Any `Upload` can have them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.upload import Upload
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.tables.formats.decoding import ENCODINGS
from metarec.tables.formats.result import Reading
from metarec.tables.formats.separators import SEPARATORS
from metarec.wording import quote

_SEPARATOR_NAMES = {character: name for name, character in SEPARATORS.items()}
_DECIMAL_MARKS = {".": "Point, as in 1.5", ",": "Comma, as in 1,5"}
_DAY_FIRST = {True: "01/02 is 1 February", False: "01/02 is 2 January"}
_GUESS = "Work it out"


def how_it_was_read(reading: Reading) -> str:
    """Say, in Markdown, what was assumed about the file."""
    parts = [f"Read as {reading.format}"]
    if reading.sheet is not None:
        parts.append(f"sheet {quote(reading.sheet)}")
    if reading.separator:
        parts.append(f"{_SEPARATOR_NAMES[reading.separator]} between cells")
    if reading.encoding not in (None, "ascii"):
        name = ENCODINGS.get(str(reading.encoding).removesuffix("-sig"), reading.encoding)
        parts.append(f"{name} letters")
    if reading.header_row is not None:
        parts.append(
            f"column names in row {reading.header_row}" if reading.header_row else "no header row"
        )
    return for_markdown(", ".join(parts) + ".")


def controls(upload: Upload, *, values: bool = True, expanded: bool = False) -> None:
    """Draw a panel of the options for reading. They stay within reach when the reading fails.

    Without ``values``, the decimal mark and the order of day and month are not offered.
    """
    with suppress(InputError):
        upload.reading()
    last, options = upload.last_reading, upload.file_options
    if last:
        _letters(upload, last)
    label = "Correct how the file was read"
    with ui.panel(label, expanded=expanded, icon=":material/build:"), st.grid(3):
        if last and last.sheets:
            _choice(upload, "Sheet", options, "sheet", {name: name for name in last.sheets})
        if last is None or last.header_row is not None:
            st.number_input(
                "Header row (0 if none)",
                min_value=0,
                placeholder=_GUESS,
                help="The row that holds the columns' names, counted from 1.",
                **_showing(upload, options, "header_row"),
            )
        if last is None or last.encoding:
            _choice(upload, "Separator between cells", options, "separator", _SEPARATOR_NAMES)
            _choice(upload, "Encoding (if letters look wrong)", options, "encoding", ENCODINGS)
        if values:
            _choice(upload, "Decimal mark", upload.value_options, "decimal", _DECIMAL_MARKS)
            _choice(upload, "Order of day and month", upload.value_options, "day_first", _DAY_FIRST)


def _letters(upload: Upload, reading: Reading) -> None:
    """Where the encoding is in doubt, offer each by how the file's own words would look."""
    looks = upload.remember("looks", reading.other_encodings, reading.encoding, reading.doubtful)
    if len(looks) < 2:
        return
    key = f"{upload.id} letters"
    st.session_state[key] = next(iter(looks))
    st.selectbox(
        "Do these words look right? If not, choose another encoding",
        list(looks),
        format_func=lambda encoding: f"{looks[encoding]}  ({ENCODINGS.get(encoding, encoding)})",
        key=key,
        on_change=lambda: upload.file_options.update(encoding=st.session_state[key]),
    )


def _choice(
    upload: Upload, label: str, options: dict[str, Any], name: str, names: Mapping[Any, str]
) -> None:
    st.selectbox(
        label,
        [None, *names],
        format_func=lambda value: names.get(value, _GUESS),
        placeholder=_GUESS,
        **_showing(upload, options, name),
    )


def _showing(upload: Upload, options: dict[str, Any], name: str) -> dict[str, Any]:
    """Arguments for a widget that shows an option, and sets or removes it."""
    key = f"{upload.id} {name}"
    st.session_state[key] = options.get(name)

    def apply() -> None:
        options[name] = st.session_state[key]
        if options[name] is None:
            del options[name]

    return {"key": key, "on_change": apply}
