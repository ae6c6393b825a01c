"""Charts of how well the recommenders did, and of what they lean on."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metarec.dashboard.charts import style
from metarec.escaping import for_chart
from metarec.features.registry import GROUPS, META_FEATURES
from metarec.study.paper.evidence import FEATURE_SETS
from metarec.study.paper.methods import BASELINES, LEARNERS, PERFECT, method_name
from metarec.study.paper.regressors import REGRESSORS


def _by_method(values: pd.Series, errors: pd.Series | None, digits: str, **x: object) -> go.Figure:
    """A row for each regressor, with a mark for each set of measures, and one for each other."""
    others = [method for method in (*BASELINES, PERFECT) if method in values]
    rows = [*REGRESSORS, *others]
    chart = style.rows_figure(
        [REGRESSORS[r].name if r in REGRESSORS else method_name(r) for r in rows], 40, **x
    )
    series: list[tuple[Any, ...]] = [
        (None, others, [*map(rows.index, others)], style.GREY, "square")
    ]
    for shift, symbol, features in zip(
        (-0.15, 0.15), ("circle", "diamond"), FEATURE_SETS, strict=True
    ):
        methods = [method for method in LEARNERS if LEARNERS[method][1] == features]
        places = [rows.index(LEARNERS[method][0]) + shift for method in methods]
        series.append(
            (FEATURE_SETS[features], methods, places, style.FEATURE_SET_COLOURS[features], symbol)
        )
    for name, methods, places, colour, symbol in series:
        chart.add_scatter(
            x=values[methods],
            y=places,
            name=name,
            showlegend=name is not None,
            mode="markers",
            marker={"color": colour, "size": 11, "symbol": symbol},
            error_x=None
            if errors is None
            else {"array": errors[methods], "color": style.GREY, "width": 0},
            text=[*map(method_name, methods)],
            hovertemplate=f"%{{text}}: %{{x:{digits}}}<extra></extra>",
        )
    return chart.update_layout(showlegend=True)


def gains(rows: pd.DataFrame) -> go.Figure:
    """Each method's gain over one baseline, with its standard error."""
    by_method = rows[rows.method != rows.baseline].set_index("method")
    chart = _by_method(by_method.gain, by_method.error, "+.2f", title="Accuracy points gained")
    return chart.add_vline(0, line=style.DASHED)


def nmse(errors: pd.Series) -> go.Figure:
    """Each method's prediction error, on a log scale."""
    ticks = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2]
    return _by_method(
        errors, None, ".3f", title="Prediction error (NMSE)", type="log", tickvals=ticks
    )


def predicted_against_actual(rows: pd.DataFrame) -> go.Figure:
    """A dot for each table and classifier."""
    percent = {"tickformat": ".0%", "showgrid": True}
    chart = style.figure(
        480, {"title": "Actual accuracy", **percent}, {"title": "Predicted accuracy", **percent}
    )
    style.diagonal(chart, rows.actual.min(), 1)
    for key, dots in rows.groupby("classifier"):
        chart.add_scatter(
            x=dots.actual,
            y=dots.predicted,
            name=style.name_of(key),
            mode="markers",
            marker={"color": style.CLASSIFIER_COLOURS[key], "size": 5, "opacity": 0.55},
            text=[*map(for_chart, dots.dataset)],
            hovertemplate="%{text}<br>predicted %{y:.1%}, actual %{x:.1%}",
        )
    return chart.update_layout(showlegend=True, legend_itemsizing="constant")


def importance(rows: pd.DataFrame, *, of_groups: bool = False) -> go.Figure:
    """A bar for each measure or group, coloured by group."""
    rows = rows.reset_index(drop=True)
    names = [GROUPS[key] if of_groups else META_FEATURES[key].name for key in rows.key]
    chart = style.rows_figure(
        [for_chart(name, 44) for name in names],
        26,
        title="Rise in error (%, each line is ten times the last)",
        type="log",
        dtick=1,
        exponentformat="none",
        range=[-1.3, np.log10(max(rows.increase.max(), 1)) + 0.2],
    )
    for group, bars in rows.groupby("key" if of_groups else "group", sort=False):
        chart.add_bar(
            x=bars.increase,
            y=bars.index,
            orientation="h",
            width=0.75,
            name=GROUPS[group],
            marker_color=style.GROUP_COLOURS[group],
            error_x={"array": bars.error, "color": style.GREY, "width": 0},
            hovertext=[names[row] for row in bars.index],
            hovertemplate="%{hovertext}: %{x:.1f}%",
        )
    return chart.update_layout(showlegend=not of_groups, barmode="overlay")


def effect(rows: pd.DataFrame, name: str, *, leads: bool, yours: float | None) -> go.Figure:
    """How each classifier's prediction moves with one measure, and where the visitor's table is."""
    values = pd.Series([*rows.value, *([] if yours is None else [yours])])
    wide = values.min() > 0 and values.max() > 30 * values.min()
    y = {"title": "Predicted lead (points)" if leads else "Predicted accuracy (%)"}
    chart = style.figure(400, {"title": name, "type": "log" if wide else "linear"}, y)
    symbols = ["circle", "square", "diamond", "triangle-up", "x"]
    for symbol, (key, line) in zip(symbols, rows.groupby("classifier"), strict=False):
        chart.add_scatter(
            x=line.value,
            y=100 * line.predicted,
            name=style.name_of(key),
            line_color=style.CLASSIFIER_COLOURS[key],
            marker={"symbol": symbol, "size": 8},
            mode="lines+markers",
            hovertemplate="at %{x:.3g}: %{y:.2f}",
        )
    if yours is not None:
        span = [100 * rows.predicted.min(), 100 * rows.predicted.max()]
        chart.add_scatter(
            x=[yours] * 2,
            y=span,
            mode="lines+text",
            line=style.DASHED,
            text=["", "Your table"],
            textposition="top center",
            cliponaxis=False,
            showlegend=False,
            hovertemplate="Your table: %{x:.3g}<extra></extra>",
        )
    return chart.update_layout(showlegend=True)
