"""Take a model file from a visitor. Only one that this installation signed is ever unpacked."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from metarec.charts.style import name_of
from metarec.dashboard import ui
from metarec.dashboard.work import Work
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.training.model import Model
from metarec.wording import count, join, quote


@dataclass(frozen=True)
class Opened:
    """A model, its file's name, and the jobs that use it."""

    name: str
    model: Model
    id: str = field(default_factory=lambda: uuid4().hex)
    work: Work = field(default_factory=Work)


def choose(kept: dict[str, Any]) -> Opened | None:
    """Draw the uploader, or the model that is open. A refused file leaves that one as it is."""
    opened: Opened | None = kept.get("saved model")
    if opened is None:
        ui.lead("Predict new rows with a model that you downloaded earlier.")
        left, right = st.columns([5, 6], gap="medium")
        with left:
            _uploader(kept)
        with right:
            st.write(
                "Choose the file that “The model” gave you on Check and use, usually "
                "`model.joblib`. You don't need the table that it learnt from."
            )
            st.caption(
                "A model file can hold a program, so this page opens only those that were saved "
                "by this installation of metarec, from the dashboard, a command or Python."
            )
            ui.next_step("I have no model yet", "pages/start.py", main=False)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_about(opened), width="stretch")
            with st.popover("Open another"):
                _uploader(kept)
    if refusal := st.session_state.get("model refusal"):
        st.error(for_markdown(refusal), icon=":material/error:")
    return opened


def _about(opened: Opened) -> str:
    model = opened.model
    members, columns = join(map(name_of, model.members)), len(model.cleaner.formats_)
    made = f"a blend of {members}" if len(model.members) > 1 else members
    what = f"{quote(opened.name, 40)} predicts {quote(model.target, 40)}"
    how = f"from {count(columns, 'column')}, with {made}. {model.promise}"
    return f"**{for_markdown(what)}** {for_markdown(how)}"


def _uploader(kept: dict[str, Any]) -> None:
    def take() -> None:
        st.session_state["model refusal"] = None
        if file := st.session_state["model file"]:
            try:
                model = Model.from_signed(file.getvalue(), quote(file.name))
            except InputError as refusal:
                st.session_state["model refusal"] = str(refusal)
            else:
                kept["saved model"] = Opened(file.name, model)

    st.file_uploader("A saved model", key="model file", on_change=take)
