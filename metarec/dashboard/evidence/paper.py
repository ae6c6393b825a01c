"""The paper's experiment on the classic five, as the second view of “Does it work?”."""

import pandas as pd
import streamlit as st

from metarec.charts.style import name_of
from metarec.dashboard import ui
from metarec.dashboard.charts import advice as advice_charts
from metarec.dashboard.charts import study as charts
from metarec.dashboard.evidence import controls, page, stored
from metarec.metabase.store import MetaBase
from metarec.study import headlines, views
from metarec.study.paper.dataset import SCHEMES
from metarec.study.paper.methods import BASELINES, LEARNERS, PERFECT, method_name
from metarec.study.results import Study


def draw(base: MetaBase) -> None:
    """Draw the view."""
    study = stored.require_study("The paper's experiment")
    ui.lead(headlines.about_claims(study.claims))
    _claims(base, study)
    st.subheader("What recommending gains", anchor=False)
    with st.container(horizontal=True):
        origin, tables = controls.choose_collection(base)
        scheme = controls.choose(
            "How it was tested",
            SCHEMES,
            "scheme",
            help="A family is a group of tables made from the same data. Holding out whole "
            "families is the stricter test: otherwise the advice can learn from a table's twin.",
        )
        baseline = controls.choose("Compared with", dict(reversed(BASELINES.items())), "baseline")
    if origin not in set(study.gains.origin):
        st.info("None of these tables has all the results that the experiment needs.")
        return
    gains = study.gains[(study.gains.scheme == scheme) & (study.gains.origin == origin)]
    _gains(gains[gains.baseline == baseline])
    _errors(base, study, scheme, origin, tables)
    if len(study.agreement):
        _agreement(study.agreement)
    with ui.panel("The statistical tests") as panel:
        if panel.open:
            response = controls.choose("On", views.RESPONSES, "response")
            tests = study.tests[(study.tests.scheme == scheme) & (study.tests.response == response)]
            ui.text_table(table := views.tests_table(tests))
            ui.download(table, "tests", "Download these numbers")


def _claims(base: MetaBase, study: Study) -> None:
    st.write(
        "metarec builds on Garcia et al., “Evaluating Clustering Meta-features for Classifier "
        "Recommendation” (BRACIS 2021). These verdicts use all the tables, with whole families "
        "held out. Under each claim stands our figure."
    )
    page.verdicts(study.claims)
    st.caption(
        f"The paper's “Default” is “{BASELINES['most_frequent_winner']}” here, and its regressors "
        f"are the five ways of learning. What differs: {len(base.tables)} tables against its "
        "400; 111 standard measures against its 112; and our own or scikit-learn's "
        "implementations, in place of R's and Weka's."
    )


def _gains(gains: pd.DataFrame) -> None:
    gains = gains[gains.method != gains.baseline]
    ui.chart(
        charts.gains(gains),
        table := views.gain_table(gains),
        "gains",
        "Five ways of learning from the stored tables, each with and without the measures of how "
        "the classes cluster. Right of the dashed line is a gain in accuracy; the thin line is one "
        f"standard error. “{method_name(PERFECT)}” knows every result, so it is the ceiling.",
    )
    with ui.panel("The figures for every method"):
        st.dataframe(table, hide_index=True)


def _errors(base: MetaBase, study: Study, scheme: str, origin: str, tables: pd.Index) -> None:
    st.subheader("How close the predicted accuracy comes", anchor=False)
    left, right = st.columns(2, gap="medium")
    errors = study.nmse[(study.nmse.scheme == scheme) & (study.nmse.origin == origin)]
    with left:
        names = {"all": "All classifiers"} | {k: name_of(k) for k in errors.classifier.unique()}
        classifier = controls.choose("For", names, "accuracy_of")
        errors = errors if classifier == "all" else errors[errors.classifier == classifier]
        means = errors.groupby("method").nmse.mean()
        ui.chart(
            charts.nmse(means),
            means.rename(method_name).rename_axis("Method").reset_index(name="Error (NMSE)"),
            "prediction-errors",
            "Further left is better. An error of 1 is no better than predicting the average.",
        )
    with right:
        methods = {method: method_name(method) for method in ("forest_all", *LEARNERS)}
        method = controls.choose("Predictions of", methods, "method")
        dots = views.predicted_and_actual(study, base, scheme, method)
        dots = dots[dots.dataset.isin(tables) & dots.classifier.isin(errors.classifier)]
        numbers = dots.assign(classifier=dots.classifier.map(name_of))
        controls.clickable(
            charts.predicted_against_actual(dots),
            numbers.set_axis(["Table", "Classifier", "Predicted", "Actual"], axis="columns"),
            "predicted-and-actual",
            "Each dot is one classifier on one table: click it for the table's card. On the dashed "
            "line, the prediction was exact.",
        )


def _agreement(rows: pd.DataFrame) -> None:
    st.subheader("What if the classes are not clusters?", anchor=False)
    words, picture = st.columns([2, 3], gap="medium")
    words.write(f"The paper leaves this open. {headlines.about_agreement(rows)}")
    picks, title = rows[rows.question == "indices_pick"].set_index("subset"), "Points gained"
    with picture:
        ui.chart(
            advice_charts.points(picks.gain, picks.error, title),
            pd.DataFrame({"Tables": picks.index, title: picks.gain, "Standard error": picks.error}),
            "agreement",
            "What the clustering measures add to the accuracy of the paper's pick.",
        )
