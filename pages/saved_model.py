"""Predict with a model that was saved earlier. It needs no training table."""

from functools import partial

import streamlit as st

from metarec.dashboard import session, ui
from metarec.dashboard.use import choices, predicting, saved

ui.header("Use a saved model", about_table=False)
kept = session.kept().others
opened = saved.choose(kept)
if opened is None:
    st.stop()

tabs = {
    choices.PREDICT: partial(
        predicting.draw, opened.model, saved.colours(opened.model), opened.id, kept, opened.work
    ),
    choices.CASE: partial(saved.try_a_case, opened.model, kept),
}
choices.draw_tabs(tabs, kept, "saved")
