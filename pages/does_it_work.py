"""Whether the advice deserves trust, and whether the paper's claims hold."""

import streamlit as st

from metarec.dashboard import advice_section, paper_section
from metarec.metabase.store import MetaBase
from metarec.study.results import Study

st.title("Does it work?", anchor=False)
ours, papers = st.tabs(["metarec's advice", "The paper's experiment"])
with ours:
    advice_section.draw(Study.shipped())
with papers:
    paper_section.draw(MetaBase.shipped(), Study.shipped())
