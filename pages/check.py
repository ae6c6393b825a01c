"""Test the advice on the visitor's table, and hand over a model."""

import streamlit as st

from metarec.charts.style import colours_by_number
from metarec.dashboard import ui
from metarec.dashboard.sections import check
from metarec.dashboard.use import (
    building,
    case,
    choices,
    columns,
    decision,
    more_rows,
    overview,
    predicting,
)

ui.header("Check and use")
visit, _ = ui.require_profile()
work = visit.work()
is_running = work.running(building.BUILD)
built = building.built(visit)
if built is None:
    (check.follow if is_running else check.invite)(visit)
    st.stop()

check.follow_another(visit)
columns.begin(visit, built.trained)
decided = decision.decided(visit, built.trained)
model, colours = decided.model, colours_by_number(decided.outcome.class_counts)
tabs = {
    choices.MODEL: lambda: overview.draw(visit, built),
    choices.DECISION: lambda: decision.draw(visit, built.trained),
    choices.CASE: lambda: case.draw(model, colours, visit, visit.choices, choices.PREDICT),
    choices.PREDICT: lambda: predicting.draw(model, colours, decided.id, visit.choices, work),
    choices.COLUMNS: lambda: columns.draw(visit, built.trained),
    choices.MORE_ROWS: lambda: more_rows.draw(visit, built.trained),
}
choices.draw_tabs(tabs, visit.choices, visit.id)
