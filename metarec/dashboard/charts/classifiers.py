"""Charts of the classifiers' stored scores and costs."""

import pandas as pd
import plotly.graph_objects as go

from metarec.dashboard.charts.style import (
    BLUE,
    CLASSIFIER_COLOURS,
    ORANGE,
    diagonal,
    figure,
    name_of,
    rows_figure,
)
from metarec.escaping import for_chart


def wins(standings: pd.DataFrame) -> go.Figure:
    """How many tables each classifier wins."""
    chart = rows_figure(
        [*map(name_of, standings.index)], title="Tables won", range=[0, 1.15 * standings.wins.max()]
    )
    return chart.add_bar(
        x=standings.wins,
        orientation="h",
        marker_color=[*map(CLASSIFIER_COLOURS.get, standings.index)],
        texttemplate="%{x:.0f}",
        textposition="outside",
        hovertemplate="%{x:.1f} tables<extra></extra>",
    )


def spread(scores: pd.DataFrame, metric_name: str) -> go.Figure:
    """A box for each classifier, with a dot for each table."""
    chart = rows_figure([*map(name_of, scores)], 44, title=metric_name, tickformat=".0%")
    for row, (key, values) in enumerate(scores.items()):
        chart.add_box(
            x=values,
            y=[row] * len(values),
            orientation="h",
            boxpoints="all",
            pointpos=0,
            jitter=0.8,
            marker={"color": CLASSIFIER_COLOURS[key], "size": 3, "opacity": 0.35},
            text=[*map(for_chart, values.index)],
            hovertemplate="%{text}: %{x:.1%}<extra></extra>",
            hoveron="points",
        )
    return chart


def head_to_head(shares: pd.DataFrame) -> go.Figure:
    """How often the row's classifier beats the column's."""
    names = [*map(name_of, shares.index)]
    places = list(range(1, len(names) + 1))
    ticks = {"tickvals": places, "showgrid": False, "zeroline": False}
    chart = figure(
        60 + 32 * len(names),
        {"side": "top", "tickangle": 0, "tickfont_size": 10, **ticks},
        {"autorange": "reversed", "ticktext": [*map("{} {}".format, names, places)], **ticks},
    )
    return chart.add_heatmap(
        z=shares,
        x=places,
        y=places,
        text=shares.map(lambda share: "" if pd.isna(share) else f"{100 * share:.0f}"),
        texttemplate="%{text}",
        textfont_size=10,
        colorscale=[[0, ORANGE], [0.5, "#F4F4F4"], [1, BLUE]],
        zmin=0,
        zmax=1,
        ygap=2,
        xgap=1,
        showscale=False,
        hoverongaps=False,
        hovertext=[[f"{one} beats {other}" for other in names] for one in names],
        hovertemplate="%{hovertext} on %{text}% of tables<extra></extra>",
    )


def runtime(seconds: pd.DataFrame, measures: str) -> go.Figure:
    """The cost of measuring each table against that of trying the classifiers on it."""
    log = {"type": "log", "dtick": 1, "exponentformat": "none", "showgrid": True}
    chart = figure(
        480,
        {"title": "Seconds to try the five classic classifiers", **log},
        {"title": "Seconds to measure the table", **log},
    )
    diagonal(chart, min(seconds.classifiers.min(), 1), seconds.classifiers.max())
    return chart.add_scatter(
        x=seconds.classifiers,
        y=seconds[measures],
        mode="markers",
        marker={"color": BLUE, "size": 6, "opacity": 0.5},
        text=[*map(for_chart, seconds.index)],
        hovertemplate="%{text}<br>measuring %{y:.3f} s, trying %{x:.1f} s<extra></extra>",
    )
