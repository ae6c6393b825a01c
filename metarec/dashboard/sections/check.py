"""“Check and use” until there is a model: start a check, follow it, and say why it stopped."""

import streamlit as st

from metarec.charts import scores, your_table
from metarec.charts.style import name_of
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.dashboard import ui
from metarec.dashboard.tables import about_the_unranked
from metarec.dashboard.use import believing, building, overview, progress
from metarec.dashboard.visit import Visit
from metarec.escaping import for_markdown
from metarec.report import tables
from metarec.training.results import Check

_LEADERS = 7
_STEPS = """
1. **Look for traps:** repeated subjects, a drift in time, and columns that give the answer away.
1. **Test each classifier** on rows that it has not learnt from (cross-validation).
1. **Train the best, or a blend of them,** on all your rows.
"""


def has_begun(visit: Visit) -> bool:
    """Whether a model for the visitor's present choices is there, or under way."""
    return bool(visit.work().running(building.BUILD)) or building.is_current(visit)


def start(visit: Visit) -> None:
    """Check the short list and build a model, unless that is under way or done."""
    if not has_begun(visit):
        visit.choices.pop("tab", None)
        building.from_the_start(visit)


def invite(visit: Visit) -> None:
    """Say what a check does, and offer one."""
    if why := why_stopped(visit):
        st.info(for_markdown(why))
    with ui.refusals(), st.spinner(ui.ADVISING):
        advice = visit.recommendation()
    words, picture = st.columns([5, 6], gap="medium")
    with words:
        ui.lead("Is the advice true for your table?")
        st.markdown(_STEPS)
        keys = st.multiselect(
            "Classifiers to check", list(CLASSIFIERS), advice.to_check, name_of, wrap=True
        )
        buttons = st.container(horizontal=True)
        believing.put_back(visit)
    with picture:
        if (stopped := building.unfinished(visit.work())) and stopped.predictions:
            _so_far(stopped)
        else:
            ui.plot(your_table.ranking(advice, _LEADERS), "ranking")
            st.caption(f"Predicted, not yet tested. {about_the_unranked(advice)}")
    with ui.panel("Related rows, and the time allowed", icon=":material/call_split:"):
        splitting = believing.splitting_controls(visit)
        overview.minutes(visit)

    these = buttons.button("Check these and build my model", type="primary")
    if buttons.button(f"Check all {len(CLASSIFIERS)}") or these:
        named = None if set(keys) == set(advice.to_check) else keys
        with words:
            believing.change(visit, named if these else list(CLASSIFIERS), splitting=splitting)


def follow(visit: Visit) -> None:
    """Show the first check at work."""
    job = visit.work().jobs[building.BUILD]
    words, picture = st.columns([5, 6], gap="medium")
    with words:
        ui.lead("Checking on your table.")
        st.markdown(_STEPS)
        st.caption("You can look at other pages meanwhile.")
    with picture:
        progress.follow(job, _so_far)


def why_stopped(visit: Visit) -> str | None:
    """Why the last job gave no model, if it did not."""
    work = visit.work()
    job = work.jobs.get(building.BUILD)
    if not job or not job.done:
        return None
    checked = building.unfinished(work)
    if job.cancelled and checked and len(checked.predictions) < len(checked.candidates):
        return f"Cancelled: {len(checked.predictions)} of {len(checked.candidates)} finished."
    return progress.why_not(job)


def follow_another(visit: Visit) -> None:
    """Show a later job at the foot of the window, in view of wherever it was started."""
    work = visit.work()
    job = work.jobs[building.BUILD]
    if not job.done:
        with st.bottom:
            progress.follow(job)
    elif (why := why_stopped(visit)) and work.about.get("dismissed") is not job:
        with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"{for_markdown(why)} Your earlier model stays.")
            st.button("OK", on_click=lambda: work.about.update(dismissed=job))


def _so_far(checked: Check | None) -> None:
    if checked and checked.predictions:
        ui.plot(scores.measured(checked, most=_LEADERS), "scores-so-far")
        st.caption(f"The scores so far. {tables.READ_SCORES}")
