"""The controls with which a visitor corrects how the file and its columns were understood."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

from metarec.dashboard.tables import KIND_NAMES
from metarec.dashboard.ui import bound_to
from metarec.dashboard.visit import Visit
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.tables.formats.delimited import SEPARATORS
from metarec.tables.formats.result import Reading
from metarec.tables.kinds import kind_of
from metarec.tables.names import unique_names
from metarec.tables.preparing import TEXT_AS
from metarec.wording import quote

_ENCODINGS = {
    "ascii": "Plain English",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac-roman": "Old Macintosh",
}
_SEPARATOR_NAMES = {character: name for name, character in SEPARATORS.items()} | {" ": "space"}


def how_it_was_read(reading: Reading) -> str:
    """Say what was assumed about the file."""
    parts = [f"Read as {reading.format}"]
    if reading.sheet is not None:
        parts.append(f"sheet {quote(reading.sheet)}")
    if reading.separator:
        parts.append(f"{_SEPARATOR_NAMES[reading.separator]} between cells")
    if reading.encoding:
        parts.append(
            f"{_ENCODINGS.get(reading.encoding.removesuffix('-sig'), reading.encoding)} letters"
        )
    if reading.header_row is not None:
        parts.append(
            f"column names in row {reading.header_row}" if reading.header_row else "no header row"
        )
    return for_markdown(", ".join(parts) + ".")


def file_controls(visit: Visit) -> None:
    """Draw the options for reading. They stay within reach when the reading fails."""
    known = st.session_state.setdefault(f"{visit.id} last reading", {"sheets": (), "text": True})
    with suppress(InputError):
        reading = visit.reading()
        known.update(sheets=reading.sheets, text=reading.encoding is not None)

    def apply(group: str, option: str) -> None:
        chosen = {**getattr(visit, group), option: st.session_state[f"{visit.id} {option}"]}
        if group == "file_options":
            visit.read_with(chosen)
        else:
            visit.value_options = chosen

    def choice(label: str, group: str, option: str, names: Mapping[Any, str]) -> None:
        values = [None, *names]
        st.selectbox(
            label,
            values,
            values.index(getattr(visit, group).get(option)),
            lambda value: names.get(value, "Work it out"),
            key=f"{visit.id} {option}",
            placeholder="Work it out",
            on_change=apply,
            args=(group, option),
        )

    left, right = st.columns(2)
    with left:
        st.number_input(
            "Row with the column names (0 if none)",
            min_value=0,
            value=visit.file_options.get("header_row"),
            placeholder="Work it out",
            key=f"{visit.id} header_row",
            on_change=apply,
            args=("file_options", "header_row"),
        )
        if known["sheets"]:
            choice("Sheet", "file_options", "sheet", {name: name for name in known["sheets"]})
        if known["text"]:
            choice("Separator between cells", "file_options", "separator", _SEPARATOR_NAMES)
            choice("Encoding (if letters look wrong)", "file_options", "encoding", _ENCODINGS)
    with right:
        choice(
            "Decimal mark",
            "value_options",
            "decimal",
            {".": "Point, as in 1.5", ",": "Comma, as in 1,5"},
        )
        choice(
            "The date 01/02/2024 is",
            "value_options",
            "day_first",
            {True: "1 February", False: "2 January"},
        )


def column_controls(visit: Visit) -> None:
    """Draw the choices of columns and their kinds, as far as the file could be read."""
    try:
        names = unique_names(visit.reading().cells.columns)[0]
    except InputError:
        return
    used_as = {}
    with suppress(InputError):
        used_as = visit.dataset().columns
    aside = [name for name, kind in used_as.items() if kind == "set_aside"]

    def columns(label: str, choice: str, options: list[str], chosen: list[str]) -> None:
        key = f"{visit.id} {choice} {chosen} {visit.file_options}"

        def apply() -> None:
            picked = st.session_state[key]
            if choice in KIND_NAMES:
                others = {name: kind for name, kind in visit.kinds.items() if kind != choice}
                visit.kinds = others | dict.fromkeys(picked, choice)
            else:
                setattr(visit, choice, picked)

        st.multiselect(label, options, chosen, key=key, on_change=apply, placeholder="No columns")

    left, right = st.columns(2)
    with left:
        columns("Leave out", "leave_out", names, visit.leave_out)
        automatic = [name for name in aside if name not in visit.leave_out]
        columns(
            "Put back what was set aside",
            "keep",
            list(dict.fromkeys(visit.keep + automatic)),
            visit.keep,
        )
        if "text" in used_as.values():
            st.selectbox(
                "Learn from free text by its",
                list(TEXT_AS),
                list(TEXT_AS).index(visit.text_as),
                TEXT_AS.__getitem__,
                help="Weighted words use every word, in any language, and usually do better.",
                **bound_to(visit, "text_as"),
            )
    with right:
        for kind in ("numeric", "categorical", "date", "text"):
            chosen = [name for name, given in visit.kinds.items() if given == kind]
            columns(f"Treat as {KIND_NAMES[kind]}", kind, names, chosen)


def column_overview(visit: Visit) -> pd.DataFrame:
    """Return a row for each column: how it is used, and how much of it is empty."""
    table, kinds = visit.table(), {}
    with suppress(InputError):
        kinds = dict(visit.dataset().columns)
    used_as = [
        "the answer to predict"
        if name == visit.target()
        else KIND_NAMES[kinds.get(name) or kind_of(column)]
        for name, column in table.items()
    ]
    return pd.DataFrame(
        {"Column": table.columns, "Used as": used_as, "Empty cells": table.isna().sum().to_numpy()}
    )
