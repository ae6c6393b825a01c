"""A look at the visitor's columns, and the controls that say which to use, and as what."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.visit import Visit
from metarec.errors import InputError
from metarec.report.tables import KIND_NAMES
from metarec.tables.kinds import KINDS, kind_of
from metarec.tables.preparing import TEXT_AS

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_PIXELS = 50, 100, 236


def target(visit: Visit) -> None:
    """Draw the choice of the column to predict."""
    key = f"{visit.id} target"
    st.session_state[key] = visit.target()
    st.selectbox(
        "Column to predict",
        visit.column_names(),
        key=key,
        on_change=lambda: visit.predict(st.session_state[key]),
    )


def controls(visit: Visit) -> None:
    """Draw a panel of the choices of columns and their kinds, if the file could be read."""
    try:
        names = visit.column_names()
    except InputError:
        return
    given, used_as = visit.preparing_options, _kinds_in_use(visit)
    aside = [name for name, kind in used_as.items() if kind == "set_aside"]

    def choose(label: str, among: list[str], chosen: list[str], take: Callable[..., None]) -> None:
        key = f"{visit.id} {label}"
        st.session_state[key] = chosen
        st.multiselect(
            label,
            among,
            key=key,
            on_change=lambda: take(st.session_state[key]),
            placeholder="No columns",
        )

    def set_list(choice: str, picked: list[str]) -> None:
        dormant = [name for name in getattr(visit, choice) if name not in names]
        setattr(visit, choice, dormant + picked)

    def set_kind(kind: str, picked: list[str]) -> None:
        others = {name: k for name, k in visit.kinds.items() if k != kind or name not in names}
        visit.kinds = others | dict.fromkeys(picked, kind)

    with ui.panel("Leave columns out, or change their kind", icon=":material/view_column:"):
        with st.grid(2):
            choose("Leave out", names, given["leave_out"], partial(set_list, "leave_out"))
            automatic = [name for name in aside if name not in given["leave_out"]]
            among = list(dict.fromkeys(given["keep"] + automatic))
            choose("Put back what was set aside", among, given["keep"], partial(set_list, "keep"))
        with st.grid(3):
            for kind in (kind for kind in KINDS if kind != "set_aside"):
                chosen = [name for name, k in given["kinds"].items() if k == kind]
                choose(f"Treat as {KIND_NAMES[kind]}", names, chosen, partial(set_kind, kind))
            if "text" in used_as.values():
                st.selectbox(
                    "Learn from free text by its",
                    list(TEXT_AS),
                    list(TEXT_AS).index(visit.text_as),
                    TEXT_AS.__getitem__,
                    help="Weighted words use every word, in any language, and usually do better.",
                    **ui.bound_to(visit, "text_as"),
                )


def preview(visit: Visit) -> None:
    """Draw the first rows with the target in front, and a list of the columns."""
    table, (rows, columns) = visit.table(), st.tabs(["First rows", "Columns"], key="preview")
    shown = list(dict.fromkeys([visit.target(), *table.columns[:_PREVIEW_COLUMNS]]))
    first = visit.remembered("first rows", lambda: ui.as_text(table.head(_PREVIEW_ROWS)[shown]))
    rows.dataframe(first, hide_index=True, height=_PREVIEW_PIXELS)
    overview = visit.remembered("overview", lambda: _overview(visit))
    columns.dataframe(overview, hide_index=True, height=_PREVIEW_PIXELS)


def _overview(visit: Visit) -> pd.DataFrame:
    """Return a row for each column: how it is used, and how much of it is empty."""
    table, kinds, answer = visit.table(), _kinds_in_use(visit), visit.target()
    used_as = [
        "the answer to predict" if name == answer else KIND_NAMES[kinds.get(name) or kind_of(cells)]
        for name, cells in table.items()
    ]
    return pd.DataFrame(
        {"Column": table.columns, "Used as": used_as, "Empty cells": table.isna().sum().to_numpy()}
    )


def _kinds_in_use(visit: Visit) -> dict[str, str]:
    with suppress(InputError):
        return dict(visit.dataset().columns)
    return {}
