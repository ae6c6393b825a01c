"""The cheat sheet, with the visitor's path lit, and how much it gives up."""

import pandas as pd
import streamlit as st

from metarec.charts.style import name_of
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts.flow import flow_chart
from metarec.dashboard.evidence import controls, stored, yours
from metarec.dashboard.evidence.advice import regret_chart
from metarec.metabase.store import MetaBase
from metarec.study import headlines
from metarec.study.benchmark.cheat_sheet import answers, follow
from metarec.study.benchmark.importance import inputs_of
from metarec.study.benchmark.recommenders import BEST_FIXED, CHEAT_SHEET, SHAPE_SHEET, SHIPPED
from metarec.study.benchmark.targets import by_method


def draw(base: MetaBase) -> None:
    """Draw the view."""
    study = stored.require_study("The cheat sheet")
    finding, (picture, words) = st.container(), st.columns([3, 2], gap="medium")
    with words:
        metric = controls.advised_by(base, controls.choose_metric())
    sheet = study.cheat_sheet[study.cheat_sheet.metric == metric]
    judged = by_method(study.benchmark, metric)
    with finding:
        ui.lead(headlines.about_cheat_sheet(judged, sheet.question.count()))
    with picture:
        _flow_chart(sheet, metric)
    with words:
        regret_chart(
            judged.loc[[SHIPPED, CHEAT_SHEET, SHAPE_SHEET, BEST_FIXED]],
            "cheat-sheet",
            f"By cross-validated {METRICS[metric].in_sentence}. Each table was judged by a sheet "
            "learnt without its family. One by shape alone may ask only about rows, columns, "
            "classes and categories.",
        )
        if len(held_back := by_method(study.holdout, metric)):
            st.caption(
                f"On held-back rows, the sheet is {held_back.regret[CHEAT_SHEET]:.2f} points "
                f"behind, and the full advice {held_back.regret[SHIPPED]:.2f}."
            )


def _flow_chart(sheet: pd.DataFrame, metric: str) -> None:
    advice, reached = yours.advice(metric), None
    if advice:
        reached = follow(sheet, answers(inputs_of(advice, metric), metric)).iloc[0]
    st.html(flow_chart(sheet, reached))
    if advice:
        key = sheet.set_index("node").ranking[reached].split()[0]
        st.write(
            f"For your table it leads to **{name_of(key)}**. By {METRICS[metric].in_sentence}, the "
            f"full advice starts with {name_of(advice.ranking.classifier.iloc[0])}."
        )
    st.caption(controls.A_TRIAL)
    yours.invite("Choose a table, and its path lights up")
