"""Charts of the classifiers' stored scores. Scores are given as they are, not signed."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.charts.style import colour_of, name_of
from metarec.classifiers.candidates import CLASSIFIERS, MODEL_FAMILIES
from metarec.classifiers.metrics import Metric
from metarec.dashboard.charts.labelled import LabelledRows, add_yours, table_dots
from metarec.study.headlines import most_wins
from metarec.wording import count

_RESULTS = {"wins": style.BLUE, "ties": style.GREY, "losses": style.ORANGE}


def _score_axis(metric: Metric) -> dict[str, object]:
    return {"tickformat": ".0%" if metric.is_share else "~g", "showgrid": True}


def wins(standings: pd.DataFrame) -> go.Figure:
    """How many tables each classifier wins."""
    chart = style.rows_figure(
        [*map(name_of, standings.index)],
        23,
        title="Tables won",
        range=[0, 1.25 * standings.wins.max()],
    )
    return chart.update_layout(margin_t=0).add_bar(
        x=standings.wins,
        orientation="h",
        marker_color=[*map(colour_of, standings.index)],
        texttemplate="%{x:.0f}",
        textposition="outside",
        hovertemplate="%{x:.1f} tables<extra></extra>",
    )


def wins_by_band(shares: pd.DataFrame, sizes: pd.Series, yours: int | None) -> go.Figure:
    """A bar for each band of tables, divided among the classifiers that won them."""
    labels = []
    for band, own in shares.iterrows():
        first = most_wins(own, 2)
        who = " and ".join(first) if len(first) <= 2 else f"a tie of {len(first)}"
        labels.append(f"{band}: {who}, {own.max():.0%}{' each' * (len(first) > 1)}")
    rows = LabelledRows(labels, (0, 1.4 if yours is not None else 1), 26, visible=False)
    start, named = np.zeros(len(shares)), set[str]()
    for key in sorted(shares, key=lambda key: list(MODEL_FAMILIES).index(CLASSIFIERS[key].family)):
        kind = MODEL_FAMILIES[CLASSIFIERS[key].family]
        rows.chart.add_bar(
            x=(shares[key] - 0.003).clip(lower=0),  # leaves a gap between neighbours of one colour
            base=start,
            y=rows.y,
            width=26,
            orientation="h",
            marker={"color": colour_of(key), "line_width": 0, "cornerradius": 0},
            name=kind,
            legendgroup=kind,
            showlegend=kind not in named,
            hovertext=[
                f"{name_of(key)}: {share:.0%} of the wins on {count(n, 'table')}"
                for share, n in zip(shares[key], sizes, strict=True)
            ],
            hoverinfo="text",
        )
        start, named = start + shares[key].to_numpy(), named | {kind}
    if yours is not None:
        add_yours(rows.chart, 1.05, rows.y[yours], side="right")
    legend = {"y": 0, "yanchor": "top", "x": 0, "xanchor": "left", "itemclick": False}
    return rows.chart.update_layout(
        showlegend=True,
        legend=legend | {"itemdoubleclick": False, "tracegroupgap": 0},
        height=rows.chart.layout.height + 30,
        margin_b=80,
    )


def record(shares: pd.DataFrame, chosen: str) -> go.Figure:
    """How often one classifier wins, ties and loses against each other. A click gives the other."""
    chart = style.rows_figure([*map(name_of, shares.index)], 25, range=[0, 1], visible=False)
    hovers = [
        f"Against {name_of(key)}:<br>wins {won:.0%}, ties {tied:.0%}, loses {lost:.0%}"
        for key, won, tied, lost in shares.itertuples()
    ]
    for result, colour in _RESULTS.items():
        chart.add_bar(
            x=shares[result],
            name=result.capitalize(),
            orientation="h",
            marker={"color": colour, "opacity": np.where(shares.index == chosen, 1, 0.6)},
            texttemplate="%{x:.0%}",
            textposition="inside",
            textangle=0,
            customdata=[[key] for key in shares.index],
            hovertext=hovers,
            hoverinfo="text",
        )
    return chart.update_layout(
        barmode="stack",
        barcornerradius=0,
        showlegend=True,
        legend_traceorder="normal",
        uniformtext={"minsize": 11, "mode": "hide"},
    )


def pair(scores: pd.DataFrame, metric: Metric, yours: pd.Series | None) -> go.Figure:
    """A dot for each table: the first column's score up, and the second's across."""
    (first, up), (second, across) = scores.items()
    x, y = ({"title": name_of(key), **_score_axis(metric)} for key in (second, first))
    chart = style.figure(420, x, y)
    style.diagonal(chart, scores.min(axis=None), scores.max(axis=None))
    side = np.sign((metric.sign * (up - across)).round(9))
    hovers = [
        f"{name_of(first)} {metric.format(one)}<br>{name_of(second)} {metric.format(other)}"
        for one, other in zip(up, across, strict=True)
    ]
    for (result, colour), own in zip(_RESULTS.items(), (1, 0, -1), strict=True):
        chart.add_scatter(
            x=across[side == own],
            y=up[side == own],
            name=result,
            mode="markers",
            marker={"color": colour, "size": 7, "opacity": 0.65},
            **table_dots(scores.index[side == own], np.array(hovers)[side == own]),
        )
    if yours is not None:
        add_yours(chart, yours[second], yours[first], "Your table, as expected", "left")
    return chart


def head_to_head(shares: pd.DataFrame) -> go.Figure:
    """Whether the row's classifier beats the column's more often than it loses to it."""
    names = [*map(name_of, shares.index)]
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}
    chart = style.figure(
        220 + 24 * len(names),
        {"side": "top", "tickangle": -90, "zeroline": False, **ticks, "tickfont": {"size": 10}},
        {"autorange": "reversed", "zeroline": False, **ticks, "tickfont": {"size": 12}},
    )
    won = shares.to_numpy()
    hovers = [
        [
            f"{one} against {other}:<br>wins {won[i, j]:.0%}, ties "
            f"{max(1 - won[i, j] - won[j, i], 0):.0%}, loses {won[j, i]:.0%}"
            for j, other in enumerate(names)
        ]
        for i, one in enumerate(names)
    ]
    return chart.add_heatmap(
        z=won - won.T,
        colorscale=[[0, style.ORANGE], [0.5, style.tint(style.GREY, 0.15)], [1, style.BLUE]],
        zmid=0,
        ygap=2,
        xgap=1,
        showscale=False,
        hoverongaps=False,
        hovertext=hovers,
        hoverinfo="text",
    )


def spread(scores: pd.DataFrame, metric: Metric, yours: pd.Series | None) -> go.Figure:
    """A box for each classifier, with a dot for each table."""
    chart = style.rows_figure([*map(name_of, scores)], 40, title=metric.name, **_score_axis(metric))
    for row, (key, values) in enumerate(scores.items()):
        chart.add_box(
            x=values,
            y0=row,
            orientation="h",
            boxpoints="all",
            pointpos=0,
            jitter=0.8,
            marker={"color": colour_of(key), "size": 4, "opacity": 0.35},
            hoveron="points",
            **table_dots(values.index, map(metric.format, values)),
        )
    if yours is not None:
        add_yours(chart, yours[scores.columns[0]], 0)
        chart.update_traces(
            x=yours[scores.columns],
            y=list(range(scores.shape[1])),
            marker_size=14,
            hovertext="Your table, as expected",
            selector={"type": "scatter"},
        )
    return chart


def one_table(scores: pd.Series, metric: Metric, advised: str | None) -> go.Figure:
    """Each classifier's score on one table, in the order given. The advised one is a diamond."""
    chart = style.rows_figure([*map(name_of, scores.index)], 22, **_score_axis(metric), nticks=4)
    return chart.update_layout(margin_t=0, xaxis_tickformat=".1~%" * metric.is_share).add_scatter(
        x=scores,
        mode="markers",
        marker={
            "color": [*map(colour_of, scores.index)],
            "size": np.where(scores.index == advised, 16, 10),
            "symbol": np.where(scores.index == advised, "diamond", "circle"),
            "opacity": 1,
        },
        hovertext=[f"{name_of(key)}: {metric.format(value)}" for key, value in scores.items()],
        hoverinfo="text",
    )
