"""The first half of “Check and use”: start a check, follow it, and show what it found."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from metarec.advice.recommendation import Recommendation
from metarec.charts.style import name_of
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.dashboard import tables, ui
from metarec.dashboard.charts import checked as charts
from metarec.dashboard.visit import Visit
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.tables.kinds import kind_of
from metarec.training.checking import start_check
from metarec.training.folds import Splitting, suggestions
from metarec.training.job import Job
from metarec.training.results import Check
from metarec.wording import duration

MINUTES = [1, 2, 5, 10, 30]


def controls(visit: Visit, advice: Recommendation) -> None:
    """Draw the choices, and the button that starts a check."""
    dataset, top = advice.profile.dataset, advice.to_check
    kept: dict[str, Any] = {"persist_state": "session"}
    task = f"{visit.id} {dataset.target} {visit.file_options}"
    keys = st.multiselect(
        "Classifiers to check", list(CLASSIFIERS), top, name_of, key=f"{task} check {top}", **kept
    )
    suggested = visit.remembered("suggestions", lambda: suggestions(dataset))
    with st.expander("Related rows, and the time allowed", expanded=bool(suggested)):
        ui.findings(suggested)
        left, right = st.columns(2)
        group = left.selectbox(
            "Group column",
            list(dataset.source),
            None,
            placeholder="None",
            help="If one customer or patient has several rows, name the column that says whose "
            "they are. They are then never split between learning and testing.",
            key=f"{task} group",
            **kept,
        )
        time = right.selectbox(
            "Time column",
            [name for name, column in dataset.source.items() if kind_of(column) != "categorical"],
            None,
            placeholder="None",
            help="Only earlier rows are then used to predict later ones.",
            key=f"{task} time",
            **kept,
        )
        minutes = st.select_slider("Minutes allowed", MINUTES, 5, key="minutes", **kept)

    with st.container(horizontal=True):
        chosen = st.button("Check these", type="primary")
        everything = st.button(f"Check all {len(CLASSIFIERS)}")
    if chosen or everything:
        with ui.refusals():
            wanted, splitting = "all" if everything else keys, Splitting(group, time)
            visit.work().start(
                "check",
                lambda: start_check(advice, wanted, splitting, 60 * minutes),
            )
        st.rerun()


@st.fragment(run_every=0.5)
def follow(job: Job[Any], so_far: Callable[[Any], None] | None = None) -> None:
    """Show a running job's progress, and draw the whole page again when it ends."""
    if job.done:
        st.rerun()
    left = "" if job.seconds_left is None else f" · about {duration(max(job.seconds_left, 1))} left"
    st.progress(job.share, text=job.stage + left)
    st.button("Cancel", on_click=job.cancel, icon=":material/close:")
    if so_far and job.result is not None:
        so_far(job.result)


def failed(job: Job[Any]) -> bool:
    """Show why a job has no result, if it has none."""
    if job.error and not isinstance(job.error, InputError):
        raise job.error
    if job.error and job.cancelled:
        st.info("Cancelled.")
    elif job.error:
        st.error(for_markdown(job.error))
    return job.error is not None


def scores(checked: Check) -> None:
    """Draw the scores that there are, and say why the others are missing."""
    if checked.tested:
        ui.chart(charts.scores(checked), checked.scores, "scores")
        st.caption(for_markdown(checked.method))
        ui.text_table(tables.scores(checked))
    for note in checked.failure_notes:
        st.warning(for_markdown(note))


def details(checked: Check, key: str) -> None:
    """Draw where one classifier goes right and wrong."""
    st.write(for_markdown(checked.commonest_mistake(key)))
    mistakes, classes, curve = st.tabs(["Its mistakes", "Class by class", "ROC curve"])
    with mistakes:
        counts = checked.confusion(key)
        ui.chart(
            charts.confusion(counts),
            counts.reset_index(names="real class", allow_duplicates=True),
            "confusion",
        )
        st.caption(
            "Right answers lie on the diagonal. Every other number counts a kind of mistake."
        )
    with classes:
        ui.text_table(tables.by_class(checked, key))
    with curve:
        curves = checked.roc(key)
        ui.chart(charts.roc(curves, checked.sample.class_counts), curves, "roc")
        st.caption(
            "Flagging more rows finds more of a class, and raises more false alarms. The nearer "
            "the top left corner, the better. The dashed line is a coin toss."
        )
