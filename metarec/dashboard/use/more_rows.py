"""The tab “Would more rows help?”."""

from functools import partial

import streamlit as st

from metarec.charts import explaining
from metarec.dashboard import ui
from metarec.dashboard.use import building, choices, progress
from metarec.dashboard.visit import Visit
from metarec.escaping import for_markdown
from metarec.training.learning_curve import LearningCurve, run_learning_curve
from metarec.training.training import Trained

_JOB = "learning curve"


def found(visit: Visit, trained: Trained) -> LearningCurve | None:
    """This model's curve, if the visitor has asked for it and it is ready."""
    work = visit.work()
    return work.jobs[_JOB].result if work.about.get(_JOB) == trained.id else None


def draw(visit: Visit, trained: Trained) -> None:
    """Draw the tab. Opening it starts the work."""
    key, seconds = trained.model.classifier, building.seconds_allowed(visit)
    task = partial(run_learning_curve, trained.check, key, seconds)
    curve = progress.result_of(
        visit.work(), _JOB, trained.id, task, "Training again on a half, a quarter, and fewer."
    )
    if curve is None:
        return
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        ui.lead(curve.answer)
        part = ", the largest part of the blend," * (len(trained.model.members) > 1)
        st.write(
            f"{for_markdown(curve.classifier)}{part} was trained on fewer and fewer of your rows, "
            "and always tested on the same ones as in the check (a learning curve)."
        )
        if curve.remarks:
            st.write(for_markdown(" ".join(curve.remarks)))
        st.caption("Each doubling usually gives less than the last. A new column can give more.")
        choices.to_tab(visit.choices, "Download the model", choices.MODEL)
    with picture:
        ui.chart(explaining.learning(curve), curve.points, "learning-curve", explaining.READ_CURVE)
