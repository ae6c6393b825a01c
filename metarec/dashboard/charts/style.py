"""The look of all charts. Colours are Okabe and Ito's, which colour-blind people tell apart."""

from collections.abc import Mapping
from textwrap import wrap

import pandas as pd
import plotly.graph_objects as go

from metarec.classifiers.candidates import CLASSIFIERS, MODEL_FAMILIES
from metarec.features.registry import GROUPS

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
SKY = "#56B4E9"
PURPLE = "#CC79A7"
GREY = "#8C8C8C"
OLIVE = "#B8A91F"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION)

_FAMILY_COLOURS = {
    "tree": ORANGE,
    "neighbours": SKY,
    "network": PURPLE,
    "forest": GREEN,
    "support_vectors": BLUE,
    "boosting": VERMILION,
    "linear": OLIVE,
}
CLASSIFIER_COLOURS = {key: _FAMILY_COLOURS.get(c.family, GREY) for key, c in CLASSIFIERS.items()}
KIND_COLOURS = {MODEL_FAMILIES[family]: colour for family, colour in _FAMILY_COLOURS.items()}
GROUP_COLOURS = dict(zip(GROUPS, [GREY, ORANGE, PURPLE, GREEN, BLUE, VERMILION], strict=True))
FEATURE_SET_COLOURS = {"standard": SKY, "all": VERMILION}
DASHED = {"color": GREY, "dash": "dash", "width": 1.5}


def name_of(key: str) -> str:
    """A classifier's plain name."""
    return CLASSIFIERS[key].name


def figure(
    height: int, x: Mapping[str, object] | None = None, y: Mapping[str, object] | None = None
) -> go.Figure:
    """An empty chart with these axes, which does not zoom when a phone scrolls over it."""
    return go.Figure(
        layout={
            "height": height,
            "margin": {"l": 0, "r": 12, "t": 28, "b": 0},
            "legend": {
                "orientation": "h",
                "y": 1.02,
                "yanchor": "bottom",
                "x": 1,
                "xanchor": "right",
            },
            "showlegend": False,
            "dragmode": False,
            "xaxis": {"automargin": True, **(x or {})},
            "yaxis": {"automargin": True, **(y or {})},
        }
    )


def rows_figure(labels: list[str], row_height: int = 34, **x: object) -> go.Figure:
    """An empty chart with a row for each label, first on top. Traces give rows by position."""
    if "title" in x:  # on a phone, the labels leave little room for it
        x["title"] = "<br>".join(wrap(str(x["title"]), 26))
    rows = {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "range": [len(labels) - 0.4, -0.6],
    }
    return figure(
        90 + row_height * len(labels),
        {"showgrid": True, **x},
        rows | {"showgrid": False, "zeroline": False},
    )


def diagonal(chart: go.Figure, low: float, high: float) -> None:
    """Draw the line on which both axes are equal."""
    chart.add_scatter(
        x=[low, high], y=[low, high], mode="lines", line=DASHED, hoverinfo="skip", showlegend=False
    )


def score_axis(chart: go.Figure, scores: pd.Series, baseline: float, row: int) -> None:
    """Fit the axis to the scores, and mark always guessing in its row.

    Where guessing is far behind, an arrow at the edge stands for it, or the rest would be squeezed.
    """
    high = scores.max()
    low = min(scores.min(), high - 0.05)  # or two ticks would round to the same per cent
    far = low - baseline > max(high - low, 0.1)
    low, high = (low, high) if far else (min(low, baseline), max(high, baseline))
    margin = 0.1 * (high - low)
    chart.update_xaxes(range=[low - margin, high + margin], tickformat=".0%")
    chart.add_scatter(
        x=[low - margin / 2 if far else baseline],
        y=[row],
        mode="markers+text",
        marker={"size": 14, "color": GREY, "symbol": "triangle-left" if far else "circle"},
        text=[f"{baseline:.1%}"],
        textposition="middle right" if far else "top center",
        cliponaxis=False,
        hovertemplate="always the commonest class: %{text}<extra></extra>",
    )
    if not far:
        chart.add_vline(baseline, line=DASHED, layer="below", opacity=0.25)  # numbers lie on it
