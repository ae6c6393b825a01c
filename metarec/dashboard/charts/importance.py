"""Charts of which measures matter, and of one measure up close."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.dashboard.charts.labelled import LabelledRows, add_yours, is_wide, log_axis, span_of
from metarec.escaping import for_chart
from metarec.study.measures import TRIAL_FITS, groups
from metarec.wording import figure

_BINS = 24
_SHOWN = (0.01, 0.99)


def colour_of_group(group: str) -> str:
    """The colour of a meta-feature group, or of the trial fits."""
    return style.SKY if group == TRIAL_FITS else style.GROUP_COLOURS.get(group, style.GREY)


def bars(rows: pd.DataFrame, title: str, unit: str, chosen: str = "") -> go.Figure:
    """A bar for each row's ``value``, with its ``name``, ``group``, ``key`` and any ``error``."""
    errors = rows.get("error")
    span = span_of(rows.value, 0 if errors is None else errors)
    labels = rows.name + rows.value.map((": {:+z.2f}" if errors is None else ": {:z.1f}%").format)
    labelled = LabelledRows(labels, span, title=title)
    labelled.bars(rows.value, [*map(colour_of_group, rows.group)], errors)
    hovers = [
        f"{row.value:+.2f}{unit}<br>{for_chart(groups()[row.group])}" for row in rows.itertuples()
    ]
    labelled.targets(hovers, list(rows.key), chosen)
    return labelled.chart


def histogram(values: pd.Series) -> pd.DataFrame:
    """Count the tables from each ``low`` to ``high`` value. The end bars take the outliers."""
    if is_wide(values):
        edges = np.geomspace(values.min(), values.max(), _BINS + 1)
    else:
        low, high = values.quantile(_SHOWN, interpolation="nearest")
        whole = (values % 1 == 0).all() and high - low <= _BINS
        edges = (
            np.arange(low - 0.5, high + 1) if whole else np.histogram_bin_edges([low, high], _BINS)
        )
    tables = np.histogram(values.clip(edges[0], edges[-1]), edges)[0]
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "tables": tables})


def spread(bins: pd.DataFrame, colour: str, yours: float | None, *, log: bool) -> go.Figure:
    """How a measure is spread over the stored tables, and where the visitor's table lies."""
    edges = pd.Series([*bins.low, bins.high.iloc[-1]])
    chart = style.figure(170, log_axis(edges) if log else {}, {"title": "Tables", "nticks": 3})
    chart.add_scatter(
        x=edges,
        y=[*bins.tables, bins.tables.iloc[-1]],
        mode="lines",
        line={"shape": "hv", "color": colour, "width": 1.5},
        fill="tozeroy",
        fillcolor=style.tint(colour, 0.45),
        hovertext=[f"{n} from {figure(a)} to {figure(b)}" for a, b, n in bins.itertuples(False)],
        hoverinfo="text",
    )
    if yours is not None:
        x = float(np.clip(yours, edges.iloc[0], edges.iloc[-1]))
        add_yours(chart, x, 0, f"Your table: {figure(yours)}")
    return chart.update_layout(margin_t=8)


def gains(points: pd.Series) -> go.Figure:
    """What each classifier's lead gains between a measure's lowest band and its highest."""
    chart = style.rows_figure([*map(style.name_of, points.index)], 20, title="Points gained")
    return chart.update_layout(margin_t=0).add_bar(
        x=points,
        orientation="h",
        marker_color=[*map(style.colour_of, points.index)],
        hovertemplate="%{x:+.1f} points<extra></extra>",
    )


def effect(rows: pd.DataFrame, title: str, yours: float | None) -> go.Figure:
    """How each classifier's prediction moves with one measure, and where the visitor's table is."""
    values = pd.Series([*rows.value, *([] if yours is None else [yours])])
    chart = style.figure(380, log_axis(values) if is_wide(values) else {}, {"title": title})
    symbols = ["circle", "square", "diamond", "triangle-up", "x"]
    for symbol, (key, line) in zip(symbols, rows.groupby("classifier"), strict=False):
        chart.add_scatter(
            x=line.value,
            y=100 * line.predicted,
            name=style.name_of(key),
            line_color=style.colour_of(key),
            marker={"symbol": symbol, "size": 8},
            mode="lines+markers",
            hovertemplate="at %{x:.3g}: %{y:.2f}",
        )
    if yours is not None:
        add_yours(chart, yours, 100 * rows.predicted.min(), f"Your table: {figure(yours)}")
    return chart.update_layout(showlegend=True)
