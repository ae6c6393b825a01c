"""Tie one tab to its table, and to what is kept for its browser.

Each tab has a table of its own. A new or reloaded tab begins with the one that was used last.
"""

from typing import Any, cast

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from metarec.dashboard.cookie import secret_in
from metarec.dashboard.keeping import HEARTBEAT_SECONDS, KEEPER, Kept
from metarec.dashboard.visit import Visit


def kept() -> Kept:
    """What is kept for this browser. Without our cookie, it lasts as long as the tab."""
    if secret := secret_in(st.context.cookies):
        # A browser sends its cookie for a page from any port of this host, so the origin counts.
        return KEEPER.of(f"{secret} {st.context.headers.get('Origin')}")
    own: Kept = st.session_state.setdefault("kept", Kept())
    return own


def resume() -> None:
    """Call at the start of every run, before a page is drawn."""
    browser, visit = kept(), current_visit()
    if visit:
        browser.visit = visit
    elif browser.visit:
        st.session_state.visit = browser.visit
    _forget_old_widgets()
    with st.container(key="unseen-heartbeat"):
        _stay_present()


def _forget_old_widgets() -> None:
    """Streamlit keeps the callbacks of every widget that a tab has had, and so their tables."""
    table, run = id(current_visit()), get_script_run_ctx()
    if run and st.session_state.get("drawn") != table:
        st.session_state.drawn = table
        run.session_state._state._new_widget_state.widget_metadata.clear()


@st.fragment(run_every=HEARTBEAT_SECONDS)
def _stay_present() -> None:
    kept()


def current_visit() -> Visit | None:
    """This tab's table, if one has been chosen."""
    visit: Visit | None = st.session_state.get("visit")
    return None if visit is None or visit.is_closed else visit


def taken(file: UploadedFile) -> tuple[str, bytes]:
    """Return an upload's name and content, and drop the copy that Streamlit keeps for the tab.

    Give the uploader a new key afterwards, since its file is gone.
    """
    if run := get_script_run_ctx():
        files = cast(MemoryUploadedFileManager, run.uploaded_file_mgr)
        files.remove_file(run.session_id, file.file_id)
    return file.name, file.getvalue()


def begin(visit: Visit) -> None:
    """Turn to another table. If the last one has results, the visitor can go back to it."""
    browser, last = kept(), current_visit()
    if last and last.has_work:
        browser.earlier = last
    elif browser.earlier is visit:
        browser.earlier = None
    st.session_state.visit = browser.visit = visit


def start_again() -> None:
    """Forget this browser's tables, choices and results."""
    if visit := current_visit():
        visit.close()
    kept().clear()
    st.session_state.clear()


def stored_in(choices: dict[str, Any], name: str, owner: str = "") -> dict[str, Any]:
    """Arguments that make a widget write its value to ``choices``, which outlive page and reload.

    Give the widget ``choices.get(name, default)`` as its value. ``owner`` tells apart the same
    choice for different tables or models.
    """
    key = f"{owner} {name}"
    return {"key": key, "on_change": lambda: choices.update({name: st.session_state[key]})}
