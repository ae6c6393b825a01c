"""The shipped advice against its rivals, as one tab of “Does it work?”."""

import pandas as pd
import streamlit as st

from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import advice as charts
from metarec.dashboard.charts.style import name_of
from metarec.study import headlines, views
from metarec.study.contest.designs import DESIGNS
from metarec.study.contest.judging import FOREST
from metarec.study.contest.targets import shipped_row
from metarec.study.results import Study


def draw(study: Study) -> None:
    """Draw the tab."""
    finding, (left, right) = st.container(), st.columns(2)
    subset = left.selectbox("Which tables", study.contest.subset.unique())
    metric = right.selectbox("Score", list(METRICS), format_func=lambda key: METRICS[key].name)
    ours, on_fresh = (shipped_row(table, metric, subset) for table in (study.contest, study.fresh))
    assert ours is not None
    with finding:
        ui.lead(headlines.about_advice(ours, on_fresh))
        st.caption(
            "A point is one hundredth of the score: for accuracy, one more right answer in a "
            "hundred."
        )

    if on_fresh is not None:
        _fresh_rows(
            study.fresh.query("metric == @metric and subset == @subset and half == 'report'")
        )
    _stored_scores(study.contest.query("metric == @metric and subset == @subset"), ours)

    st.subheader("Is it as sure as it says?", anchor=False)
    st.write(
        "The ranges are meant to hold the real score on 80% of tables. They held it on "
        f"**{ours.coverage:.0%}**, and on {ours.coverage_first:.0%} for the first pick. Below is "
        "the stated chance of coming within a point of the best, on all tables. On the dashed "
        "line it was exactly right."
    )
    chances = study.calibration[study.calibration.metric == metric]
    ui.chart(charts.calibration(chances), chances, "calibration")

    st.subheader("What we aimed for", anchor=False)
    ui.verdicts(study.targets, ["The target, for accuracy on all tables", "Our figure"])


def _fresh_rows(rows: pd.DataFrame) -> None:
    st.subheader("On fresh rows", anchor=False)
    st.write(
        f"This is the strictest test. On {rows.tables.iloc[0]} tables that played no part in "
        "choosing the method, the advice and the training saw two thirds of the rows, and the "
        "score comes from the rest. The grey dots are other ways of choosing a classifier. "
        "Further right is better, and the thin line is one standard error."
    )
    leads = (
        rows[rows.method != FOREST].set_index("method").sort_values("over_forest", ascending=False)
    )
    ui.chart(
        charts.by_design(
            leads.over_forest, leads.over_forest_error, "Points ahead of a random forest"
        ),
        rows,
        "fresh-rows",
    )


def _stored_scores(rows: pd.DataFrame, ours: pd.Series) -> None:
    st.subheader("How far behind the best classifier?", anchor=False)
    figures = {
        "metarec's first pick": ours.regret,
        "The best of its top three": ours.regret_three,
        "A random forest": ours.forest_regret,
    }
    for column, (label, value) in zip(st.columns(3), figures.items(), strict=True):
        column.metric(label, f"{value:.2f} points", border=True)
    st.write(
        f"These are averages over {ours.tables} tables, each advised on without its family of "
        f"related tables. With hindsight, the best single choice was {name_of(ours.fixed)}, "
        f"{ours.fixed_regret:.2f} points behind. Further left is better."
    )
    designs = rows[rows.method.isin(DESIGNS)]
    behind = designs.set_index("method").sort_values("regret")
    ui.chart(
        charts.by_design(behind.regret, behind.regret_error, "Points behind the best"),
        designs,
        "designs",
    )
    with st.expander("How good the whole rankings were"):
        st.write(
            "Precision@3 is the share of the top three that came within a point of the best. NDCG "
            "and MAP judge the order, and are 1 for a perfect one."
        )
        st.dataframe(views.contest_table(designs), hide_index=True)
