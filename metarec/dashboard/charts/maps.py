"""The map of the stored tables, in which only nearness means anything."""

from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.dashboard.charts.labelled import add_yours, table_dots
from metarec.escaping import for_chart
from metarec.study.atlas import TIE
from metarec.study.views import who_won

_SYMBOLS = ["circle", "diamond", "square", "triangle-up", "x", "triangle-down", "cross", "pentagon"]
_EASY_TO_HARD = [style.SKY, style.BLUE, style.VERMILION, style.ORANGE]
"""None is near black or white, so all show on a light page and on a dark one."""


def _blank(height: int) -> go.Figure:
    hidden = {"visible": False}
    legend = {"y": -0.02, "yanchor": "top", "x": 0, "xanchor": "left", "itemsizing": "constant"}
    return style.figure(height, hidden, hidden).update_layout(
        showlegend=True, legend=legend, margin_t=0
    )


def stored_tables(tables: pd.DataFrame, by: str) -> go.Figure:
    """A dot for each stored table, coloured by its winner's ``kind``, ``region`` or ``score``."""
    hovers = pd.Series(
        [
            f"{row.rows:,.0f} rows, {row.features:,.0f} columns, {row.classes:.0f} classes<br>"
            f"Best: {who_won(row.winners)}, {row.score:.1%} right<br>"
            f"From {for_chart(row.origin, 40)}"
            for row in tables.itertuples()
        ],
        tables.index,
    )
    chart = _blank(470)

    def add(own: pd.DataFrame, **look: object) -> None:
        dots = table_dots(own.index, hovers[own.index])
        chart.add_scatter(x=own.x, y=own.y, mode="markers", **dots, **look)

    if by == "score":
        bar = {"title": "Mistakes of the best classifier", "tickformat": ".0%", "thickness": 12}
        bar |= {"orientation": "h", "y": 0, "yanchor": "top", "title_side": "bottom"}
        marker = {"color": 1 - tables.score, "colorscale": _EASY_TO_HARD, "colorbar": bar}
        add(tables, marker=marker, marker_size=8, showlegend=False)
        return chart
    for (name, own), colour, symbol in zip(
        tables.groupby(by), cycle(style.PALETTE), cycle(_SYMBOLS)
    ):
        marker = {"color": style.KIND_COLOURS.get(name, colour), "symbol": symbol}
        marker |= {"color": style.GREY, "symbol": "circle-open"} if name == TIE else {}
        add(own, name=name, marker=marker, marker_size=8, marker_opacity=0.8)
    return chart


def add_visitor(chart: go.Figure, place: pd.Series, nearest: pd.DataFrame) -> None:
    """Mark the visitor's table with a star, and join it to its neighbours."""
    for row in nearest.itertuples():
        chart.add_scatter(
            x=[place.x, row.x],
            y=[place.y, row.y],
            mode="lines",
            line={"color": style.GREY, "width": 1.5},
            hoverinfo="skip",
            showlegend=False,
        )
    add_yours(chart, place.x, place.y)
