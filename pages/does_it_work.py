"""Whether the advice deserves trust, and whether the paper's claims hold."""

import streamlit as st

from metarec.dashboard.sections import advice, paper
from metarec.metabase.store import MetaBase
from metarec.study.results import Study

st.title("Does it work?", anchor=False)
ours, papers = st.tabs(["metarec's advice", "The paper's experiment"])
with ours:
    advice.draw(Study.shipped())
with papers:
    paper.draw(MetaBase.shipped(), Study.shipped())
