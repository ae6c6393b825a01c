"""The natural groups of the visitor's rows, as a section of “Profile”."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from metarec.charts.style import CLASS_COLOURS, class_colours
from metarec.dashboard import ui
from metarec.dashboard.charts import columns as charts
from metarec.dashboard.visit import Visit
from metarec.escaping import for_markdown
from metarec.groups.finding import Groups
from metarec.groups.methods import METHODS
from metarec.wording import count


@st.fragment
def draw(visit: Visit) -> None:
    """Draw the section."""
    with ui.refusals(), st.spinner("Looking for groups"):
        groups = visit.groups()
    st.write(f"**{for_markdown(groups.summary)}**")
    st.write(
        "Rows that are alike were put together without looking at their classes. Each dot is a "
        "row, and both pictures show the same dots."
    )
    pictures = visit.remembered(
        f"pictures of {visit.grouping}", lambda: _pictures(groups, visit.dataset().class_counts)
    )
    for column, (by, picture) in zip(st.columns(2), pictures.items(), strict=True):
        with column:
            st.caption(f"Coloured by {by}")
            ui.plot(picture, f"rows by {by}")
    st.markdown(
        "\n".join(
            f"- **Group {row.group}**, {count(row.rows, 'row')}: "
            + for_markdown("; ".join(filter(None, [row.classes, *row.marks])))
            for row in groups.described.itertuples()
        )
    )
    with ui.panel("More about the groups"):
        st.write(
            f"Groups and classes agree to **{groups.agreement:.2f}**, where 1 is perfectly and 0 "
            f"is as by chance (the adjusted Rand index). {groups.oddities}"
        )
        st.radio(
            "Way of grouping",
            list(METHODS),
            list(METHODS).index(visit.grouping),
            METHODS.__getitem__,
            horizontal=True,
            help="k-means is the usual way. ICNBCF takes the rows one by one, and starts a new "
            "group whenever a row is close to none.",
            **ui.bound_to(visit, "grouping"),
        )
        ui.download(
            lambda: pd.concat([groups.by_row(), visit.table()], axis="columns"),
            "groups",
            "Download your rows with their groups",
        )


def _pictures(groups: Groups, class_counts: pd.Series) -> dict[str, go.Figure]:
    """The groups' colours begin where the classes' end, so that the two are not confused."""
    picture, names = groups.picture, "Group " + groups.picture.group.astype(str)
    classes = class_colours(class_counts.index[: len(CLASS_COLOURS)])
    later = CLASS_COLOURS[len(classes) :] + CLASS_COLOURS[: len(classes)]
    colours = dict(zip("Group " + groups.described.group.astype(str), later, strict=False))
    return {
        "group": charts.rows(picture, names, colours),
        "class": charts.rows(picture, picture["class"], classes),
    }
