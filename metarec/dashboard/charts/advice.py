"""Charts of how the shipped advice and its rivals did, and of what the advice costs."""

import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.dashboard.charts.labelled import (
    LabelledRows,
    add_yours,
    log_axis,
    span_of,
    table_dots,
    whiskers,
)
from metarec.escaping import for_chart
from metarec.wording import figure


def points(values: pd.Series, errors: pd.Series, title: str, *, ours: str = "") -> go.Figure:
    """A bar and its standard error, in points, for each name in the index.

    Bars above zero are blue, and the rest orange. If one row is ``ours``, that alone is blue.
    """
    figures = [
        f"{value:{'' if ours else '+'}z.2f}" + f" ± {error:.2f}" * bool(error > 0)
        for value, error in zip(values, errors, strict=True)
    ]
    labels = [f"{name}: {text}" for name, text in zip(values.index, figures, strict=True)]
    rows = LabelledRows(labels, span_of(values, errors), 16, title=title)
    blue = values.index == ours if ours else values > 0
    other = style.GREY if ours else style.ORANGE
    rows.bars(values, [style.BLUE if own else style.tint(other, 0.6) for own in blue], errors)
    rows.targets(map(for_chart, labels))
    return rows.chart


def calibration(rows: pd.DataFrame) -> go.Figure:
    """The stated chance against how often it came true."""
    percent = {"tickformat": ".0%", "range": [0, 1.02], "showgrid": True}
    chart = style.figure(
        340, {"title": "Stated chance", **percent}, {"title": "How often it happened", **percent}
    )
    style.diagonal(chart, 0, 1)
    return chart.add_scatter(
        x=rows.stated,
        y=rows.happened,
        mode="markers",
        marker={"color": style.BLUE, "size": 11},
        text=rows.cases,
        hovertemplate="said %{x:.0%}, happened %{y:.0%} (%{text} cases)<extra></extra>",
    )


def small_sets(rows: pd.DataFrame, with_all: float) -> go.Figure:
    """How far the pick trails the best, by the number of inputs allowed."""
    x = {"title": "Measures allowed", "type": "log", "tickvals": list(rows.index)}
    chart = style.figure(340, x, {"title": "Points behind the best", "rangemode": "tozero"})
    chart.add_hline(
        with_all,
        line=style.DASHED,
        annotation_text="with all of them",
        annotation_position="bottom left",
    )
    return chart.add_scatter(
        x=rows.index,
        y=rows.regret,
        line_color=style.BLUE,
        error_y=whiskers(rows.regret_error),
        hovertemplate="at most %{x}: %{y:.2f} points<extra></extra>",
    )


def runtime(seconds: pd.DataFrame, yours: pd.Series | None) -> go.Figure:
    """The cost of ``measuring`` each table against that of ``trying`` the classifiers on it."""
    every = seconds if yours is None else pd.concat([seconds, yours.to_frame().T])
    chart = style.figure(
        400,
        {"title": "Seconds to try the classifiers", **log_axis(every.trying)},
        {"title": "Seconds to measure", **log_axis(every.stack())},
    )
    style.diagonal(
        chart, every.trying.min() / 2, max(every.measuring.max(), every.trying.min()) * 4
    )
    hovers = [
        f"measuring {figure(row.measuring)} s, trying {figure(row.trying)} s"
        for row in every.itertuples()
    ]
    chart.add_scatter(
        x=seconds.trying,
        y=seconds.measuring,
        mode="markers",
        marker={"color": style.BLUE, "size": 7, "opacity": 0.5},
        **table_dots(seconds.index, hovers[: len(seconds)]),
    )
    return chart if yours is None else add_yours(chart, yours.trying, yours.measuring, hovers[-1])


def group_costs(seconds: pd.Series, colours: list[str]) -> go.Figure:
    """The time that each group of measures takes, by its name."""
    labels = [f"{name}: {figure(1_000 * value)} ms" for name, value in seconds.items()]
    rows = LabelledRows(labels, span_of(1_000 * seconds), 16, title="Thousandths of a second")
    rows.bars(1_000 * seconds, colours)
    rows.targets(labels)
    return rows.chart
