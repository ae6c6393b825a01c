"""Charts of what a model's answers and chances were worth, on rows that it had not seen."""

import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.escaping import for_chart
from metarec.training.outcome import Outcome

_MOST_NUMBERED = 15
_SHARES = {"tickformat": ".0%", "range": [-0.02, 1.02], "showgrid": True, "zeroline": False}

READ_CONFUSION = "Right answers are green, on the diagonal. Red counts each kind of mistake."
READ_GAINS = (
    "Go through the rows from the likeliest down, and the curve shows how many you have found. "
    "The dot is your cut-off. The dashed line is picking at random."
)
READ_RELIABILITY = (
    "Each dot is a set of rows that were given a similar chance. On the dashed line, things "
    "happen just as often as the model says."
)
READ_ROC = (
    "Flagging more rows finds more of a class, and raises more false alarms. The nearer the top "
    "left corner, the better. The dashed line is a coin toss."
)


def confusion(counts: pd.DataFrame, height: int | None = None) -> go.Figure:
    """What the model said for the rows of each class."""
    few = len(counts) <= _MOST_NUMBERED
    ticks = {
        "tickvals": list(range(len(counts))),
        "ticktext": [for_chart(name, 16) for name in counts.index],
        "showgrid": False,
        "zeroline": False,
        "showticklabels": len(counts) <= 2 * _MOST_NUMBERED,
    }
    said = "The model said" if few else "The model said (same order)"
    chart = style.figure(
        max(height or 0, min(170 + 34 * len(counts), 720)),
        {"title": said, **ticks, "showticklabels": few},
        {"title": "The real class", "autorange": "reversed", **ticks},
    )
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    signed = [
        [share if i == j else -share for j, share in enumerate(row)]
        for i, row in enumerate(shares.to_numpy())
    ]
    wrong, right = style.RED, style.GREEN
    return chart.update_layout(margin_t=8).add_heatmap(
        z=signed,
        text=counts,
        texttemplate="%{text:,}" if few else None,
        textfont_size=20 if len(counts) <= 3 else None,
        hovertext=[
            [
                f"{n:,} rows of {for_chart(real, 60)} were called {for_chart(said, 60)}"
                for said, n in row.items()
            ]
            for real, row in counts.iterrows()
        ],
        hoverinfo="text",
        colorscale=[[0, wrong], [0.49, "#FAE6E9"], [0.5, "#EFEFF3"], [0.51, "#DFF3EC"], [1, right]],
        zmin=-1,
        zmax=1,
        xgap=3 * few,
        ygap=3 * few,
        showscale=False,
    )


def gains(outcome: Outcome, height: int = 340) -> go.Figure:
    """The share of the class that is found by flagging the likeliest rows, and the cut-off."""
    curve, name = outcome.gains, for_chart(outcome.positive, 16)
    chart = style.figure(
        height,
        {"title": "Rows flagged, likeliest first", **_SHARES},
        {"title": f"Share of “{name}” found", **_SHARES},
    )
    style.diagonal(chart, 0, 1)
    chart.add_scatter(
        x=curve.flagged,
        y=curve.found,
        customdata=curve.cutoff,
        mode="lines",
        line={"color": _colour(outcome), "width": 3},
        showlegend=False,
        hovertemplate="cut-off %{customdata:.1%}: flag %{x:.0%}, find %{y:.0%}<extra></extra>",
    )
    empty_corner = {"y": 0.03, "itemclick": False, "itemdoubleclick": False, "font_size": 14}
    return chart.update_layout(margin_t=8, showlegend=True, legend=empty_corner).add_scatter(
        x=[outcome.flagged],
        y=[outcome.recall],
        mode="markers",
        marker={"size": 16, "color": _colour(outcome), "line": {"color": "white", "width": 2}},
        name=f"flag {outcome.flagged:.0%}, find {outcome.recall:.0%}",
        cliponaxis=False,
        hoverinfo="skip",
    )


def reliability(outcome: Outcome) -> go.Figure:
    """How often the class turned up, against the chance that was stated."""
    bins, name = outcome.reliability, for_chart(outcome.positive, 16)
    top = min(max(1.1 * bins[["stated", "happened"]].max(axis=None), 0.05), 1)
    axis = _SHARES | {"range": [-0.03 * top, 1.03 * top], "nticks": 6}
    chart = style.figure(
        340,
        {"title": f"Stated chance of “{name}”", **axis},
        {"title": "How often it was so", **axis},
    )
    style.diagonal(chart, 0, top)
    return chart.update_layout(margin_t=8).add_scatter(
        x=bins.stated,
        y=bins.happened,
        customdata=bins.rows,
        mode="lines+markers",
        marker={"size": 11, "color": _colour(outcome)},
        line={"color": style.tint(_colour(outcome), 0.4)},
        hovertemplate="%{customdata:,} rows: said %{x:.0%}, was so for %{y:.0%}<extra></extra>",
    )


def roc(outcome: Outcome) -> go.Figure:
    """A curve for each of the largest classes. Of two classes, the one sought says it all."""
    chart = style.figure(
        340,
        {"title": "Other rows wrongly flagged", **_SHARES},
        {"title": "Rows of the class found", **_SHARES},
    )
    style.diagonal(chart, 0, 1)
    curves, classes = outcome.roc, outcome.class_counts.index
    names = [outcome.positive] if len(classes) == 2 else classes[: len(style.PALETTE)]
    colours = style.class_colours(classes)
    for name in names:
        curve = curves[curves["class"] == name]
        chart.add_scatter(
            x=curve.false_alarms,
            y=curve.found,
            name=for_chart(name, 24),
            mode="lines",
            line={"color": colours[name], "width": 3},
            hovertemplate="finds %{y:.0%}, wrongly flags %{x:.0%}",
        )
    return chart.update_layout(showlegend=len(names) > 1, margin_t=8)


def _colour(outcome: Outcome) -> str:
    return style.class_colours(outcome.class_counts.index)[outcome.positive]
