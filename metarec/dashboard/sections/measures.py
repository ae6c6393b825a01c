"""Every meta-feature of the visitor's table, with a search."""

import pandas as pd
import streamlit as st

from metarec.dashboard import ui
from metarec.escaping import for_markdown
from metarec.features.registry import GROUPS, search_measures
from metarec.wording import figure


@st.fragment
def draw(measures: pd.DataFrame) -> None:
    """Draw the rows of `placement.placed`, group by group."""
    query = st.text_input(
        "Search the measures",
        placeholder="such as: entropy, class balance, number of rows",
        icon=":material/search:",
    ).strip()
    if query:
        found = measures[measures.key.isin([feature.key for feature in search_measures(query)])]
        st.markdown(_described(found) or f"No measure mentions “{for_markdown(query)}”.")
    else:
        with st.container(gap="xsmall"):
            for group in GROUPS.values():
                if len(rows := measures[measures.group == group]):
                    panel = ui.panel(f"{group} ({len(rows)})")
                    if panel.open:
                        panel.markdown(_described(rows))
    ui.download(measures, "meta-features", "Download all the measures")


def _described(rows: pd.DataFrame) -> str:
    return "\n\n".join(
        f"**{for_markdown(row.name)}: {figure(row.value)}** · {for_markdown(row.standing)}  \n"
        f":small[*{for_markdown(row.standard_name)}* (`{row.key}`). "
        f"{for_markdown(f'{row.description} {row.source}.')}]"
        for row in rows.itertuples()
    )
