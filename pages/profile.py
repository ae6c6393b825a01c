"""The visitor's columns, their table beside the stored ones, and then every meta-feature."""

import streamlit as st

from metarec.advice import placement
from metarec.charts import your_table
from metarec.dashboard import ui
from metarec.dashboard.sections import columns, groups, measures
from metarec.dashboard.visit import advising_base
from metarec.escaping import for_markdown
from metarec.features.column_summary import headline

ui.header("Your table's profile")
visit, dataset = ui.require_dataset()

finding, onward = st.columns([3, 1], vertical_alignment="center")
with finding, st.container(gap="xxsmall"):
    ui.lead(headline(visit.column_summary(), dataset.target))
    st.write(for_markdown(dataset.summary))
with onward, st.container(horizontal=True, key="onward"):
    ui.next_step("Get the recommendation", "pages/recommendation.py")
with st.container(gap="xsmall"):
    ui.class_legend(dataset.class_counts, sizes=True)
    columns.draw(visit)

_, profile = ui.require_profile()
base = advising_base()
ui.findings(profile.findings)

st.subheader(f"Beside {len(base.tables):,} stored tables", anchor=False)
traits = visit.remembered("traits", lambda: placement.traits(profile, base))
words, picture = st.columns(2, gap="medium")
words.write("metarec finds tables like yours by traits such as these.")
words.markdown("\n".join(f"- {sentence}" for sentence in traits.sentence))
with picture:
    ui.chart(your_table.traits(traits), traits, "traits")

st.subheader("Do the rows fall into groups?", anchor=False)
groups_place = st.container()

st.subheader("Every measure", anchor=False)
placed = visit.remembered("measures", lambda: placement.placed(profile, base))
st.write(
    f"These {len(placed)} measures of your table are called meta-features. "
    "You don't need them to go on."
)
measures.draw(placed)

with groups_place:  # last, because it takes a moment
    groups.draw(visit)
