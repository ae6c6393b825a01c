"""The two parts of the Runtime cost page."""

import pandas as pd
import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.charts import advice as charts
from metarec.dashboard.charts.importance import colour_of_group
from metarec.dashboard.evidence import controls, stored, yours
from metarec.metabase.store import MetaBase
from metarec.study import headlines
from metarec.study.costs import group_seconds
from metarec.study.measures import groups
from metarec.wording import duration

_MEASURING = {
    "advice": "The whole advice (trials included)",
    "all": "Taking all the measures",
    "standard": "Taking the standard measures",
    "clustering": "Taking the clustering measures",
    "trials": "Running the trial fits",
}
_TRYING = {"candidates": "all the classifiers", "classifiers": "the paper's five classifiers"}
_ADDING = {
    "alone": "on its own, over one choice for all tables",
    "beside": "beside all the other groups",
}


def against_trying(base: MetaBase) -> None:
    """Each table's cost of measuring against that of trying the classifiers."""
    finding, (words, picture) = st.container(), st.columns([1, 2], gap="medium")
    with words:
        measuring = controls.choose("Cost of", _MEASURING, "cost")
        trying = controls.choose("Against trying", _TRYING, "against")
        _, tables = controls.choose_collection(base)
    roles = {measuring: "measuring", trying: "trying"}
    seconds = stored.costs(base).reindex(tables, columns=list(roles)).rename(columns=roles)
    seconds = seconds[(seconds > 0).all(axis=1)]
    if seconds.empty:
        picture.info("None of these tables has both of these times.")
        return
    with finding:
        ratio = seconds.trying / seconds.measuring
        ui.lead(headlines.about_cost(ratio, _MEASURING[measuring], _TRYING[trying]))
    with words:
        own = _yours(roles)
    headings = {
        "measuring": f"{_MEASURING[measuring]} (s)",
        "trying": f"Trying {_TRYING[trying]} (s)",
    }
    with picture:
        controls.clickable(
            charts.runtime(seconds, own),
            seconds.rename(columns=headings).rename_axis("Table").reset_index(),
            "runtime",
            "Each dot is a table: click it for its card. Below the dashed line, measuring is "
            "quicker. Stored times are of one processor core, and trying a classifier means "
            "training and testing it ten times.",
        )


def _yours(roles: dict[str, str]) -> pd.Series | None:
    if (seconds := yours.costs()) is None:
        yours.invite("Choose a table, and see its times")
        return None
    own = seconds.reindex(list(roles)).rename(roles)
    if not (own > 0).all():
        st.caption("Your table has no such times: its measures were all taken in one go.")
        return None
    st.write(
        f"On your table this took **{duration(own.measuring)}**. Trying the classifiers would take "
        f"about **{duration(own.trying)}** on one core."
    )
    return own


def by_group() -> None:
    """What each group of measures costs, beside what it adds to the advice."""
    st.subheader("What each group costs, and what it adds", anchor=False)
    if (study := stored.study()) is None:
        stored.offer_study("Seeing what each group adds")
        return
    how = controls.choose("What a group adds", _ADDING, "adds", width=420)
    rows = study.group_gains.set_index("group").join(group_seconds())
    rows = rows.sort_values("seconds", ascending=False)
    named = rows.rename(index=groups()).rename_axis("Group")
    left, right = st.columns(2, gap="medium")
    with left:
        timed = named.seconds.dropna()
        ui.chart(
            charts.group_costs(timed, [*map(colour_of_group, rows.index)]),
            timed.reset_index(name="Seconds"),
            "group-costs",
            f"The median time of each group on its own, on {rows.tables.max():.0f} public tables.",
        )
    with right:
        gains, errors = named[how], named[f"{how}_error"]
        where = "on held-back rows" if rows.scheme.iloc[0] == "holdout" else "cross-validated"
        ui.chart(
            charts.points(gains, errors, "Points of accuracy added"),
            pd.DataFrame({"Points added": gains, "Standard error": errors}).reset_index(),
            "group-gains",
            f"The accuracy of the first pick on unseen families, {where}. The thin line is one "
            "standard error.",
        )
