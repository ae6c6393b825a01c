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


def pushes(rows: pd.DataFrame, label: object) -> go.Figure:
    """The values that moved a row's chance most, to the right if they raised it."""
    rows = rows.head(_MOST_PUSHES)
    points = 100 * rows.push
    room = 0.25 * max(points.max() - min(points.min(), 0), points.abs().max(), 1)
    chart = style.rows_figure(
        [f"{for_chart(r.column, 24)}: <b>{for_chart(r.value, 14)}</b>" for r in rows.itertuples()],
        32,
        title=f"Points on the chance of “{for_chart(label, 14)}”",
        range=[min(points.min(), 0) - room, max(points.max(), 0) + room],
        showticklabels=False,
        showgrid=False,
        zerolinecolor=style.GREY,
    )
    return chart.update_layout(margin_t=0, height=60 + 32 * len(rows)).add_bar(
        x=points,
        orientation="h",
        width=0.62,
        marker_color=[style.ORANGE if push > 0 else style.BLUE for push in points],
        texttemplate="%{x:+.1f}",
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
        text=[*map(metric.format, points.score)],
        textposition="top center",
        cliponaxis=False,
        hovertemplate="%{x:,} rows: %{text}<extra></extra>",
    )
