"""Take a model file from a visitor. Only one that this installation signed is ever unpacked."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from metarec.charts.style import class_colours, name_of
from metarec.dashboard import ui
from metarec.dashboard.use import case, choices, predicting
from metarec.dashboard.work import Work
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.training.model import Model
from metarec.wording import quote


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
            st.markdown(
                "1. **Choose the model file** that Check and use gave you. You don't need the "
                "table that it learnt from.\n"
                "1. **Upload the rows** to predict.\n"
                "1. **Download them** with a prediction, its chance and its reasons."
            )
            st.caption(
                "A model file can hold a program, so this page opens only those that were saved "
                "by this installation of metarec, from the dashboard, a command or Python."
            )
            ui.next_step("I have no model yet", "pages/start.py", main=False)
    else:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(_about(opened), width="stretch")
            with st.popover("Open another", size="small"):
                _uploader(kept)
    if refusal := st.session_state.pop("model refusal", None):
        st.error(for_markdown(refusal), icon=":material/error:")
    return opened


def colours(model: Model) -> list[str]:
    """A colour for each class. The file has no class sizes, but its rule favours the rare ones."""
    order = list(range(len(model.labels)))
    if rule := model.decision:
        order.sort(key=lambda k: (rule.class_weights[k], k == rule.positive))
    found = class_colours(map(str, order))
    return [found[str(k)] for k in sorted(order)]


def try_a_case(model: Model, kept: dict[str, Any]) -> None:
    """With no training table, a case starts from one of the rows to predict."""
    if rows := kept.get(predicting.NEW_ROWS):
        case.draw(model, colours(model), rows, kept)
    else:
        ui.lead("Upload some rows, and the form starts from one of them.")
        predicting.uploader(kept)


def _about(opened: Opened) -> str:
    model = opened.model
    made = (
        f"a blend of {len(model.members)}" if len(model.members) > 1 else name_of(model.classifier)
    )
    what = f"{quote(opened.name, 40)} predicts {quote(model.target, 40)}"
    return f"**{for_markdown(what)}** {for_markdown(f'with {made}. {model.promise}')}"


def _uploader(kept: dict[str, Any]) -> None:
    def take(name: str, content: bytes) -> None:
        try:
            kept["saved model"] = Opened(name, Model.from_signed(content, quote(name)))
        except InputError as refusal:
            st.session_state["model refusal"] = str(refusal)

    choices.uploader("A saved model", "model file", take)
