"""A card for each stored table, opened by search or by a click on its dot."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from metarec.advice.meta_dataset import advising_metric
from metarec.charts.style import name_of
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import classifiers as charts
from metarec.dashboard.evidence import controls, stored
from metarec.escaping import for_markdown
from metarec.metabase.store import MetaBase
from metarec.study.benchmark.recommenders import SHIPPED
from metarec.study.measures import groups, measures
from metarec.study.results import Study
from metarec.study.standings import winners
from metarec.study.views import who_won
from metarec.wording import count, figure

_CREDIT = {
    "origin": "From",
    "source": "Our copy",
    "openml_id": "OpenML number",
    "target_column": "Predicts",
    "family": "Family",
}


def search(base: MetaBase) -> None:
    """Offer every stored table, and show the card of the one that is chosen."""
    name = st.selectbox(
        "Look up a stored table",
        base.tables.index.sort_values(key=lambda names: names.str.casefold()),
        index=None,
        placeholder="Look up a stored table",
        label_visibility="collapsed",
        width=250,
        **controls.linked(controls.TABLE),
    )
    if name is not None:
        st.dialog(for_markdown(name), width="medium", on_dismiss=_close)(_draw)(base, name)


def _close() -> None:
    st.session_state[controls.TABLE] = None


def _draw(base: MetaBase, name: str) -> None:
    about = base.tables.loc[name]
    if pd.notna(about["rows"]):
        st.write(
            f"**{count(int(about['rows']), 'row')}, {count(int(about.features), 'column')} and "
            f"{about.classes:.0f} classes.** The commonest class has {about.commonest_share:.0%} "
            "of the rows."
        )
    credit = about.reindex(_CREDIT).dropna()
    st.caption(
        " · ".join(
            f"{_CREDIT[key]}: {for_markdown(f'{fact:.0f}' if isinstance(fact, float) else fact)}"
            for key, fact in credit.items()
        )
    )
    folds = base.scores[base.scores.dataset == name].groupby("classifier")
    scores = folds[[*stored.metrics(base), "cpu_seconds"]].mean().astype(float)
    who, every, profile = st.tabs(["Who won", "Every score", "Profile"])
    with who:
        _who_won(base, name, scores)
    with every:
        table = scores.rename(index=name_of, columns={k: m.name for k, m in METRICS.items()})
        table = table.rename(columns={"cpu_seconds": "Seconds a fit"}).rename_axis("Classifier")
        _offer(table.round(4).reset_index(), "table-scores")
    with profile:
        _offer(_profile(base, name), "table-profile")


def _offer(table: pd.DataFrame, name: str) -> None:
    st.dataframe(table, hide_index=True)
    ui.download(table, name, "Download these numbers")


def _who_won(base: MetaBase, name: str, every: pd.DataFrame) -> None:
    metric = METRICS[advising_metric(base, st.session_state.get(controls.SCORE, "accuracy"))]
    scores = every.reindex(columns=[metric.key])[metric.key].dropna()
    if scores.empty:
        st.write("No classifier has been scored on this table.")
        return
    scores = scores.sort_values(ascending=not metric.higher_is_better, kind="stable")
    best = winners(metric.sign * scores.to_frame().T).iloc[0]
    words, picture = st.columns([2, 3])
    words.write(
        f"Best by {metric.in_sentence}: **{who_won(best)}**, at {metric.format(scores.iloc[0])}."
    )
    study, first = stored.study(), None
    if study is None:
        with words:
            stored.offer_study("Seeing what metarec would have advised")
    elif ranking := _advised(study, metric.key).get(name):
        first = ranking[0]
        behind = scores.get(first, float("nan")) - scores.iloc[0]
        outcome = (
            "did as well as any"
            if first in best
            else "has no score here"
            if pd.isna(behind)
            else f"came {metric.format_difference(behind)} behind"
        )
        words.write(
            f"Without this table and its relatives, metarec would have advised "
            f"**{name_of(first)}** (the diamond), which {outcome}. Next on its list: "
            f"{' and '.join(map(name_of, ranking[1:3]))}."
        )
    with picture:
        ui.plot(charts.one_table(scores, metric, first), "table-card")


@lru_cache(maxsize=6)
def _advised(study: Study, metric: str) -> dict[str, list[str]]:
    rows = study.predictions[study.predictions.part == f"{SHIPPED}/{metric}"]
    rows = rows[(rows.scheme == "family") & (rows["rank"] <= 3)].sort_values("rank")
    return dict(rows.classifier.astype(object).groupby(rows.dataset).agg(list))


def _profile(base: MetaBase, name: str) -> pd.DataFrame:
    values = base.profiles.reindex([name]).iloc[0]
    below, group_names = base.profiles.lt(values).sum() / base.profiles.count(), groups()
    return pd.DataFrame(
        {
            "Measure": measure.name,
            "Value": figure(values[key]),
            "Tables with less": f"{below[key]:.0%}" if pd.notna(values[key]) else "",
            "Standard name": measure.standard_name,
            "Group": group_names[measure.group],
        }
        for key, measure in measures().items()
        if key in values
    )
