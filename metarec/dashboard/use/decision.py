"""The tab “Your decision”: the class that the visitor looks for, and its cut-off."""

from dataclasses import asdict
from typing import Any

import numpy as np
import streamlit as st

from metarec.charts import decision as charts
from metarec.dashboard import ui
from metarec.dashboard.use import choices
from metarec.dashboard.visit import Visit
from metarec.escaping import for_markdown
from metarec.report import tables
from metarec.training.cutoff import Goal
from metarec.training.outcome import Outcome
from metarec.training.training import Trained

_CHANCE, _CASES, _COSTS = "Chance", "Cases I can act on", "Costs"
_DEFAULTS = {"way": _CHANCE, "cases": 10, "of": 100, "miss": 5.0, "alarm": 1.0}
_PER_CENTS = [0.1, 0.2, 0.3, 0.5, 0.7, *map(float, range(1, 100))]
_HEIGHT = 330


def decided(visit: Visit, trained: Trained) -> Trained:
    """The model with the visitor's cut-off. Every file and prediction comes from this one."""
    goal = _goal(_DEFAULTS | _chosen(visit))
    if goal == trained.goal:
        return trained
    return visit.remembered(
        "decided", lambda: trained.with_cutoff(**asdict(goal)), trained.id, goal
    )


def moved(trained: Trained) -> str:
    """A badge in Markdown, to stand before figures that follow the visitor's own cut-off."""
    return ":blue-badge[Cut-off moved] " * tables.has_own_cutoff(trained.goal)


@st.fragment
def draw(visit: Visit, trained: Trained) -> None:
    """Draw the tab. Moving the cut-off draws only this again, and fits nothing."""
    trained = decided(visit, trained)
    outcome = trained.outcome
    ui.lead(outcome.counts_sentence)
    _controls(visit, outcome)
    st.write(moved(trained) + for_markdown(f"{tables.rule(outcome)} {trained.model.promise}"))
    mistakes, gains, onward = st.columns([7, 8, 5], gap="medium")
    with mistakes:
        ui.plot(charts.confusion(outcome.confusion, _HEIGHT), "confusion")
    with gains:
        ui.plot(charts.gains(outcome, _HEIGHT), "gains")
    with onward:
        st.caption(charts.READ_CONFUSION)
        st.caption(charts.READ_GAINS)
        choices.to_tab(visit.choices, "Try a case", choices.CASE)
    st.caption(
        "All of this is counted on rows that the model had not learnt from. The model, the report, "
        "the script and the predictions all carry this cut-off."
    )

    chances, curve = st.columns(2, gap="medium")
    with chances:
        st.subheader("Do its chances mean what they say?", anchor=False)
        ui.chart(
            charts.reliability(outcome), outcome.reliability, "reliability", charts.READ_RELIABILITY
        )
    with curve:
        st.subheader("Finds against false alarms (ROC)", anchor=False)
        ui.chart(charts.roc(outcome), outcome.roc, "roc", charts.READ_ROC)
    st.subheader("Class by class", anchor=False)
    st.write(for_markdown(outcome.commonest_mistake))
    ui.text_table(tables.by_class(outcome))
    counts = outcome.confusion.reset_index(names="real class", allow_duplicates=True)
    with st.container(horizontal=True):
        ui.download(counts, "confusion", "Download the confusion matrix")
        ui.download(outcome.gains, "gains", "Download the gains curve")


def _chosen(visit: Visit) -> dict[str, Any]:
    """The choices belong to the classes, so they stay when a column is left out."""
    classes = sorted(visit.dataset().class_counts.index)
    chosen: dict[str, Any] = visit.choices.setdefault(f"goal {visit.target()} {classes}", {})
    return chosen


def _goal(chosen: dict[str, Any]) -> Goal:
    positive = chosen.get("positive")
    if chosen["way"] == _CASES:
        return Goal(positive, act_on=min(chosen["cases"] / chosen["of"], 1 - 1e-9))
    if chosen["way"] == _COSTS:
        return Goal(positive, costs=(chosen["miss"], chosen["alarm"]))
    per_cent = chosen.get(f"cut-off for {positive}")
    return Goal(positive, None if per_cent is None else round(per_cent / 100, 3))


def _controls(visit: Visit, outcome: Outcome) -> None:
    chosen = _chosen(visit)

    def kept(name: str, default: Any = None) -> dict[str, Any]:
        return choices.kept_in(chosen, name, _DEFAULTS.get(name, default), visit.id)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        classes = list(outcome.class_counts.index)
        st.selectbox("Answer to look for", classes, width=150, **kept("positive", outcome.positive))
        way = st.segmented_control(
            "Set the cut-off by", [_CHANCE, _CASES, _COSTS], required=True, **kept("way")
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if way == _CASES:
                st.number_input("I can act on", 1, **kept("cases"))
                st.number_input("cases in every", 1, **kept("of"))
            elif way == _COSTS:
                amount: dict[str, Any] = {"step": 1.0, "format": "%g"}
                st.number_input("A miss costs", 0.001, 1e12, **amount, **kept("miss"))
                st.number_input("A false alarm costs", 0.001, 1e12, **amount, **kept("alarm"))
            else:
                name = f"cut-off for {chosen.get('positive')}"
                st.select_slider(
                    "Flag when the chance is at least",
                    _PER_CENTS,
                    format_func="{:g}%".format,
                    **kept(name, _nearest_per_cent(outcome)),
                )
                st.button(
                    "Reset",
                    help="Go back to the cut-off that suits the score.",
                    on_click=chosen.pop,
                    args=(name, None),
                    disabled=name not in chosen,
                    type="tertiary",
                )


def _nearest_per_cent(outcome: Outcome) -> float:
    """Where no one number says the rule, take the cut-off that flags as many rows."""
    cutoff = outcome.decision.cutoff
    if cutoff is None:
        chances = outcome.predictions.y_score[:, outcome.decision.positive]
        cutoff = float(np.quantile(chances, 1 - outcome.flagged))
    return min(_PER_CENTS, key=lambda per_cent: abs(per_cent - 100 * cutoff))
