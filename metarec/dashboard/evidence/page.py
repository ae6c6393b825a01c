"""What several evidence pages draw."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.evidence import card, controls, stored
from metarec.escaping import for_markdown
from metarec.metabase.store import MetaBase

_VERDICT_COLOURS = {"Holds": "blue", "Met": "blue", "Partly holds": "gray"}


def begin(title: str, questions: Sequence[str], key: str = "") -> tuple[MetaBase, str]:
    """Draw the header, the page's questions and the search. Returns the meta-base and the view."""
    ui.header(title)
    sources = stored.sources()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = controls.choose_view(questions, key) if len(questions) > 1 else questions[0]
        if len(questions) == 1:
            st.markdown(view, width="content")
        if sources.metabase:
            whose = "Your meta-base" + " and the shipped one" * sources.joined
            st.badge(whose, icon=":material/database:", color="gray")
        st.space("stretch")
        card.search(sources.base)
    return sources.base, view


def verdicts(table: pd.DataFrame) -> None:
    """Draw claims or targets, our figure, and the verdict: the table's last three columns."""
    for claim, ours, verdict in table.iloc[:, -3:].itertuples(index=False):
        with st.container(gap=None):
            colour = _VERDICT_COLOURS.get(verdict, "orange")
            st.markdown(f":{colour}-badge[{verdict}] {for_markdown(claim)}")
            st.caption(for_markdown(ours))
