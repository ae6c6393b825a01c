"""Pieces that several pages draw."""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.elements.lib.mutable_expander_container import ExpanderContainer
from threadpoolctl import threadpool_limits

from metarec.advice.warm_up import warm_up
from metarec.charts.style import CLASS_COLOURS, GREY, class_colours, percent
from metarec.classifiers.metrics import Metric
from metarec.dashboard import session
from metarec.dashboard.keeping import KEEPER
from metarec.dashboard.memory import keep_releasing
from metarec.dashboard.sections.choosing import example_cards
from metarec.dashboard.session import current_visit
from metarec.dashboard.visit import Visit, advising_base
from metarec.errors import InputError
from metarec.escaping import for_html, for_markdown, for_spreadsheet
from metarec.features.profile import Profile
from metarec.tables.cells import cell_text
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.names import unique_names

MEASURING = "Measuring your table. The first time after installing, this takes about half a minute."
ADVISING = "Running a few quick trials, and comparing your table with the stored ones."
_LONGEST_NAME = 36


@st.cache_resource(show_spinner=False)
def start_background_work() -> None:
    """Compile and fit while the first visitor chooses a file, and clear up after visits."""
    # A library's warnings are no use to a visitor, and filters set around a fit don't suit threads.
    warnings.simplefilter("ignore")
    threadpool_limits(1, "blas")  # its threads serve one visitor at a time, and spin while waiting
    threading.Thread(target=keep_releasing, args=[KEEPER.sweep], daemon=True).start()
    with refusals():
        threading.Thread(target=warm_up, args=[advising_base()], daemon=True).start()


def header(title: str, *, about_table: bool = True) -> None:
    """Open a page with its title and, once there is a table, the file's name and the target."""
    st.set_page_config(page_title=f"{title} · metarec")
    with st.container(key="header", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, anchor=False, width="content")
        st.space("stretch")
        if (visit := current_visit()) and about_table:
            st.badge(for_markdown(_short(visit.name)), icon=":material/table:", color="gray")
            if visit.target_in_use is not None:
                target = for_markdown(_short(visit.target_in_use))
                st.badge(f"Predicting {target}", icon=":material/target:")
        _start_again(visit)
        with st.container(key="unseen-scroll"):
            _scroll_up_for(visit)


def _start_again(visit: Visit | None) -> None:
    """Offer to clear everything. Where that would cost results, ask first."""
    kept = session.kept()
    look: dict[str, Any] = {"icon": ":material/restart_alt:", "type": "tertiary", "size": "small"}
    if kept.earlier or kept.others or (visit and visit.has_work):
        with st.popover("Start again", **look):
            st.write("This clears your table, and any model that you have not downloaded.")
            wanted = st.button("Clear everything", type="primary")
    else:
        wanted = visit is not None and st.button("Start again", **look)
    if wanted:
        session.start_again()
        st.switch_page("pages/start.py")


def _scroll_up_for(visit: Visit | None) -> None:
    """A table is chosen low on the page, and shown at the top. This runs when its text changes."""
    st.html(
        f"<script>/* {visit and visit.id} */ "
        "document.querySelector('[data-testid=stMain]').scrollTo(0, 0)</script>",
        unsafe_allow_javascript=True,
    )


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def require_dataset() -> tuple[Visit, Dataset]:
    """Return the visitor's table, or show the way to one and stop."""
    visit = current_visit()
    if visit is None:
        lead("This page is about your table, and none has been chosen yet.")
        next_step("Upload a table", "pages/start.py")
        example_cards()
        st.stop()
    with refusals(link_to_start=True):
        return visit, visit.dataset()


def require_profile() -> tuple[Visit, Profile]:
    """The same, with the table measured."""
    visit, _ = require_dataset()
    with refusals(link_to_start=True), st.spinner(MEASURING):
        return visit, visit.profile()


@contextmanager
def refusals(*, link_to_start: bool = False) -> Iterator[None]:
    """Show unusable input as one message, and stop the page."""
    try:
        yield
    except InputError as error:
        st.error(for_markdown(error), icon=":material/error:")
        if link_to_start:
            st.page_link("pages/start.py", label="Back to Start", icon=":material/arrow_back:")
        st.stop()


