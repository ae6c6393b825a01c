"""The paper's experiment on the classic five, as one tab of “Does it work?”."""

import pandas as pd
import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.charts import advice as advice_charts
from metarec.dashboard.charts import study as charts
from metarec.dashboard.charts.style import name_of
from metarec.metabase.store import MetaBase
from metarec.study import headlines, views
from metarec.study.paper.evidence import SCHEMES
from metarec.study.paper.methods import BASELINES, PERFECT, method_name
from metarec.study.results import Study
from metarec.study.subsets import origin_groups


def draw(base: MetaBase, study: Study) -> None:
    """Draw the tab."""
    ui.lead(headlines.about_claims(study.claims))
    left, right = st.columns(2)
    with left:
        origin, tables = ui.choose_origin(origin_groups(base))
    scheme = right.selectbox(
        "How it was tested",
        list(SCHEMES),
        format_func=SCHEMES.__getitem__,
        help="A family is a group of tables made from the same data. Holding out whole families "
        "is the stricter test: otherwise the advice can learn from a table's twin.",
    )
    _gains(study, scheme, origin)
    _errors(base, study, scheme, origin, tables)
    _claims(base, study, scheme)
    _agreement(study.agreement)


def _gains(study: Study, scheme: str, origin: str) -> None:
    st.subheader("What recommending gains", anchor=False)
    st.write(
        "Five ways of learning from the stored tables were tried, each with and without the "
        "measures of how the classes cluster. Right of the dashed line is a gain; the thin line "
        f"is one standard error. “{method_name(PERFECT)}” knows every result beforehand, so it is "
        "the ceiling."
    )
    baseline = st.radio(
        "Compared with choosing", list(BASELINES)[::-1], format_func=method_name, horizontal=True
    )
    gains = study.gains.query("scheme == @scheme and origin == @origin")
    gains = gains[gains.baseline == baseline]
    ui.chart(charts.gains(gains), gains, "gains")
    with st.expander("The figures for every method"):
        st.dataframe(views.gain_table(gains), hide_index=True)


def _errors(base: MetaBase, study: Study, scheme: str, origin: str, tables: pd.Index) -> None:
    st.subheader("How close the predicted accuracy comes", anchor=False)
    st.write(
        "Further left is better. An error of 1 is no better than always predicting the average."
    )
    classifier = st.selectbox(
        "For",
        ["all", *study.nmse.classifier.unique()],
        format_func=lambda key: "All classifiers" if key == "all" else name_of(key),
    )
    errors = study.nmse.query("scheme == @scheme and origin == @origin")
    errors = errors if classifier == "all" else errors[errors.classifier == classifier]
    ui.chart(charts.nmse(errors.groupby("method").nmse.mean()), errors, "prediction-errors")

    methods = sorted(set(errors.method) - set(BASELINES))
    method = st.selectbox(
        "Predictions of",
        methods,
        methods.index("forest_all"),
        method_name,
    )
    st.write(
        "Each dot is one classifier on one table. On the dashed line, the prediction was exact."
    )
    dots = views.predicted_and_actual(study, base, scheme, method)
    dots = dots[dots.dataset.isin(tables) & dots.classifier.isin(errors.classifier)]
    ui.chart(charts.predicted_against_actual(dots), dots, "predicted-and-actual")


def _claims(base: MetaBase, study: Study, scheme: str) -> None:
    st.subheader("The paper, claim by claim", anchor=False)
    st.write(
        "metarec builds on Garcia et al., “Evaluating Clustering Meta-features for Classifier "
        "Recommendation” (BRACIS 2021). These verdicts use all the tables, with whole families "
        "held out."
    )
    ui.verdicts(study.claims, ["The paper's claim", "Our figure"])
    st.caption(
        f"The paper's “Default” is “{BASELINES['most_frequent_winner']}” here, and its regressors "
        f"are the five ways of learning. What differs: {len(base.datasets)} tables against its "
        "400; 111 standard measures against its 112; and our own or scikit-learn's "
        "implementations, in place of R's and Weka's."
    )
    with st.expander("The statistical tests"):
        tests = study.tests[study.tests.scheme == scheme]
        st.dataframe(views.test_table(tests), hide_index=True)
        ui.download(tests, "tests", "Download these numbers")


def _agreement(rows: pd.DataFrame) -> None:
    st.subheader("What if the classes are not clusters?", anchor=False)
    st.write(f"The paper leaves this open. {headlines.about_agreement(rows)}")
    picks = rows[rows.question == "indices_pick"].set_index("subset")
    chart = advice_charts.with_errors(
        list(picks.index), picks.gain, picks.error, "Points gained from the clustering measures"
    )
    ui.chart(chart, rows, "agreement")
