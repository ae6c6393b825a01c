"""The tab “What matters”: the columns on which the model relies."""

from contextlib import suppress

import streamlit as st

from metarec.charts import scores
from metarec.dashboard import ui
from metarec.dashboard.use import admission, choices, progress
from metarec.dashboard.visit import Visit
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.training.importance import about_importance
from metarec.training.training import Trained


def begin(visit: Visit, trained: Trained) -> None:
    """Start early, so that the tab and the report need not wait."""
    with suppress(InputError):  # the machine is busy, which the tab says if it is opened
        admission.once(visit.work(), "importance", trained.id, trained.with_importance)


def draw(visit: Visit, trained: Trained) -> None:
    """Draw the tab."""
    doing = "Finding the columns on which the model relies."
    if not progress.result_of(
        visit.work(), "importance", trained.id, trained.with_importance, doing
    ):
        return
    if trained.importance is None:
        ui.lead("Trying the columns failed, or took over a minute.")
        choices.to_tab(visit.choices, choices.MORE_ROWS, choices.MORE_ROWS)
        return
    member = trained.check.name(next(iter(trained.model.members)))
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        ui.lead(about_importance(trained.importance))
        st.write(
            "Each column was scrambled in turn, on rows that the model had not learnt from. The "
            "further the score falls, the more the column matters (permutation importance)."
        )
        st.write("Would you know the top ones at the time of predicting? If not, leave them out.")
        blend = f" Of the blend, its largest part was tried: {for_markdown(member)}."
        st.caption(
            "Two columns that say the same thing can both look unimportant, and a column that "
            f"matters need not be a cause.{blend * (len(trained.model.members) > 1)}"
        )
        choices.to_tab(visit.choices, "Would more rows help?", choices.MORE_ROWS)
    with picture:
        figure = scores.importance(trained.importance, trained.importance_metric)
        ui.chart(figure, trained.importance, "column-importance")
