"""Charts of the visitor's table and its ranking."""

import pandas as pd
import plotly.graph_objects as go

from metarec.advice.recommendation import Recommendation
from metarec.charts.style import (
    BLUE,
    GREY,
    class_colours,
    name_of,
    percent,
    rows_figure,
    score_axis,
)
from metarec.classifiers.metrics import METRICS
from metarec.escaping import for_chart


def class_sizes(counts: pd.Series, most: int = 15, colours: list[str] | None = None) -> go.Figure:
    """A bar for each class. The smallest of very many share one."""
    colours = list(colours or class_colours(counts.index).values())
    if len(counts) > most:
        rest = counts.iloc[most - 1 :]
        counts = pd.concat(
            [counts.iloc[: most - 1], pd.Series({f"{len(rest)} more classes": rest.sum()})]
        )
        colours[most - 1 :] = [GREY]
    labels = [for_chart(label, 22) for label in counts.index]
    chart = rows_figure(labels, visible=False, range=[0, 1.7 * counts.max()])
    chart.update_layout(height=max(30 * len(counts), 130), margin_t=0)
    return chart.add_bar(
        x=counts.to_numpy(),
        orientation="h",
        width=min(0.22 * len(counts), 0.7),
        marker_color=colours,
        text=[f"{n:,} ({percent(n / counts.sum())})" for n in counts],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hovertext=[f"{for_chart(label, 80)}: {n:,} rows" for label, n in counts.items()],
        hoverinfo="text",
    )


def traits(placed: pd.DataFrame) -> go.Figure:
    """A dot for each trait, on a line from the least of the stored tables to the most."""
    chart = rows_figure(
        list(placed.trait),
        tickvals=[0, 0.5, 1],
        ticktext=["least", "typical", "most"],
        range=[-0.05, 1.05],
        zeroline=False,
    )
    chart.add_bar(
        x=[1] * len(placed),
        orientation="h",
        width=0.14,
        marker={"color": GREY, "opacity": 0.35},
        hoverinfo="skip",
    )
    return chart.add_scatter(
        x=placed.share,
        y=placed.index,
        mode="markers",
        marker={"color": BLUE, "size": 16},
        hovertext=placed.sentence,
        hoverinfo="text",
    )


def ranking(advice: Recommendation, most: int | None = None) -> go.Figure:
    """The leading classifiers' expected scores and ranges, beside always guessing."""
    rows, metric = advice.ranking[:most], METRICS[advice.metric]
    names = [for_chart(name_of(key), 30) for key in rows.classifier]
    chart = rows_figure([f"<b>{names[0]}</b>", *names[1:], "Always guessing"], 37)
    chart.update_layout(margin_t=12, xaxis_title=f"Expected {for_chart(metric.in_sentence)}")
    colours = [BLUE, *[GREY] * (len(rows) - 1)]
    chart.add_bar(
        base=rows.low,
        x=rows.high - rows.low,
        orientation="h",
        width=0.2,
        marker={"color": colours, "opacity": 0.5},
        hoverinfo="skip",
    )
    score_axis(chart, pd.concat([rows.low, rows.high]), advice.baseline, len(rows), metric)
    return chart.add_scatter(
        x=rows.expected,
        y=rows.index,
        mode="markers+text",
        marker={"size": 13, "color": colours},
        text=[*map(metric.format, rows.expected)],
        textposition="top center",
        textfont_size=13,
        cliponaxis=False,
        hovertext=[
            f"likely between {metric.format(row.low)} and {metric.format(row.high)}"
            for row in rows.itertuples()
        ],
        hoverinfo="text",
    )
