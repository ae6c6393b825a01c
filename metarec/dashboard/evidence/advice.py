"""The shipped advice against its rivals, as the first view of “Does it work?”."""

import pandas as pd
import streamlit as st

from metarec.charts.style import name_of
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import advice as charts
from metarec.dashboard.evidence import controls, page, stored
from metarec.metabase.store import MetaBase
from metarec.study import headlines, views
from metarec.study.benchmark import rivals
from metarec.study.benchmark.judging import FLAML, FOREST
from metarec.study.benchmark.recommenders import ANNEALED, BEST_FIXED, SHIPPED, TRIAL_WINNER
from metarec.study.benchmark.targets import by_method
from metarec.study.results import Study

_USUAL_RIVALS = {
    TRIAL_WINNER: "metarec's own trial fits and no stored results: it takes the candidate whose "
    "small version did best",
    BEST_FIXED: "the other families' scores: it takes the one with the best average",
    FOREST: "500 trees",
    FLAML: "no search: FLAML picks its settings from the table's shape",
}


def draw(base: MetaBase) -> None:
    """Draw the view."""
    study = stored.require_study("Judging the advice")
    if (runs := stored.sources().beside("rivals.csv")) is not None:
        _against_other_tools(rivals.leads(runs, base.tables.family))
        st.divider()
    finding = st.container()
    with st.container(horizontal=True):
        wanted = controls.choose_metric()
        subsets = study.benchmark.subset.unique()
        subset = st.selectbox("Which tables", subsets, **controls.linked("subset"))
    metric = controls.advised_by(base, wanted)
    same_rows, held_back = (by_method(t, metric, subset) for t in (study.benchmark, study.holdout))
    if same_rows.empty:
        st.info("Too few of these tables have this score.")
        return
    strictest = held_back if len(held_back) else same_rows
    with finding:
        ui.lead(headlines.about_advice(strictest, held_back=len(held_back) > 0))
    _first_pick(strictest, metric, held_back=len(held_back) > 0)
    _regrets(held_back, same_rows)
    _sureness(study, metric, same_rows.loc[SHIPPED], held_back)
    with ui.panel("Other ways of learning from the stored tables") as panel:
        if panel.open:
            _other_recommenders(strictest, same_rows)
    with ui.panel("What we aimed for, in accuracy on all tables"):
        page.verdicts(study.targets)


def _over(name: str) -> str:
    is_brand = any(letter.isupper() for letter in name.split()[0][1:])
    return f"Over {name if is_brand else name[0].lower() + name[1:]}"


def _lead_chart(leads: pd.Series, errors: pd.Series, name: str, caption: str) -> None:
    numbers = {"Rival": leads.index, "Points ahead of it": leads, "Standard error": errors}
    figure = charts.points(leads.rename(_over), errors.rename(_over), "metarec's lead, in points")
    ui.chart(figure, pd.DataFrame(numbers), name, caption)


def regret_chart(judged: pd.DataFrame, name: str, caption: str) -> None:
    """Draw how far these methods' picks trail the best classifier."""
    rows, title = judged.rename(index=views.recommender_name), "Points behind the best"
    ours = views.recommender_name(SHIPPED)
    numbers = {"Method": rows.index, title: rows.regret, "Standard error": rows.regret_error}
    figure = charts.points(rows.regret, rows.regret_error, title, ours=ours)
    ui.chart(figure, pd.DataFrame(numbers), name, caption)


def _against_other_tools(leads: pd.DataFrame) -> None:
    if leads.empty:
        return
    ui.lead(headlines.about_rivals(leads))
    corpora = list(leads.groupby("corpus"))
    for column, (corpus, rows) in zip(st.columns(len(corpora), gap="medium"), corpora, strict=True):
        scores = {key: rivals.SCORES[key] for key in (rivals.MAIN_SCORES[corpus], *rivals.SCORES)}
        with column:
            score = controls.choose(f"On {corpus} tables, by", scores, corpus)
            own = rows[rows.score == score]
            own = own.set_axis([rivals.CONTENDERS[key][0] for key in own.rival])
            given = [
                f"**{row.Index}** had {rivals.CONTENDERS[row.rival][1]}; on {row.tables} tables, "
                f"metarec took {row.time:.2g} times its time."
                for row in own.itertuples()
            ]
            _lead_chart(own.lead, own.error, f"against-others-{corpus}", " ".join(given))
    st.caption(
        "Each was a whole process on one core, started cold, which learnt from two thirds of a "
        "table and was scored on the rest. metarec had its meta-model cached, as after a first "
        "use, but no stored results of that table's family. It was given no option, except to go "
        "by accuracy on the research tables."
    )


