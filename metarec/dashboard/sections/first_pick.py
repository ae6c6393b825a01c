"""The top of “Recommendation”: what to rank by, the first pick, and the way to a model."""

import streamlit as st

from metarec.advice.recommendation import Recommendation
from metarec.charts.style import name_of, percent
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.default_metric import AUTO, choose_metric
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.sections import check
from metarec.dashboard.visit import Visit
from metarec.escaping import for_markdown
from metarec.report import tables
from metarec.wording import count, join

_HARDLY_BETTER = 0.02
_MOST_NAMED = 2


def controls(visit: Visit) -> None:
    """Draw the choice of score, and the filters."""
    usual = choose_metric(AUTO, visit.dataset().class_counts)[0]
    names = {AUTO: f"{usual.name} (auto)"} | {key: metric.name for key, metric in METRICS.items()}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.selectbox(
            "Rank by",
            list(names),
            list(names).index(visit.metric),
            names.__getitem__,
            label_visibility="collapsed",
            icon=":material/sort:",
            width=236,
            **ui.bound_to(visit, "metric"),
        )
        st.toggle(
            "Fast",
            visit.fast,
            help="Only the half that should train fastest on your table.",
            **ui.bound_to(visit, "fast"),
        )
        st.toggle(
            "Easy to explain",
            visit.explainable,
            help="Only those whose answers a person can follow.",
            **ui.bound_to(visit, "explainable"),
        )


def draw(visit: Visit, advice: Recommendation) -> None:
    """Name the first pick, say what to expect of it, and offer to build the model."""
    best, metric = advice.ranking.iloc[0], METRICS[advice.metric]
    chosen, has_text = CLASSIFIERS[best.classifier], bool(advice.profile.dataset.texts)
    with st.container(gap="xxsmall"):
        ui.lead(f"{'A first guess' if has_text else 'Start with'}: {chosen.name}")
        st.caption(f"Standard name: {for_markdown(chosen.standard_name or chosen.name)}")
    st.write(for_markdown(chosen.description))

    remark = f"The chance that it is the best, or very nearly, is **{percent(best.chance)}**."
    remark += _about_ties(advice.tied)
    ui.figures(f"Expected {metric.in_sentence}", metric, best.expected, advice.baseline, remark)
    if metric.sign * (best.expected - advice.baseline) < _HARDLY_BETTER:
        st.warning("By this score, no classifier is expected to do much better than guessing.")
    _to_a_model(visit)
    meaning = tables.about_metric(metric, advice.profile.dataset.class_counts)
    st.caption(f"{for_markdown(meaning)}\n\n{for_markdown(advice.why_metric)}")


def _about_ties(tied: list[str]) -> str:
    if not tied:
        return ""
    named = for_markdown(join(map(name_of, tied)))
    rivals = named if len(tied) <= _MOST_NAMED else count(len(tied), "other")
    return f" It is **a tie** with {rivals}."


def _to_a_model(visit: Visit) -> None:
    label = "See my model" if check.has_begun(visit) else "Check the best and build my model"
    if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right"):
        with ui.refusals():
            check.start(visit)
        st.switch_page("pages/check.py")
