"""What the evidence charts share: rows with long labels, log axes, and the visitor's star."""

from collections.abc import Iterable, Sequence
from textwrap import wrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metarec.charts import style
from metarec.escaping import for_chart
from metarec.wording import figure

YOURS = "Your table"
_YELLOW = "#F0E442"
_STAR = {"symbol": "star", "size": 18, "color": _YELLOW, "line": {"width": 1.5, "color": "black"}}
_SIDES = {
    "top": {"yanchor": "bottom", "yshift": 13},
    "left": {"xanchor": "right", "xshift": -13},
    "right": {"xanchor": "left", "xshift": 13},
}
_LETTERS_ON_A_PHONE = 50
_LINE, _GAP, _AXIS = 19, 7, 50


class LabelledRows:
    """A chart in which each row has its whole label above it, so the marks get the full width.

    Attributes
    ----------
    chart : the figure, whose y axis counts pixels from the top.
    y : where each row's marks go.
    """

    def __init__(
        self, labels: Iterable[str], span: Sequence[float], thickness: int = 12, **x: object
    ) -> None:
        lines = [[*map(for_chart, wrap(label, _LETTERS_ON_A_PHONE))] for label in labels]
        self._heights = np.array([_LINE * len(own) + thickness + _GAP for own in lines])
        self._ends, self._span, self._thickness = self._heights.cumsum(), span, thickness
        self.y = self._ends - _GAP - thickness / 2
        total = int(self._heights.sum())
        self.chart = style.figure(
            total + _AXIS,
            {"range": span, "showgrid": False, "zeroline": False, **x},
            {"range": [total, 0], "visible": False},
        )
        place = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "align": "left"}
        self.chart.update_layout(
            margin={"t": 0, "b": _AXIS, "l": 8},
            barmode="overlay",
            annotations=[
                {"text": "<br>".join(own), "y": y - thickness / 2, "showarrow": False, **place}
                for own, y in zip(lines, self.y, strict=True)
            ],
        )

    def bars(self, values: pd.Series, colours: object, errors: pd.Series | None = None) -> None:
        """Draw a bar in each row, with its standard error."""
        self.chart.add_bar(
            x=values,
            y=self.y,
            width=self._thickness,
            orientation="h",
            marker_color=colours,
            error_x=None if errors is None else whiskers(errors),
            hoverinfo="skip",
        )

    def targets(self, hovers: Iterable[str], keys: Sequence[str] = (), chosen: str = "") -> None:
        """Let the whole of each row be pointed at. A click gives its key, and one is lit."""
        lit = [style.tint(style.BLUE, 0.13 * (key == chosen)) for key in keys]
        self.chart.add_bar(
            x=[self._span[1] - self._span[0]] * len(self.y),
            base=self._span[0],
            y=self._ends - self._heights / 2 - _GAP / 3,
            width=self._heights,
            orientation="h",
            marker={"color": lit or style.tint(style.BLUE, 0), "line_width": 0},
            customdata=[[key] for key in keys],
            hovertext=list(hovers),
            hoverinfo="text",
            showlegend=False,
        )


def whiskers(errors: pd.Series) -> dict[str, object]:
    """The thin line of one standard error."""
    return {"array": errors, "color": style.GREY, "width": 0, "thickness": 1.5}


def span_of(values: pd.Series, errors: pd.Series | float = 0) -> tuple[float, float]:
    """A range that holds zero, and these values with their errors."""
    spread = pd.Series(errors, values.index).fillna(0)
    low, high = min((values - spread).min(), 0), max((values + spread).max(), 0)
    margin = 0.04 * (high - low) or 1
    return low - margin * (low < 0), high + margin


def log_axis(values: pd.Series) -> dict[str, object]:
    """A log axis on which every tick is written out in full."""
    low, high = np.log10([values.min(), values.max()])
    steps = (1,) if high - low > 2 else (1, 3) if high - low > 1.2 else (1, 2, 5)
    powers = range(int(np.floor(low)), int(np.ceil(high)) + 1, 1 + int(high - low) // 6)
    ticks = [step * 10.0**power for power in powers for step in steps]
    return {"type": "log", "tickvals": ticks, "ticktext": [*map(figure, ticks)], "showgrid": True}


def is_wide(values: pd.Series) -> bool:
    """Whether values are better read on a log axis."""
    return bool(values.min() > 0 and values.max() > 30 * values.min())


def table_dots(tables: pd.Index, hovers: Iterable[str]) -> dict[str, object]:
    """What makes a trace's dots name their stored tables, and open their cards."""
    return {
        "customdata": [[name] for name in tables],
        "hovertext": [
            f"<b>{for_chart(name, 60)}</b><br>{hover}"
            for name, hover in zip(tables, hovers, strict=True)
        ],
        "hoverinfo": "text",
    }


def add_yours(
    chart: go.Figure, x: float, y: float, hover: str = "", side: str = "top"
) -> go.Figure:
    """Mark the visitor's table with a star, and a tag on its ``top``, ``left`` or ``right``."""
    axes = chart.layout.xaxis, chart.layout.yaxis
    across, up = (np.log10(v) if a.type == "log" else v for v, a in zip((x, y), axes, strict=True))
    tag = {"font": {"color": "black", "size": 12}, "bgcolor": _YELLOW, **_SIDES[side]}
    chart.add_annotation(x=across, y=up, text=YOURS, showarrow=False, **tag)
    return chart.add_scatter(
        x=[x],
        y=[y],
        mode="markers",
        marker=_STAR,
        name=YOURS,
        cliponaxis=False,
        showlegend=False,
        hovertext=[hover or YOURS],
        hoverinfo="text",
    )
