"""The views of the Classifiers page that need only the stored scores."""

import pandas as pd
import streamlit as st

from metarec.advice.meta_dataset import advising_metric
from metarec.charts.style import name_of
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.classifiers.metrics import METRICS, Metric
from metarec.dashboard import ui
from metarec.dashboard.charts import classifiers as charts
from metarec.dashboard.evidence import controls, stored, yours
from metarec.metabase.store import MetaBase
from metarec.study import headlines
from metarec.study.bands import QUALITIES, UNITS, Bands
from metarec.study.standings import head_to_head, record_of, standings

_CLICK = "Each dot is a table: click it for its card."


def _filtered(base: MetaBase) -> tuple[pd.DataFrame, Metric]:
    """Draw the filters. Returns the signed scores, with the most frequent winner first."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = controls.choose_metric()
        _, tables = controls.choose_collection(base)
        classic = st.toggle("Only the paper's five classifiers", **controls.linked("classic"))
    metric = METRICS[wanted if wanted in stored.metrics(base) else advising_metric(base, wanted)]
    if metric.key != wanted:
        st.info(
            f"This meta-base has no {METRICS[wanted].in_sentence}, so these figures are in "
            f"{metric.in_sentence}."
        )
    elif advising_metric(base, wanted) != wanted:
        st.caption(
            f"These classifiers always chose the likeliest class. A model that metarec trains for "
            f"{metric.in_sentence} allows for rare classes, and may score more."
        )
    scores = stored.scores(base, metric.key)
    scores = scores.loc[
        scores.index.isin(tables), scores.columns.isin(CLASSIC_KEYS) | (not classic)
    ]
    if len(scores) == 0 or scores.shape[1] < 2:
        st.info("None of these tables has scores of two classifiers to compare.")
        st.stop()
    return scores[standings(scores).index], metric


def _named(scores: pd.DataFrame, rows: str) -> pd.DataFrame:
    return scores.rename(columns=name_of).rename_axis(rows).reset_index()


def who_wins(base: MetaBase) -> None:
    """Wins on all the tables, and on bands of them."""
    finding = st.container()
    scores, metric = _filtered(base)
    table = standings(scores)
    with finding:
        ui.lead(headlines.about_classifiers(table))
    split, overall = st.columns([4, 3], gap="medium")
    with split:
        key = controls.choose("Split the wins by", QUALITIES | controls.measure_names(), "split")
        _wins_by_band(base, scores, key, advising_metric(base, metric.key))
    with overall:
        ui.chart(
            charts.wins(table),
            pd.DataFrame({"Classifier": table.index.map(name_of), "Tables won": table.wins}),
            "wins",
            "Each table gives one win to its best classifier. A tie is shared.",
        )


def _wins_by_band(base: MetaBase, scores: pd.DataFrame, key: str, metric: str) -> None:
    values = stored.values(base, metric).reindex(scores.index, columns=[key])[key]
    if values.isna().all():
        st.info("None of these tables has that measure.")
        return
    bands, value = Bands(values, UNITS.get(key, "")), yours.value(key, metric)
    shares = bands.wins(scores)
    ui.chart(
        charts.wins_by_band(shares, bands.sizes, None if value is None else bands.place_of(value)),
        _named(shares.assign(Tables=bands.sizes), "Band"),
        "wins-by-band",
        "Above each band stands its most frequent winner. Point at a piece for its classifier.",
    )
    yours.invite("Choose a table, and see which band it is in")


def _choose_classifier(label: str, keys: pd.Index, name: str) -> str:
    """Until one is chosen, it is the first of these, which wins most often."""
    names = {key: name_of(key) for key in sorted(keys, key=name_of)}
    return str(
        controls.choose(label, names, name, index=None, placeholder=names[keys[0]]) or keys[0]
    )


def two_classifiers(base: MetaBase) -> None:
    """Any two classifiers, table by table."""
    finding = st.container()
    scores, metric = _filtered(base)
    left, right = st.columns(2, gap="medium")
    with left:
        first = _choose_classifier("Compare", scores.columns, "first")
    with right:
        second = _choose_classifier("With", scores.columns.drop(first), "second")
    record = record_of(scores, first)
    with finding:
        ui.lead(headlines.about_pair(record.loc[second], first, second))
    with left:
        both = metric.sign * scores[[first, second]]
        controls.clickable(
            charts.pair(both, metric, yours.expected(metric.key, both.columns)),
            _named(both, "Table"),
            "two-classifiers",
            f"{metric.name}. In blue, {name_of(first)} did better. {_CLICK}",
        )
    with right:
        controls.clickable(
            charts.record(record, second),
            _named(record.rename(index=name_of, columns=str.capitalize), "Against"),
            "record",
            f"{name_of(first)} against each of the others. Click a bar to compare those two.",
            sets="second",
        )
    with ui.panel("Every pair at once") as panel:
        if panel.open:
            shares = head_to_head(scores)
            ui.chart(
                charts.head_to_head(shares),
                _named(shares.rename(index=name_of), "Share of tables on which this one beats"),
                "head-to-head",
                "In blue, the classifier on the left beats the one on top more often than it loses "
                "to it. Point at a square for the figures.",
            )


def every_score(base: MetaBase) -> None:
    """Each classifier's score on each table."""
    finding = st.container()
    signed, metric = _filtered(base)
    scores = metric.sign * signed
    with finding:
        ui.lead(headlines.about_spread(signed))
    controls.clickable(
        charts.spread(scores, metric, yours.expected(metric.key, scores.columns)),
        _named(scores, "Table"),
        "scores",
        f"{_CLICK} The box holds the middle half of them, and its line is the middle one.",
    )
