"""The natural groups of the visitor's rows, as a section of “Profile”."""

import pandas as pd
import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.charts import maps
from metarec.dashboard.visit import Visit
from metarec.escaping import for_markdown
from metarec.groups.methods import METHODS
from metarec.wording import count


def draw(visit: Visit) -> None:
    """Draw the section."""
    with ui.refusals(), st.spinner("Looking for groups"):
        groups = visit.groups()
    st.write(f"**{for_markdown(groups.summary)}**")
    st.write(
        "Rows that are alike were put together without looking at their classes. Each dot is a "
        "row, and both pictures show the same dots."
    )
    for column, by in zip(st.columns(2), ("group", "class"), strict=True):
        column.caption(f"Coloured by {by}")
        column.plotly_chart(
            maps.rows(groups.picture, by), key=f"rows by {by}", config={"displayModeBar": False}
        )
    st.markdown(
        "\n".join(
            f"- **Group {row.group}**, {count(row.rows, 'row')}: "
            + for_markdown("; ".join(filter(None, [row.classes, *row.marks])))
            for row in groups.described.itertuples()
        )
    )
    with st.expander("More about the groups"):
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
        rows = pd.concat([groups.by_row(), visit.table()], axis="columns")
        ui.download(rows, "groups", "Download your rows with their groups")
