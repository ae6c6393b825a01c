"""Test the advice on the visitor's table, and hand over a model."""

import streamlit as st

from metarec.dashboard import check_section, ui, use_section
from metarec.dashboard.charts.style import name_of

st.title("Check and use", anchor=False)
visit, _ = ui.require_profile()
with ui.refusals(), st.spinner(ui.ADVISING):
    advice = visit.recommendation()
job = visit.work().jobs.get("check")

if job and not job.done:
    ui.lead("Checking on your table. You can look at other pages meanwhile.")
    check_section.follow(job, check_section.scores)
    st.stop()

checked = job.result if job and not check_section.failed(job) else None
if checked is None or not checked.tested:
    ui.lead("Is the advice true for your table?")
    st.write(
        "A check trains each classifier on most of your rows, and tests it on the rest, ten times "
        "over."
    )
    if checked:
        check_section.scores(checked)
    check_section.controls(visit, advice)
    st.stop()

ui.lead(checked.verdict)
check_section.scores(checked)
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
trained = use_section.train(visit, checked, key)
if trained:
    use_section.take_away(visit, trained)
new_rows = st.container()

st.subheader(f"A closer look at {name_of(key)}", anchor=False)
check_section.details(checked, key)
if trained:
    use_section.importance(trained)

st.subheader("Check others", anchor=False)
check_section.controls(visit, advice)

if trained:
    with new_rows:
        st.subheader("Predict new rows", anchor=False)
        use_section.predict(visit, trained)
