"""The views of the importance page: the shipped advice's, the paper's, and how few are enough."""

import pandas as pd
import streamlit as st

from metarec.charts.style import name_of
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import advice as advice_charts
from metarec.dashboard.charts import importance as charts
from metarec.dashboard.evidence import controls, measure, stored, yours
from metarec.escaping import for_markdown
from metarec.metabase.store import MetaBase
from metarec.study import headlines, views
from metarec.study.benchmark.importance import what_moved
from metarec.study.benchmark.recommenders import SHIPPED
from metarec.study.benchmark.targets import by_method
from metarec.study.measures import groups, measures
from metarec.study.paper.importance import ALL, CHOICE
from metarec.study.subsets import FOLDS

_WINNER = {CHOICE: "which classifier will win"}
_RISE = "Rise in error when shuffled (%)"
_MOVERS = 8


def of_advice(base: MetaBase) -> None:
    """What the shipped advice leans on, overall and for the visitor's table."""
    study, finding = stored.study(), st.container()
    if study is None:
        stored.offer_study("Ranking the measures")
        key = measure.up_close(base, controls.advised_by(base, controls.choose_metric()), "nr_inst")
    else:
        every = study.advice_importance
        leads = {k: f"the lead of {name_of(k)}" for k in every.target.unique() if k != CHOICE}
        with st.container(horizontal=True):
            target = controls.choose("What matters for predicting", _WINNER | leads, "lead")
            wanted, shown = controls.choose_metric(), _how_many()
        metric = controls.advised_by(base, wanted)
        rows = every[(every.metric == metric) & (every.target == target)]
        with finding:
            ui.lead(headlines.about_importance(rows, (_WINNER | leads)[target]))
        key = _ranked(base, rows, shown, metric)
    _for_your_table(base, key)
    controls.show_if_clicked(controls.MEASURE)


def of_paper(base: MetaBase) -> None:
    """What the paper's forest leans on, for the classic five."""
    study, finding = stored.require_study("The paper's view"), st.container()
    questions = {ALL: "how accurate the classifiers will be"} | _WINNER
    questions |= {key: f"the accuracy of {name_of(key)}" for key in CLASSIC_KEYS}
    with st.container(horizontal=True):
        target = controls.choose(
            "What matters for predicting",
            questions,
            "question",
            help="Accuracy depends mostly on how hard a table is. “Which classifier will win” "
            "takes that out, and looks only at each classifier's lead over the others.",
        )
        shown = _how_many()
    rows = study.importance[study.importance.target == target]
    with finding:
        ui.lead(headlines.about_importance(rows, questions[target]))
    key = _ranked(base, rows, shown, "accuracy")
    measure.effect(study.effects, key, target)
    controls.show_if_clicked(controls.MEASURE)


def _how_many() -> int:
    return int(st.selectbox("Measures to show", [10, 20, 40], width=150, **controls.linked("top")))


def _named(rows: pd.DataFrame, level: str) -> pd.DataFrame:
    rows, known = rows[rows.level == level], measures()
    if level == "group":
        return rows.assign(name=rows.key.map(groups()), group=rows.key)
    return rows.assign(
        name=[known[key].name for key in rows.key], group=[known[key].group for key in rows.key]
    )


def _numbers(rows: pd.DataFrame, title: str) -> pd.DataFrame:
    headings = {"name": "Name", "group": "Group", "value": title, "error": "Standard error"}
    return rows.assign(group=rows.group.map(groups())).filter(headings).rename(columns=headings)


def _ranked(base: MetaBase, rows: pd.DataFrame, shown: int, metric: str) -> str:
    """Draw the measures and their groups beside one measure, and return that one."""
    rows = rows.rename(columns={"increase": "value"}).sort_values("value", ascending=False)
    top, whole = _named(rows, "measure").head(shown), _named(rows, "group")
    left, right = st.columns(2, gap="medium")
    with right, st.container(border=True):
        key = measure.up_close(base, metric, top.key.iloc[0])
    with left:
        controls.clickable(
            charts.bars(top, _RISE, "%", key),
            _numbers(top, _RISE),
            "importance",
            "A measure, or meta-feature, is a number that describes a whole table. We shuffle it "
            "between tables, and see how much worse the predictions for unseen ones get. The thin "
            "line is one standard error, and the colour is that of its group, below. "
            "**Click a bar to open its measure.**",
            sets=controls.MEASURE,
        )
        st.subheader("Whole groups", anchor=False)
        ui.chart(
            charts.bars(whole, _RISE, "%"),
            _numbers(whole, _RISE),
            "group-importance",
            "Similar measures stand in for each other, so here each group is shuffled as a whole.",
        )
    return key


def _for_your_table(base: MetaBase, chosen: str) -> None:
    if (advice := yours.recommendation()) is None:
        yours.invite("Choose a table, and see which measures move its recommendation")
        return
    metric, first = advice.stored_metric, name_of(advice.ranking.classifier.iloc[0])
    moved = what_moved(advice, base, stored.inputs(base, metric).median())
    moved = moved.rename(columns={"points": "value"}).sort_values("value", key=abs, ascending=False)
    st.subheader("What moved your recommendation", anchor=False)
    st.write(
        f"For your table, metarec starts with **{first}**. Each bar shows what a measure adds to "
        f"its expected lead over the average classifier, in {METRICS[metric].in_sentence}: the "
        "lead would fall by that much if your table were typical in that one respect."
    )
    title = "Points added to its lead"
    top, whole = _named(moved, "measure").head(_MOVERS), _named(moved, "group")
    left, right = st.columns(2, gap="medium")
    with left:
        figure = charts.bars(top, title, " points", chosen)
        controls.clickable(figure, _numbers(top, title), "what-moved", sets=controls.MEASURE)
    with right:
        ui.chart(charts.bars(whole, title, " points"), _numbers(whole, title), "groups-that-moved")


def how_few(_: MetaBase) -> None:
    """How small a set of inputs advises as well as all of them."""
    study = stored.require_study("The search for a small set")
    small, whole = views.small_sets(study), by_method(study.benchmark).loc[SHIPPED]
    enough = headlines.enough_inputs(small, whole)
    ui.lead(
        f"{enough} well-chosen measures recommend about as well as all of them."
        if enough
        else "No small set of measures recommends as well as all of them."
    )
    left, right = st.columns([3, 2], gap="medium")
    headings = {"inputs": "Measures allowed", "regret": "Points behind the best"}
    headings["regret_error"] = "Standard error"
    with left:
        ui.chart(
            advice_charts.small_sets(small, whole.regret),
            small.reset_index()[list(headings)].rename(columns=headings),
            "small-sets",
            "By cross-validated accuracy. Measures that repeat each other were dropped, and a "
            "search (simulated annealing) picked from the rest and from the trial fits.",
        )
    with right:
        sizes = {size: f"at most {size}" for size in small.index}
        size = controls.choose("What it picked for a set of", sizes, "size", index=2)
        picked = study.chosen_inputs[study.chosen_inputs.method == small.method[size]]
        st.markdown(
            "\n".join(
                f"- {for_markdown(views.input_name(row.key))}: in {row.folds} of {FOLDS} rounds"
                for row in picked.nlargest(size, "folds").itertuples()
            )
        )
