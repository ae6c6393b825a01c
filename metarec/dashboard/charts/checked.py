"""Charts of a check on the visitor's table."""

import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.classifiers.metrics import METRICS
from metarec.escaping import for_chart
from metarec.training.results import Check

_MOST_COLUMNS = 15
_MOST_NUMBERED = 15


def scores(checked: Check) -> go.Figure:
    """Each measured score as a dot, on the range that was predicted for it."""
    rows = checked.scores
    colours = [*map(style.CLASSIFIER_COLOURS.get, rows.classifier)]
    chart = style.rows_figure(
        [*map(style.name_of, rows.classifier), "Always guessing"],
        42,
        title=METRICS[checked.metric].name,
    )
    chart.add_bar(
        base=rows.low,
        x=rows.high - rows.low,
        y=rows.index,
        orientation="h",
        width=0.22,
        marker={"color": colours, "opacity": 0.35},
        hovertext=[f"predicted {row.low:.1%} to {row.high:.1%}" for row in rows.itertuples()],
        hoverinfo="text",
    )
    shown = pd.concat([rows["mean"], rows.low, rows.high])
    style.score_axis(chart, shown, checked.baseline, len(rows))
    return chart.add_scatter(
        x=rows["mean"],
        y=rows.index,
        mode="markers+text",
        marker={"size": 14, "color": colours},
        texttemplate="%{x:.1%}",
        textposition="top center",
        cliponaxis=False,
        hovertemplate="measured %{x:.1%}<extra></extra>",
    )


def confusion(counts: pd.DataFrame) -> go.Figure:
    """What the model said for the rows of each class."""
    few = len(counts) <= _MOST_NUMBERED
    ticks = {
        "tickvals": list(range(len(counts))),
        "ticktext": [for_chart(name, 20) for name in counts.index],
        "showgrid": False,
        "zeroline": False,
        "showticklabels": len(counts) <= 2 * _MOST_NUMBERED,
    }
    chart = style.figure(
        min(170 + 36 * len(counts), 720),
        {
            "title": "The model said" if few else "The model said (same order)",
            **ticks,
            "showticklabels": few,
        },
        {"title": "The real class", "autorange": "reversed", **ticks},
    )
    return chart.add_heatmap(
        z=counts.div(counts.sum(axis=1).clip(lower=1), axis=0),
        text=counts,
        texttemplate="%{text:,}" if few else None,
        hovertext=[
            [
                f"{n:,} rows of {for_chart(real, 60)} were called {for_chart(said, 60)}"
                for said, n in row.items()
            ]
            for real, row in counts.iterrows()
        ],
        hoverinfo="text",
        colorscale=[[0, "#F4F4F4"], [1, style.SKY]],
        zmin=0,
        zmax=1,
        xgap=2 * few,
        ygap=2 * few,
        showscale=False,
    )


def roc(curves: pd.DataFrame, sizes: pd.Series) -> go.Figure:
    """A curve for each of the largest classes. Of two classes, the rarer says it all."""
    percent = {"tickformat": ".0%", "range": [-0.02, 1.02], "showgrid": True}
    chart = style.figure(
        400,
        {"title": "Other rows wrongly flagged", **percent},
        {"title": "Rows of the class found", **percent},
    )
    style.diagonal(chart, 0, 1)
    names = sizes.index[1:] if len(sizes) == 2 else sizes.index
    for name, colour in zip(names, style.PALETTE, strict=False):
        curve = curves[curves["class"] == name]
        chart.add_scatter(
            x=curve.false_alarms,
            y=curve.found,
            name=for_chart(name, 24),
            mode="lines",
            line_color=colour,
            hovertemplate="finds %{y:.0%}, wrongly flags %{x:.0%}",
        )
    return chart.update_layout(showlegend=True)


def importance(rows: pd.DataFrame) -> go.Figure:
    """How far the score falls when each column is scrambled."""
    rows = rows.head(_MOST_COLUMNS)
    chart = style.rows_figure(
        [for_chart(name, 28) for name in rows.column],
        26,
        title="Points lost when the column is scrambled",
    )
    return chart.add_bar(
        x=100 * rows["drop"],
        orientation="h",
        marker_color=style.BLUE,
        error_x={"array": 100 * rows.error, "color": style.GREY, "width": 0},
        hovertext=[
            f"{for_chart(name, 80)}: {100 * drop:.1f} points"
            for name, drop in zip(rows.column, rows["drop"], strict=True)
        ],
        hoverinfo="text",
    )