def findings(found: Iterable[Finding]) -> None:
    """Show what is worth knowing, warnings first."""
    for finding in sorted(found, key=lambda finding: finding.severity != "warning"):
        show, icon = (st.warning, "warning") if finding.severity == "warning" else (st.info, "info")
        show(for_markdown(finding), icon=f":material/{icon}:")


def lead(sentence: str) -> None:
    """Open a page with its finding."""
    st.markdown(f"#### {for_markdown(sentence)}", anchors=False)


def figures(label: str, metric: Metric, score: float, baseline: float, remark: str) -> None:
    """Show a score beside that of always guessing, above a remark in Markdown."""
    with st.container(key="figures", gap="xsmall"):
        with st.container(horizontal=True, gap="medium"):
            st.metric(for_markdown(label), metric.format(score), width="content")
            st.metric(
                "Always guessing",
                metric.format(baseline),
                help="The score of always answering with the commonest class.",
                width="content",
            )
        st.write(remark)


def class_legend(counts: pd.Series, *, sizes: bool = False) -> None:
    """Name the colour of each class once, for all the charts that follow."""
    named, rest = counts[: len(CLASS_COLOURS)], counts[len(CLASS_COLOURS) :]
    entries = [
        (_short(name), colour, named[name]) for name, colour in class_colours(named.index).items()
    ]
    entries += [(f"{len(rest)} more", GREY, rest.sum())] * bool(len(rest))
    marks = (
        f'<span><i style="background: {colour}"></i><b>{for_html(name)}</b>'
        + f" {percent(rows / counts.sum())}" * sizes
        + "</span>"
        for name, colour, rows in entries
    )
    st.html(f'<div class="class-legend">{"".join(marks)}</div>')


def plot(figure: go.Figure, name: str, **options: Any) -> Any:
    """Draw a chart, with any of `st.plotly_chart`'s options. Returns what that does."""
    return st.plotly_chart(figure, config={"displayModeBar": False}, **{"key": name, **options})


def chart(
    figure: go.Figure, numbers: pd.DataFrame, name: str, caption: str = "", **options: Any
) -> Any:
    """Draw a chart, say in Markdown how to read it, and offer its numbers."""
    with st.container(gap="xxsmall"):
        drawn = plot(figure, name, **options)
        if caption:
            st.caption(caption)
        download(numbers, name, "Download these numbers")
    return drawn


def panel(label: str, *, expanded: bool = False, icon: str | None = None) -> ExpanderContainer:
    """An expander that stays open while it is used. Its ``open`` says whether to fill it."""
    return st.expander(label, expanded, key=f"panel {label}", icon=icon, on_change="rerun")


def download(table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str) -> None:
    """Offer a table as CSV. One that is slow to make can be made when it is asked for."""
    st.download_button(
        label,
        lambda: for_spreadsheet(table() if callable(table) else table),
        f"{name}.csv",
        "text/csv",
        key=f"download {name}",
        on_click="ignore",
        type="tertiary",
        size="small",
        icon=":material/download:",
    )


def next_step(label: str, page: str, *, main: bool = True) -> None:
    """Draw a button that leads on."""
    icon = ":material/arrow_forward:" if main else None
    if st.button(label, type="primary" if main else "secondary", icon=icon, icon_position="right"):
        st.switch_page(page)


def bound_to(visit: Visit, choice: str) -> dict[str, Any]:
    """Arguments that make a widget write its value to the visit, which outlives the page."""
    return session.stored_in(vars(visit), choice, visit.id)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Make any cells and names fit for `st.dataframe`, which refuses mixed types and repeats."""
    return (
        table.set_axis(unique_names(table.columns)[0], axis="columns").astype(object).map(cell_text)
    )


def text_table(table: pd.DataFrame) -> None:
    """Draw a small table whose cells wrap, and stay text."""
    st.table(
        table.map(for_markdown).rename(columns=for_markdown), hide_index=True, border="horizontal"
    )
