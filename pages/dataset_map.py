"""The stored tables as a map, with the visitor's table among them."""

from contextlib import suppress

import streamlit as st

from metarec.dashboard import tables, ui
from metarec.dashboard.charts import maps
from metarec.errors import InputError
from metarec.metabase.store import MetaBase
from metarec.study import atlas, headlines
from metarec.study.results import Study

COLOURINGS = {"kind": "Winner", "group": "Group", "score": "Difficulty"}

st.title("Dataset map", anchor=False)
base = MetaBase.shipped()
stored = atlas.with_details(Study.shipped().atlas, base)
ui.lead(headlines.about_map(stored))
st.write(
    f"Each dot is one of the {len(stored)} tables that metarec learnt from. Tables with similar "
    "profiles lie close together; the directions mean nothing. Point at a dot for its details."
)
by = st.radio("Colour by", list(COLOURINGS), format_func=COLOURINGS.__getitem__, horizontal=True)
chart, nearest = maps.stored_tables(stored, by), None
if visit := ui.current_visit():
    with suppress(InputError), st.spinner(ui.MEASURING):
        distances = atlas.neighbours(visit.profile(), base)
        nearest = stored.loc[distances.index]
        maps.add_visitor(chart, atlas.place_among(stored, distances), nearest)
ui.chart(chart, stored.reset_index(), "dataset-map")

if nearest is None:
    st.write("Choose a table, and it appears on the map as a star.")
    ui.example_buttons()
else:
    st.subheader("Your table's neighbours", anchor=False)
    st.dataframe(tables.similar(nearest.rename_axis("dataset").reset_index()), hide_index=True)
    st.caption(
        "These go by the profile alone. The similar tables on the Recommendation page also go by "
        "the quick trials, so they may differ."
    )
