"""What every evidence page begins with."""

from collections.abc import Sequence

import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.evidence import card, controls, stored
from metarec.metabase.store import MetaBase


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
