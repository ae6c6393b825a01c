"""The look of all charts.

The colours are Okabe and Ito's, which colour-blind people tell apart, with our own blue. Each
shows on a light page and on a dark one. Leave the colour of text and grid lines to the theme.
"""

from collections.abc import Iterable, Mapping
from itertools import chain, cycle, repeat
from textwrap import wrap

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from metarec.classifiers.candidates import CLASSIFIERS, MODEL_FAMILIES
from metarec.classifiers.metrics import ACCURACY, Metric
from metarec.features.registry import GROUPS

BLUE = "#5B66E8"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
SKY = "#56B4E9"
PURPLE = "#CC79A7"
GREY = "#8A8CA3"
OLIVE = "#B8A91F"
RED = "#D1495B"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION)
CLASS_COLOURS = (*PALETTE, OLIVE, "#8C564B", "#17BECF", "#7B3FA0")
"""For classes, commonest first."""

_FAMILY_COLOURS = {
    "tree": ORANGE,
    "neighbours": SKY,
    "network": PURPLE,
    "forest": GREEN,
    "support_vectors": BLUE,
    "boosting": VERMILION,
    "linear": OLIVE,
}
KIND_COLOURS = {name: _FAMILY_COLOURS.get(key, GREY) for key, name in MODEL_FAMILIES.items()}
GROUP_COLOURS = dict(zip(GROUPS, cycle([GREY, ORANGE, PURPLE, GREEN, BLUE, VERMILION, SKY, OLIVE])))
FEATURE_SET_COLOURS = {"standard": SKY, "all": VERMILION}
DASHED = {"color": GREY, "dash": "dash", "width": 1.5}
_TEXT_PIXELS = 14
_AXIS = {"automargin": True, "tickfont": {"size": _TEXT_PIXELS}}


def name_of(key: str) -> str:
    """A classifier's plain name. One that is not registered here goes by its key."""
    return CLASSIFIERS[key].name if key in CLASSIFIERS else key


def colour_of(key: str) -> str:
    """A classifier's colour, which is that of its family."""
    return _FAMILY_COLOURS.get(CLASSIFIERS[key].family, GREY) if key in CLASSIFIERS else GREY


def class_colours(classes: Iterable[str]) -> dict[str, str]:
    """A colour for each class. Give them commonest first, so that all charts agree."""
    return dict(zip(classes, chain(CLASS_COLOURS, repeat(GREY)), strict=False))


def colours_by_number(class_counts: pd.Series) -> list[str]:
    """The same colours in the order of the classes' numbers, which is that of a model's labels."""
    return [colour for _, colour in sorted(class_colours(class_counts.index).items())]


def percent(share: float) -> str:
    """Write a share in whole per cents, but never round some to none or most to all."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def tint(colour: str, opacity: float) -> str:
    """A colour through which the page shows."""
    red, green, blue = hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{opacity})"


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
            "font": {"size": _TEXT_PIXELS},
            "barcornerradius": 3,
            "xaxis": {**_AXIS, **(x or {})},
            "yaxis": {**_AXIS, **(y or {})},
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


def score_axis(
    chart: go.Figure, scores: pd.Series, baseline: float, row: int, metric: Metric = ACCURACY
) -> None:
    """Fit the axis to the scores, better to the right, and mark always guessing in its row.

    Where guessing is far behind, an arrow at the edge stands for it, or the rest would be squeezed.
    """
    sign = metric.sign
    high, guess = (sign * scores).max(), sign * baseline
    low = min((sign * scores).min(), high - 0.02)
    far = low - guess > max(high - low, 0.1)
    low, high = (low, high) if far else (min(low, guess), max(high, guess))
    margin = 0.1 * (high - low)
    chart.update_xaxes(
        range=[sign * (low - margin), sign * (high + margin)],
        tickformat=".1~%" if metric.is_share else ".3~f",
        nticks=6,
        zeroline=False,
    )
    chart.add_scatter(
        x=[sign * (low - margin / 2) if far else baseline],
        y=[row],
        mode="markers+text",
        marker={"size": 14, "color": GREY, "symbol": "triangle-left" if far else "circle"},
        text=[metric.format(baseline)],
        textposition="middle right" if far else "top center",
        cliponaxis=False,
        hovertemplate="always the commonest class: %{text}<extra></extra>",
    )
    if not far:
        chart.add_vline(baseline, line=DASHED, layer="below", opacity=0.25)  # numbers lie on it
