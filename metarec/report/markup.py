"""The report's building blocks. Whatever is `Markup` is HTML, and any other text is escaped."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from metarec.escaping import for_html

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style><script>{plotly}</script></head>
<body>{body}</body></html>
"""
_CLEAR, _GRID = "rgba(0,0,0,0)", "rgba(128,128,160,0.22)"


class Markup(str):
    """Text that is HTML already."""

    __slots__ = ()


def page(title: str, *parts: str) -> str:
    """Return a whole page, which needs no network."""
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    return _PAGE.format(
        title=for_html(title), style=style, plotly=get_plotlyjs(), body=tag("main", *parts)
    )


def tag(name: str, *parts: str) -> Markup:
    """Return an element. ``"p.note"`` is a paragraph of the class ``note``."""
    name, _, kind = name.partition(".")
    inside = "".join(part if isinstance(part, Markup) else for_html(part) for part in parts)
    opening = f'{name} class="{kind}"' if kind else name
    return Markup(f"<{opening}>{inside}</{name}>\n" if inside else "")


def paragraphs(*sentences: str) -> Markup:
    """Return a paragraph for each."""
    return tag("div", *(tag("p", sentence) for sentence in sentences))


def bullets(items: Iterable[str]) -> Markup:
    """Return a list."""
    return tag("ul", *(tag("li", item) for item in items))


def table(cells: pd.DataFrame) -> Markup:
    """Return a table, which scrolls sideways on a phone."""
    return tag("div.table", Markup(cells.to_html(index=False, border=0, justify="left")))


def chart(figure: go.Figure, caption: str = "") -> Markup:
    """Return a chart through which the page shows, so that it suits light and dark."""
    figure.update_layout(
        template="none", paper_bgcolor=_CLEAR, plot_bgcolor=_CLEAR, font_family="inherit"
    )
    lines = {
        "gridcolor": _GRID,
        "zerolinecolor": _GRID,
        "title_standoff": 10,
        "ticklabelstandoff": 6,
    }
    figure.update_xaxes(lines).update_yaxes(lines)
    drawn = figure.to_html(
        include_plotlyjs=False, full_html=False, config={"displayModeBar": False}
    )
    return tag("figure", Markup(drawn), tag("figcaption", caption))
