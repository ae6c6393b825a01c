"""The name, the mark and the layout that every page has. The colours are in .streamlit/."""

from pathlib import Path

import streamlit as st

ASSETS = Path(__file__).with_name("assets")
_SIDEBAR_PIXELS = 240


def apply() -> None:
    """Call before anything is drawn."""
    mark = str(ASSETS / "mark.svg")
    st.set_page_config(
        page_title="metarec", page_icon=mark, layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS
    )
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=mark)
    st.html(ASSETS / "style.css")