def _first_pick(judged: pd.DataFrame, metric: str, *, held_back: bool) -> None:
    rows = judged.reindex(_USUAL_RIVALS).dropna(subset="tables")
    picture, words = st.columns([3, 2], gap="medium")
    with picture:
        named = rows.rename(index=views.recommender_name)
        caption = f"In {METRICS[metric].in_sentence}. The thin line is one standard error."
        for name, tables in named.tables[named.tables < judged.tables[SHIPPED]].items():
            caption += f" {name} ran on {tables:.0f} of these tables only."
        _lead_chart(-named.over_ours, named.over_ours_error, "first-pick", caption)
    words.write(
        "This is the advice alone, before any check. Each table was advised on without its family "
        "of related tables. "
        + (
            "The advice and the training saw two thirds of its rows, and the score comes from the "
            "rest."
            if held_back
            else "The trial fits and the scores come from the same rows, which flatters both."
        )
    )
    words.caption(f"{controls.A_POINT} {controls.A_TRIAL}")
    with ui.panel("What each rival was given"):
        given = (f"- **{views.recommender_name(k)}** had {_USUAL_RIVALS[k]}." for k in rows.index)
        st.markdown("\n".join(given))


def _regrets(held_back: pd.DataFrame, same_rows: pd.DataFrame) -> None:
    st.subheader("How far behind the best classifier?", anchor=False)
    tests = [
        (held_back, "held-back", "On held-back rows, where the best owes much to luck"),
        (same_rows, "same", "On the rows that the trial fits saw, by cross-validation"),
    ]
    for column, (judged, name, where) in zip(
        st.columns(2, gap="medium"), [test for test in tests if len(test[0])], strict=False
    ):
        ours = judged.loc[SHIPPED]
        with column:
            st.markdown(f"**{where}**")
            regret_chart(
                judged.reindex([SHIPPED, TRIAL_WINNER, BEST_FIXED, FOREST]).dropna(subset="tables"),
                f"behind-on-{name}-rows",
                f"The best of metarec's top three is {ours.regret_three:.2f} behind. With "
                f"hindsight, the best single choice was {name_of(ours.fixed)}, "
                f"{ours.fixed_regret:.2f} behind.",
            )


def _sureness(study: Study, metric: str, ours: pd.Series, held_back: pd.DataFrame) -> None:
    st.subheader("Is it as sure as it says?", anchor=False)
    words, picture = st.columns([2, 3], gap="medium")
    words.write(
        "The ranges are meant to hold the **cross-validated score** on 80% of tables. They held it "
        f"on **{ours.coverage:.0%}**, and on {ours.coverage_first:.0%} for the first pick."
    )
    if len(held_back):
        words.write(
            "A score on one batch of new rows varies more. The ranges held that of the held-back "
            f"third on {held_back.coverage[SHIPPED]:.0%} of tables."
        )
    chances = study.calibration[study.calibration.metric == metric]
    headings = {"stated": "Stated chance", "happened": "How often it happened", "cases": "Cases"}
    with picture:
        ui.chart(
            charts.calibration(chances),
            chances[list(headings)].rename(columns=headings),
            "calibration",
            "The stated chance of coming within a point of the best, on all tables. On the dashed "
            "line it was exactly right.",
        )


def _other_recommenders(strictest: pd.DataFrame, same_rows: pd.DataFrame) -> None:
    others = strictest.drop([SHIPPED, *_USUAL_RIVALS, *ANNEALED], errors="ignore")
    others = others.sort_values("over_ours", ascending=False).rename(index=views.recommender_name)
    _lead_chart(-others.over_ours, others.over_ours_error, "other-recommenders", "")
    st.write(
        "This table judges whole rankings, by cross-validation. Precision@3 is the share of the "
        "top three that came within a point of the best. NDCG and MAP judge the order, and are 1 "
        "for a perfect one."
    )
    st.dataframe(views.ranking_table(same_rows.drop(ANNEALED, errors="ignore")), hide_index=True)
