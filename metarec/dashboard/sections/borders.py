"""How the leading classifiers differ, drawn on two of the visitor's columns."""

from functools import partial

import plotly.graph_objects as go
import streamlit as st

from metarec.advice.borders import Plane, contenders, find_plane
from metarec.advice.recommendation import Recommendation
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import columns as charts
from metarec.dashboard.visit import Visit
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.wording import quote


def draw(visit: Visit, advice: Recommendation) -> None:
    """Draw the section, if the table has two columns that can be drawn."""
    dataset, metric, summary = visit.dataset(), METRICS[advice.metric], visit.column_summary()
    rule = metric.prior_power
    plane = visit.remembered(f"plane {rule}", lambda: find_plane(dataset, summary, metric))
    if plane is None:
        return
    ranked = list(advice.ranking.classifier)
    shown = contenders(ranked)
    st.subheader("How they differ", anchor=False)
    st.write(
        "Each classifier draws its own borders. Dots are your rows, and the colour behind them is "
        "the answer that it would give there."
    )
    ui.class_legend(dataset.class_counts)
    with st.grid(3, min_column_width=240):
        places = [st.container(gap="xxsmall") for _ in shown]
    for place, key in zip(places, shown, strict=True):
        chosen = CLASSIFIERS[key]
        place.markdown(
            f"**{ranked.index(key) + 1} · {for_markdown(chosen.name)}**  \n"
            f":small[:gray[{for_markdown(chosen.standard_name or chosen.name)}]]"
        )
    pair = f"{quote(plane.across.name, 40)} and {quote(plane.up.name, 40)}"
    st.caption(
        for_markdown(
            f"These are the best of each leading family, taught with only {pair} on a sample of "
            "your rows. The finished model uses all your columns."
            + " As in the score, rare classes are given more weight."
            * bool(rule)
        )
    )
    for place, key in zip(places, shown, strict=True):
        with place, st.skeleton(height=290):
            try:
                picture = visit.remembered(f"border {key} {rule}", partial(_picture, plane, key))
            except InputError as error:
                st.caption(for_markdown(error))
            else:
                ui.plot(picture, f"border {key}")


def _picture(plane: Plane, key: str) -> go.Figure:
    return charts.borders(plane, plane.border(key))
