"""One measure up close: its meaning, its spread, and which classifiers gain as it rises."""

import pandas as pd
import streamlit as st

from metarec.charts.style import name_of
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import importance as charts
from metarec.dashboard.charts.labelled import is_wide
from metarec.dashboard.evidence import controls, stored, yours
from metarec.escaping import for_markdown
from metarec.metabase.store import MetaBase
from metarec.study import headlines
from metarec.study.bands import Bands
from metarec.study.measures import groups, measures
from metarec.study.paper.importance import CHOICE
from metarec.wording import figure


def up_close(base: MetaBase, metric: str, otherwise: str) -> str:
    """Draw the measure that the visitor has chosen, or else another. Returns its key."""
    chosen = controls.choose(
        "One measure up close",
        controls.measure_names(),
        controls.MEASURE,
        index=None,
        placeholder="Look up a measure by its name or key",
        label_visibility="collapsed",
    )
    key = str(chosen or otherwise)
    measure, value = measures()[key], yours.value(key, metric)
    has_other_name = measure.standard_name not in (None, "", measure.name)
    standard = f" ({for_markdown(measure.standard_name)})" * has_other_name
    st.write(
        f"**{for_markdown(measure.name)}**{standard}. {for_markdown(measure.description)}"
        + ("" if value is None else f" For your table it is **{figure(value)}**.")
    )
    values = stored.values(base, metric).reindex(columns=[key])[key].dropna()
    if values.empty:
        st.info("No stored table has this measure.")
        return key
    bins = charts.histogram(values)
    ui.chart(
        charts.spread(bins, charts.colour_of_group(measure.group), value, log=is_wide(values)),
        bins.set_axis(["From", "To", "Tables"], axis="columns"),
        "spread",
        f"Its spread over the stored tables. {groups()[measure.group]} · "
        f"{for_markdown(measure.source)} · `{key}`",
    )
    _who_gains(values, stored.scores(base, metric), metric)
    return key


def _who_gains(values: pd.Series, scores: pd.DataFrame, metric: str) -> None:
    values = values[values.index.isin(scores.index)]
    if values.empty or len((bands := Bands(values)).names) < 2:
        return
    leads = bands.leads(scores)
    gains = (leads.iloc[-1] - leads.iloc[0]).sort_values(ascending=False)
    st.write(f"**{for_markdown(headlines.about_gains(gains))}**")
    ui.chart(
        charts.gains(gains),
        gains.rename(name_of).rename_axis("Classifier").reset_index(name="Points gained"),
        "who-gains",
        f"The change in each one's lead over the average classifier, in "
        f"{METRICS[metric].in_sentence}, from the tables where it is “{bands.names[0].lower()}” to "
        f"those where it is “{bands.names[-1].lower()}”.",
    )


def effect(effects: pd.DataFrame, key: str, target: str) -> None:
    """Draw how the paper's forest's predictions move with a measure, if it is given that one."""
    rows = effects[(effects.key == key) & ((effects.outcome == CHOICE) == (target == CHOICE))]
    rows = rows[rows.classifier == target] if target in CLASSIC_KEYS else rows
    if rows.empty:
        return
    name = measures()[key].name
    title = "Predicted lead (points)" if target == CHOICE else "Predicted accuracy (%)"
    st.subheader(f"What the paper's forest makes of “{for_markdown(name)}”", anchor=False)
    numbers = {name: rows.value, "Classifier": rows.classifier.map(name_of)}
    ui.chart(
        charts.effect(rows, title, yours.value(key, "accuracy")),
        pd.DataFrame(numbers | {title: 100 * rows.predicted}),
        "effect",
        "The average prediction if every table had this value and nothing else changed. Measures "
        "that move together share the credit, so one line alone understates their effect.",
    )
