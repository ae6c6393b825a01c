"""Charts of how the shipped advice and its rivals did."""

import pandas as pd
import plotly.graph_objects as go

from metarec.dashboard.charts import style
from metarec.study.contest.designs import SHIPPED
from metarec.study.views import design_name


def by_design(values: pd.Series, errors: pd.Series, title: str) -> go.Figure:
    """A dot and its standard error for each design, in the order given, with ours picked out."""
    return with_errors([*map(design_name, values.index)], values, errors, title)


def with_errors(names: list[str], values: pd.Series, errors: pd.Series, title: str) -> go.Figure:
    """A dot and its standard error, in points, for each name."""
    chart = style.rows_figure(names, 30, title=title, rangemode="tozero").add_vline(
        0, line=style.DASHED
    )
    ours = values.index == SHIPPED
    return chart.add_scatter(
        x=values,
        y=list(range(len(values))),
        mode="markers",
        marker={
            "color": [style.BLUE if own else style.GREY for own in ours],
            "size": 10 + 5 * ours,
        },
        error_x={"array": errors[values.index], "color": style.GREY, "width": 0},
        text=names,
        hovertemplate="%{text}: %{x:.2f} points<extra></extra>",
    )


def calibration(rows: pd.DataFrame) -> go.Figure:
    """The stated chance against how often it came true."""
    percent = {"tickformat": ".0%", "range": [0, 1.02], "showgrid": True}
    chart = style.figure(
        360, {"title": "Stated chance", **percent}, {"title": "How often it happened", **percent}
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
    chart = style.figure(320, x, {"title": "Points behind the best", "rangemode": "tozero"})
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
        error_y={"array": rows.regret_error, "color": style.GREY, "width": 0},
        hovertemplate="at most %{x}: %{y:.2f} points<extra></extra>",
    )
