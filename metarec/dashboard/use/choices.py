"""Controls whose values outlive a change of tab, of page, and a reload."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from metarec.dashboard import session

MODEL, DECISION, CASE = "Your model", "Your decision", "Try a case"
PREDICT, COLUMNS, MORE_ROWS = "Predict new rows", "What matters", "Would more rows help?"


def kept_in(choices: dict[str, Any], name: str, default: Any, owner: str = "") -> dict[str, Any]:
    """Arguments for a widget that shows a choice, or else the default, and stores a new one."""
    arguments = session.stored_in(choices, name, owner)
    st.session_state[arguments["key"]] = choices.get(name, default)
    return arguments


def to_tab(choices: dict[str, Any], label: str, tab: str, *, main: bool = True) -> None:
    """Draw a button that leads on to another tab."""
    look: dict[str, Any] = {"type": "primary" if main else "secondary", "icon_position": "right"}
    if st.button(label, icon=":material/arrow_forward:", **look):
        choices["tab"] = tab
        st.rerun()


def draw_tabs(tabs: Mapping[str, Callable[[], None]], choices: dict[str, Any], owner: str) -> None:
    """Draw the tabs, and the content of the open one alone."""
    if choices.get("tab") not in tabs:
        choices.pop("tab", None)
    places = st.tabs(list(tabs), **kept_in(choices, "tab", next(iter(tabs)), owner))
    for place, draw in zip(places, tabs.values(), strict=True):
        if place.open:
            with place:
                draw()


def uploader(label: str, name: str, take: Callable[[str, bytes], None]) -> None:
    """Hand a file's name and content over, and empty the uploader, which keeps no copy."""
    count = f"{name} uploads"
    key = f"{name} {st.session_state.get(count, 0)}"

    def taken() -> None:
        if file := st.session_state[key]:
            st.session_state[count] = st.session_state.get(count, 0) + 1
            take(*session.taken(file))

    st.file_uploader(label, key=key, on_change=taken)
