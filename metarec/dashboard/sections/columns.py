"""The visitor's own columns as cards, the most telling first."""

from typing import Any

import streamlit as st

from metarec.charts.style import percent
from metarec.dashboard import ui
from metarec.dashboard.charts import columns as charts
from metarec.dashboard.visit import Visit
from metarec.escaping import for_html, for_markdown
from metarec.features.column_summary import NO_SIGN, shape
from metarec.wording import count, quote_all

_ON_A_PAGE = 8


@st.fragment
def draw(visit: Visit) -> None:
    """Draw a page of cards, and the way to the others."""
    summary, dataset = visit.column_summary(), visit.dataset()
    cards, page = st.grid(4, gap="xsmall", min_column_width=190), 1
    pages = -(-len(summary) // _ON_A_PAGE)
    st.caption(
        "Where the colours lie apart, the column tells the classes apart. The grey bar shows "
        "how much this column alone helps to predict. (Standard name: Theil's U.)"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if pages > 1:
            st.markdown(f"All {len(summary):,} columns:", width="content")
            key = f"{visit.id} columns {dataset.target} {pages}"
            page = st.pagination(pages, key=key, width=min(90 + 45 * pages, 330))
        st.space("stretch")
        ui.download(summary.drop(columns="feature"), "columns", "Download these numbers")
    for row in summary[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE].itertuples():
        with cards.container(border=True, gap="xxsmall", height="stretch"):
            _card(visit, row)

    aside = [name for name, kind in dataset.columns.items() if kind == "set_aside"]
    if aside:
        st.caption(for_markdown(f"Not used: {count(len(aside), 'column')}, {quote_all(aside)}."))


def _card(visit: Visit, row: Any) -> None:
    def picture() -> tuple[str, Any]:
        found = shape(visit.dataset(), row.column, row.feature)
        return found.part, charts.by_class(found)

    part, chart = visit.remembered(f"picture of {row.column}", picture)
    gaps = f"{percent(row.missing)} empty" if row.missing else "no empty cells"
    name = for_html(row.column + (f" · {part}" if part else ""))
    st.html(f'<div class="column-name" title="{name}">{name}</div>')
    ui.plot(chart, f"column {row.Index}")
    says = 0 if row.verdict == NO_SIGN else row.says
    st.html(
        f'<div class="meter"><i style="width: {says:.0%}"></i></div><div class="column-facts">'
        f"<span>{row.verdict}{f': {percent(says)}' if says else ''}</span><span>{gaps}</span></div>"
    )
