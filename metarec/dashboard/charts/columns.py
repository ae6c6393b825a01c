"""Pictures of the visitor's own rows: along one column, with borders on two, and in groups."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metarec.advice.borders import Axis, Plane
from metarec.charts.style import CLASS_COLOURS, GREY, class_colours, figure, tint
from metarec.escaping import for_chart
from metarec.features.column_summary import Shape

_SMALL = {"tickfont": {"size": 12}, "zeroline": False, "showgrid": False}
_FEW_RANGES = 12
_OTHERS = "all the others"
_SYMBOLS = ["circle", "diamond", "square", "triangle-up", "cross"]


def by_class(shape: Shape) -> go.Figure:
    """A hill for each class along a column of numbers, or each value's mix of classes."""
    counts, most = shape.counts, len(CLASS_COLOURS)
    if counts.shape[1] > most:
        others = counts.iloc[:, most:].sum(axis=1).rename(_OTHERS)
        counts = pd.concat([counts.iloc[:, :most], others], axis="columns")
    chart = _hills(counts) if shape.is_ranges else _mixes(counts)
    if shape.is_log:
        chart.update_xaxes(_log_scale(counts.index[0], counts.index[-1]))
    return chart.update_layout(margin={"t": 2, "r": 4, "b": 0, "l": 0})


def _hills(counts: pd.DataFrame) -> go.Figure:
    """Each class has the same area, so that a rare one shows."""
    shares = counts / counts.sum().clip(lower=1)
    heights = shares
    if len(shares) > _FEW_RANGES:  # or chance would make a small class look jagged
        heights = (shares + shares.rolling(3, min_periods=1, center=True).mean() * 3) / 4
    hills = [
        go.Scatter(
            x=list(counts.index),
            y=heights[label].to_numpy(),
            customdata=shares[label].to_numpy(),
            mode="lines",
            line={"color": colour, "width": 2, "shape": "spline", "smoothing": 0.8},
            fill="tozeroy",
            fillcolor=tint(colour, 0.25 if counts.shape[1] < 5 else 0.06),
            hovertemplate=f"{for_chart(label, 40)}: %{{customdata:.0%}} of them<extra></extra>",
        )
        for label, colour in class_colours(counts.columns).items()
    ]
    along = {**_SMALL, "nticks": 4, "tickangle": 0}
    return figure(120, along, {"visible": False, "rangemode": "tozero"}).add_traces(hills)


def _mixes(counts: pd.DataFrame) -> go.Figure:
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis="index")
    bars = [
        go.Bar(
            x=shares[label].to_numpy(),
            orientation="h",
            width=min(0.25 * len(counts), 0.75),
            marker_color=colour,
            hovertext=[
                f"{for_chart(value, 40)}: {n:,} rows are {for_chart(label, 40)}"
                for value, n in counts[label].items()
            ],
            hoverinfo="text",
        )
        for label, colour in class_colours(counts.columns).items()
    ]
    values = {
        **_SMALL,
        "tickvals": list(range(len(counts))),
        "ticktext": [for_chart(value, 13) for value in counts.index],
        "range": [len(counts) - 0.5, -0.5],
    }
    chart = figure(120, {"visible": False, "range": [0, 1]}, values)
    return chart.add_traces(bars).update_layout(barmode="stack")


def borders(plane: Plane, answers: np.ndarray) -> go.Figure:
    """The sample's rows, over the colour of the class that a classifier answers at each place."""
    colours, n = class_colours(plane.classes), len(plane.classes)
    scale = [
        [(k + end) / n, tint(colour, 0.3)]
        for k, colour in enumerate(colours.values())
        for end in (0, 1)
    ]
    regions = go.Heatmap(
        x=plane.across.places,
        y=plane.up.places,
        z=answers.astype(np.int8),
        zmin=-0.5,
        zmax=n - 0.5,
        colorscale=scale,
        showscale=False,
        hoverinfo="skip",
    )
    dots = [
        go.Scatter(
            x=plane.across.dots[plane.y == k],
            y=plane.up.dots[plane.y == k],
            mode="markers",
            marker={"color": colour, "size": 4.5, "symbol": _SYMBOLS[k % len(_SYMBOLS)]},
            hovertext=for_chart(label, 40),
            hoverinfo="text",
        )
        for k, (label, colour) in enumerate(colours.items())
    ]
    chart = figure(290, _axis(plane.across), _axis(plane.up))
    return chart.add_traces([regions, *dots]).update_layout(margin={"t": 0, "r": 4})


def rows(picture: pd.DataFrame, kinds: pd.Series, colours: dict[str, str]) -> go.Figure:
    """A dot for each row of `Groups.picture`. Kinds without a colour are grey."""
    kinds = kinds.where(kinds.isin(list(colours)), _OTHERS)
    dots = [
        go.Scatter(
            x=picture.x[kinds == kind],
            y=picture.y[kinds == kind],
            mode="markers",
            name=for_chart(kind, 30),
            marker={"color": colour, "size": 5, "symbol": _SYMBOLS[k % len(_SYMBOLS)]},
            opacity=0.8,
            hoverinfo="name",
        )
        for k, (kind, colour) in enumerate((colours | {_OTHERS: GREY}).items())
        if (kinds == kind).any()
    ]
    legend = {"y": -0.02, "yanchor": "top", "x": 0, "xanchor": "left", "itemsizing": "constant"}
    chart = figure(300, {"visible": False}, {"visible": False}).add_traces(dots)
    return chart.update_layout(showlegend=True, legend=legend, margin_t=0)


def _axis(axis: Axis) -> dict[str, object]:
    ends = axis.places[[0, -1]]
    look = {**_SMALL, "title": {"text": for_chart(axis.name, 36), "standoff": 14}, "nticks": 6}
    if axis.categories:
        names = [for_chart(name, 12) for name in axis.categories]
        look |= {"tickvals": list(range(len(names))), "ticktext": names}
    if axis.is_log:
        return look | _log_scale(*ends)
    return {**look, "range": list(ends)}


def _log_scale(low: float, high: float) -> dict[str, object]:
    ends = np.log10([low, high])
    return {"type": "log", "range": list(ends), "dtick": int(np.ceil(np.ptp(ends) / 4))}
