"""Charts of why a row got its chance, and of what more rows would do."""

import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.escaping import for_chart
from metarec.training.learning_curve import LearningCurve

_MOST_PUSHES = 6

READ_CURVE = (
    "Each dot doubles the rows that were learnt from. A curve that still climbs at its end asks "
    "for more rows. The band is one standard error."
)


def chance(share: float, cutoff: float | None, colour: str) -> go.Figure:
    """A chance as a filled bar, with the cut-off marked on it."""
    chart = style.figure(
        52, {"range": [0, 1], "visible": False}, {"range": [-1.3, 0.5], "visible": False}
    )
    for length, fill in ((1, style.tint(style.GREY, 0.22)), (share, colour)):
        chart.add_bar(x=[length], orientation="h", width=0.6, marker_color=fill, hoverinfo="skip")
    if cutoff is not None:
        chart.add_scatter(
            x=[cutoff],
            y=[-0.75],
            mode="markers+text",
            marker={"symbol": "triangle-up", "size": 12, "color": style.GREY},
            text=[f"cut-off {100 * cutoff:.3g}%"],
            textposition="middle left" if cutoff > 0.5 else "middle right",
            cliponaxis=False,
            hoverinfo="skip",
        )
    return chart.update_layout(barmode="overlay", margin_t=0)


def pushes(rows: pd.DataFrame, towards: str, away: str) -> go.Figure:
    """The values that moved a row's chance most, to the right if they raised it, in two colours."""
    rows = rows.head(_MOST_PUSHES)
    points = 100 * rows.push
    room = 0.25 * max(points.max() - min(points.min(), 0), points.abs().max(), 1)
    chart = style.rows_figure(
        [f"{for_chart(r.column, 24)}: <b>{for_chart(r.value, 14)}</b>" for r in rows.itertuples()],
        range=[min(points.min(), 0) - room, max(points.max(), 0) + room],
        showticklabels=False,
        showgrid=False,
        zerolinecolor=style.GREY,
    )
    return chart.update_layout(margin_t=0, height=10 + 36 * len(rows)).add_bar(
        x=points,
        orientation="h",
        width=0.62,
        marker_color=[towards if push > 0 else away for push in points],
        text=[f"{push:+.{int(abs(push) < 9.5)}f}" for push in points],
        textposition="outside",
        cliponaxis=False,
        hovertext=[f"{for_chart(r.column, 80)}: {for_chart(r.value)}" for r in rows.itertuples()],
        hoverinfo="text",
    )


def learning(curve: LearningCurve) -> go.Figure:
    """The score as the training rows double."""
    points, metric = curve.points, curve.plan.metric
    chart = style.figure(
        380,
        {
            "title": "Rows learnt from",
            "type": "log",
            "tickvals": list(points.rows),
            "ticktext": [f"{rows:,}" for rows in points.rows],
        },
        {
            "title": metric.name,
            "tickformat": ".0%" if metric.is_share else ".2f",
            "autorange": metric.higher_is_better or "reversed",
            "nticks": 6,
            "zeroline": False,
        },
    )
    high = (points.score + points.error).clip(upper=1 if metric.is_share else None)
    chart.add_scatter(
        x=[*points.rows, *points.rows[::-1]],
        y=[*high, *(points.score - points.error)[::-1]],
        mode="none",
        fill="toself",
        fillcolor=style.tint(style.BLUE, 0.14),
        hoverinfo="skip",
    )
    return chart.add_scatter(
        x=points.rows,
        y=points.score,
        mode="lines+markers+text",
        line={"color": style.BLUE, "width": 3},
        marker_size=12,
        text=[f" {metric.format(score)}" for score in points.score],
        textposition=["bottom right", *["top left"] * (len(points) - 1)],
        cliponaxis=False,
        hovertemplate="%{x:,} rows: %{text}<extra></extra>",
    )
