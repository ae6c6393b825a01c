"""Charts of how well classifiers did on a user's table, and of what they rely on."""

import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.classifiers.metrics import Metric
from metarec.escaping import for_chart
from metarec.training.blend import BLEND
from metarec.training.results import Check

_MOST_COLUMNS = 12
_LONGEST_NAME, _LETTER_PIXELS = 30, 7


def measured(checked: Check, chosen: str | None = None, most: int | None = None) -> go.Figure:
    """Each measured score as a dot, on the range that was predicted for it.

    The ``chosen`` one stands out. Without one the check is not over, so there is no blend yet.
    """
    metric, rows = checked.plan.metric, checked.scores
    rows = rows[(rows.index < (most or len(rows))) | (rows.classifier == chosen)]
    if chosen and checked.blend_score is not None:
        rows = pd.concat([pd.DataFrame({"classifier": [BLEND], "mean": checked.blend_score}), rows])
    rows = rows.reset_index(drop=True)
    is_chosen = rows.classifier == chosen
    colours = [style.BLUE if stands_out else style.GREY for stands_out in is_chosen]
    labels = [for_chart(checked.name(key), _LONGEST_NAME) for key in rows.classifier]
    labels = [
        f"<b>{name}</b>" if bold else name for name, bold in zip(labels, is_chosen, strict=True)
    ]
    chart = style.rows_figure([*labels, "Always guessing"], 40, title=metric.name)
    for place in rows.index[is_chosen]:
        shade = {"fillcolor": style.tint(style.BLUE, 0.1), "line_width": 0, "layer": "below"}
        chart.add_shape(
            type="rect", xref="paper", x0=0, x1=1, y0=place - 0.7, y1=place + 0.3, **shade
        )
    chart.add_bar(
        base=rows.low,
        x=rows.high - rows.low,
        y=rows.index,
        orientation="h",
        width=0.18,
        marker={"color": colours, "opacity": 0.5},
        hovertext=[
            f"predicted {metric.format(row.low)} to {metric.format(row.high)}"
            for row in rows.itertuples()
        ],
        hoverinfo="text",
    )
    shown = pd.concat([rows["mean"], rows.low, rows.high])
    style.score_axis(chart, shown, checked.baseline, len(rows), metric)
    chart.update_yaxes(range=[len(rows) + 0.4, -0.75])
    widest = max(min(len(checked.name(key)), _LONGEST_NAME) for key in rows.classifier)
    chart.update_layout(margin={"t": 4, "l": _LETTER_PIXELS * widest})  # or bold may be cut off
    return chart.add_scatter(
        x=rows["mean"],
        y=rows.index,
        mode="markers+text",
        marker={
            "size": 14,
            "color": colours,
            "symbol": ["diamond" if key == BLEND else "circle" for key in rows.classifier],
        },
        text=[*map(metric.format, rows["mean"])],
        textposition="top center",
        cliponaxis=False,
        hovertemplate="measured %{text}<extra></extra>",
    )


def importance(rows: pd.DataFrame, metric: Metric) -> go.Figure:
    """How far the score falls when each column is scrambled."""
    rows = rows.head(_MOST_COLUMNS)
    chart = style.rows_figure(
        [for_chart(name, 26) for name in rows.column],
        28,
        title=f"Points of {metric.in_sentence} lost when it is scrambled",
    )
    return chart.add_bar(
        x=100 * rows["drop"],
        orientation="h",
        width=0.65,
        marker_color=style.BLUE,
        error_x={"array": 100 * rows.error, "color": style.GREY, "width": 0},
        hovertext=[
            f"{for_chart(name, 80)}: {100 * drop:.1f} points"
            for name, drop in zip(rows.column, rows["drop"], strict=True)
        ],
        hoverinfo="text",
    )
