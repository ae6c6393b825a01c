"""Predict with a model that was saved earlier. It needs no training table."""

import streamlit as st

from metarec.dashboard import session, ui
from metarec.dashboard.use import case, choices, predicting, saved

ui.header("Use a saved model")
kept = session.kept().others
opened = saved.choose(kept)
if opened is None:
    st.stop()

tabs = {choices.PREDICT: lambda: predicting.draw(opened.model, opened.id, kept, opened.work)}
if rows := kept.get(predicting.NEW_ROWS):
    tabs[choices.CASE] = lambda: case.draw(opened.model, rows, kept)
choices.draw_tabs(tabs, kept, "saved")
