"""“Check and use” until there is a model: start a check, follow it, and say why it stopped."""

import streamlit as st

from metarec.charts import scores, your_table
from metarec.charts.style import name_of
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.dashboard import ui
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
            st.caption("Predicted, not yet tested.")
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


def why_stopped(visit: Visit) -> None:
    """Say, once, why the last job gave no model."""
    work = visit.work()
    job = work.jobs.get(building.BUILD)
    if not job or not job.done or not (why := progress.why_not(job)):
        return
    stays = " Your earlier model stays." * bool(building.built(visit))
    checked = building.unfinished(work)
    if not job.cancelled:
        st.error(for_markdown(why) + stays, icon=":material/error:")
        return
    if checked and len(checked.predictions) < len(checked.candidates):
        why = f"Cancelled: {len(checked.predictions)} of {len(checked.candidates)} finished."
    st.info(why + stays, icon=":material/stop_circle:")


def _so_far(checked: Check | None) -> None:
    if checked and checked.predictions:
        ui.plot(scores.measured(checked, most=_LEADERS), "scores-so-far")
        st.caption(f"The scores so far. {tables.READ_SCORES}")
