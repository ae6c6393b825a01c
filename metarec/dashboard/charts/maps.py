"""Pictures in which only nearness means anything: a table's rows, and the stored tables."""

from collections.abc import Mapping
from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from metarec.dashboard.charts import style
from metarec.escaping import for_chart

_SYMBOLS = ["circle", "diamond", "square", "triangle-up", "x"]
_MOST_KINDS = 10


def _blank(height: int) -> go.Figure:
    hidden = {"visible": False}
    legend = {"y": -0.02, "yanchor": "top", "x": 0, "xanchor": "left", "itemsizing": "constant"}
    return style.figure(height, hidden, hidden).update_layout(
        showlegend=True, legend=legend, margin_t=0
    )


def _by_kind(
    chart: go.Figure,
    points: pd.DataFrame,
    kinds: pd.Series,
    hover: pd.Series,
    colours: Mapping[str, str],
) -> go.Figure:
    """Give each of the commonest kinds a colour and a shape. The rest are grey."""
    shown = kinds.value_counts().index[:_MOST_KINDS]
    looks = zip(cycle(style.PALETTE), cycle(_SYMBOLS))
    parts = [(kind, kinds == kind, *next(looks)) for kind in shown]
    parts.append(("others", ~kinds.isin(shown), style.GREY, "circle-open"))
    for kind, members, colour, symbol in parts:
        if members.any():
            chart.add_scatter(
                x=points.x[members],
                y=points.y[members],
                mode="markers",
                name=for_chart(kind, 40),
                marker={"color": colours.get(kind, colour), "symbol": symbol, "opacity": 0.75},
                marker_size=7 if len(points) < 1_000 else 5,
                hovertext=hover[members],
                hoverinfo="text",
            )
    return chart


def rows(picture: pd.DataFrame, by: str) -> go.Figure:
    """A dot for each row, coloured by ``group`` or by ``class``."""
    groups, classes = "Group " + picture.group.astype(str), picture["class"].fillna("no label")
    hover = groups + ", " + classes.map(lambda label: for_chart(label, 80))
    return _by_kind(_blank(340), picture, groups if by == "group" else classes, hover, {})


def stored_tables(tables: pd.DataFrame, by: str) -> go.Figure:
    """A dot for each stored table, coloured by its winner's ``kind``, ``group`` or ``score``."""
    hover = pd.Series(
        [
            f"<b>{for_chart(row.Index, 40)}</b><br>{row.rows:,.0f} rows, {row.features:,.0f} "
            f"columns, {row.classes:.0f} classes<br>Won by {style.name_of(row.winner)}, "
            f"{row.score:.1%} right<br>From {for_chart(row.origin, 40)}"
            for row in tables.itertuples()
        ],
        tables.index,
    )
    if by != "score":
        return _by_kind(_blank(560), tables, tables[by], hover, style.KIND_COLOURS)
    bar = {"title": "Mistakes of the best classifier", "tickformat": ".0%", "thickness": 12}
    chart = _blank(560).update_layout(legend_y=1)  # the colour bar takes its usual place
    return chart.add_scatter(
        x=tables.x,
        y=tables.y,
        mode="markers",
        marker={"color": 1 - tables.score, "colorscale": "Viridis", "size": 8},
        marker_colorbar=bar
        | {"orientation": "h", "y": 0, "yanchor": "top", "title_side": "bottom"},
        hovertext=hover,
        hoverinfo="text",
        showlegend=False,
    )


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
    chart.add_scatter(
        x=[place.x],
        y=[place.y],
        mode="markers",
        marker={
            "symbol": "star",
            "size": 24,
            "color": "#F0E442",
            "line": {"width": 2, "color": "black"},
        },
        name="Your table",
        hoverinfo="name",
    )
