"""The visitor's table in plain words and pictures, and then every meta-feature."""

import streamlit as st

from metarec.advice import placement
from metarec.dashboard import ui
from metarec.dashboard.charts import your_table
from metarec.dashboard.sections import groups
from metarec.dashboard.visit import advising_base
from metarec.escaping import for_markdown
from metarec.features.registry import GROUPS
from metarec.wording import figure

ui.header("Your table's profile")
visit, profile = ui.require_profile()
base, counts = advising_base(), profile.dataset.class_counts

ui.lead(profile.dataset.summary)
ui.next_step("See which classifier suits it", "pages/recommendation.py")
ui.findings(profile.findings)

st.subheader("The classes", anchor=False)
st.write("A class is one of the possible answers. A rare one is harder to learn.")
ui.chart(
    your_table.class_sizes(counts), counts.rename_axis("class").reset_index(name="rows"), "classes"
)

st.subheader(f"Beside {len(base.tables)} stored tables", anchor=False)
traits = placement.traits(profile, base)
st.markdown("\n".join(f"- {sentence}" for sentence in traits.sentence))
ui.chart(your_table.traits(traits), traits, "traits")

st.subheader("Do the rows fall into groups?", anchor=False)
groups_place = st.container()

st.subheader("Every measure", anchor=False)
measures = placement.placed(profile, base)
st.write(
    f"These {len(measures)} measures of your table are called meta-features. "
    "You don't need them to go on."
)
search = st.text_input(
    "Search the measures", placeholder="such as: overlap, tree, correlation"
).strip()
texts = measures.key + " " + measures.name + " " + measures.description + " " + measures.group
found = measures[texts.str.contains(search, case=False, regex=False)]
if found.empty:
    st.write(f"No measure mentions “{for_markdown(search)}”.")
for group in GROUPS.values():
    if len(rows := found[found.group == group]):
        with st.expander(f"{group} ({len(rows)})", expanded=bool(search)):
            st.markdown(
                "\n\n".join(
                    f"**{row.name}: {figure(row.value)}** · {for_markdown(row.standing)}  \n"
                    f":small[{for_markdown(f'{row.description} {row.source}.')} `{row.key}`]"
                    for row in rows.itertuples()
                )
            )
ui.download(measures, "meta-features", "Download all the measures")

with groups_place:  # last, because it takes a moment
    groups.draw(visit)
