"""Charts of the paper's experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.dashboard.charts.labelled import log_axis, table_dots, whiskers
from metarec.study.paper.dataset import FEATURE_SETS
from metarec.study.paper.methods import BASELINES, LEARNERS, PERFECT, method_name
from metarec.study.paper.regressors import REGRESSORS


def _by_method(values: pd.Series, errors: pd.Series | None, digits: str, **x: object) -> go.Figure:
    """A row for each regressor, with a mark for each set of measures, and one for each other."""
    others = [method for method in (*BASELINES, PERFECT) if method in values]
    rows = [*REGRESSORS, *others]
    chart = style.rows_figure(
        [REGRESSORS[r].name if r in REGRESSORS else method_name(r) for r in rows], 40, **x
    )

    def add(methods: list[str], places: Sequence[float], name: str, **marker: str) -> None:
        chart.add_scatter(
            x=values[methods],
            y=places,
            name=name,
            showlegend=bool(name),
            mode="markers",
            marker={"size": 11, **marker},
            error_x=None if errors is None else whiskers(errors[methods]),
            text=[*map(method_name, methods)],
            hovertemplate=f"%{{text}}: %{{x:{digits}}}<extra></extra>",
        )

    add(others, [*map(rows.index, others)], "", color=style.GREY, symbol="square")
    for shift, symbol, features in zip(
        (-0.15, 0.15), ("circle", "diamond"), FEATURE_SETS, strict=True
    ):
        methods = [method for method in LEARNERS if LEARNERS[method][1] == features]
        places = [rows.index(LEARNERS[method][0]) + shift for method in methods]
        colour = style.FEATURE_SET_COLOURS[features]
        add(methods, places, FEATURE_SETS[features], color=colour, symbol=symbol)
    return chart.update_layout(showlegend=True)


def gains(rows: pd.DataFrame) -> go.Figure:
    """Each method's gain over one baseline, with its standard error."""
    by_method = rows.set_index("method")
    chart = _by_method(by_method.gain, by_method.error, "+.2f", title="Points gained")
    return chart.add_vline(0, line=style.DASHED)


def nmse(errors: pd.Series) -> go.Figure:
    """Each method's prediction error, on a log scale."""
    return _by_method(errors, None, ".3f", title="Error (NMSE)", **log_axis(errors))


def predicted_against_actual(rows: pd.DataFrame) -> go.Figure:
    """A dot for each table and classifier."""
    percent = {"tickformat": ".0%", "showgrid": True}
    chart = style.figure(
        440, {"title": "Actual accuracy", **percent}, {"title": "Predicted accuracy", **percent}
    )
    style.diagonal(chart, rows.actual.min(), 1)
    for key, dots in rows.set_index("dataset").groupby("classifier"):
        hovers = [
            f"{style.name_of(key)}<br>predicted {predicted:.1%}, actual {actual:.1%}"
            for predicted, actual in np.array(dots[["predicted", "actual"]])
        ]
        chart.add_scatter(
            x=dots.actual,
            y=dots.predicted,
            name=style.name_of(key),
            mode="markers",
            marker={"color": style.colour_of(key), "size": 5, "opacity": 0.55},
            **table_dots(dots.index, hovers),
        )
    return chart.update_layout(showlegend=True, legend_itemsizing="constant")
