"""Test the advice on the visitor's table, and hand over a model."""

import streamlit as st

from metarec.charts.style import name_of
from metarec.dashboard import ui
from metarec.dashboard.sections import check, use

st.title("Check and use", anchor=False)
visit, _ = ui.require_profile()
with ui.refusals(), st.spinner(ui.ADVISING):
    advice = visit.recommendation()
job = visit.work().jobs.get("check")

if job and not job.done:
    ui.lead("Checking on your table. You can look at other pages meanwhile.")
    check.follow(job, check.scores)
    st.stop()

checked = job.result if job and not check.failed(job) else None
if checked is None or not checked.tested:
    ui.lead("Is the advice true for your table?")
    st.write(
        "A check trains each classifier on most of your rows, and tests it on the rest, ten times "
        "over."
    )
    if checked:
        check.scores(checked)
    check.controls(visit, advice)
    st.stop()

ui.lead(checked.verdict)
check.scores(checked)
ui.findings(finding for finding in checked.findings if finding not in advice.findings)

st.subheader("Take a model away", anchor=False)
finishers = list(checked.scores.classifier)
key = st.selectbox(
    "Classifier",
    finishers,
    format_func=name_of,
    key=f"{visit.id} model {finishers}",
    persist_state="session",
)
trained = use.train(visit, checked, key)
if trained:
    use.take_away(visit, trained)
new_rows = st.container()

st.subheader(f"A closer look at {name_of(key)}", anchor=False)
check.details(checked, key)
if trained:
    use.importance(trained)

st.subheader("Check others", anchor=False)
check.controls(visit, advice)

if trained:
    with new_rows:
        st.subheader("Predict new rows", anchor=False)
        use.predict(visit, trained)
