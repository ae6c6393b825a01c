"""Choose a table and the column to predict."""

from contextlib import suppress

import streamlit as st

from metarec.charts import your_table
from metarec.dashboard import session, ui
from metarec.dashboard.sections import choosing, column_choices, reading
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.wording import quote

visit = ui.current_visit()
top = st.container()
if visit is None:
    with top:
        ui.header("Which classifier should I use?")
    ui.lead("Bring a table. See in seconds which method will predict it best.")
    st.write(
        "A classifier learns from your rows to predict one column, such as whether a customer "
        "will stay. There are many kinds, and none always wins."
    )
    choosing.steps()
    choosing.uploader("Upload your table:")
    choosing.example_cards()
    st.stop()

table = dataset = None
with top:
    with suppress(InputError), st.spinner("Reading the file"):
        visit.target()
    ui.header("Which classifier should I use?")

with st.container(key="your-table"):
    finding = st.container()
    try:
        with finding, st.spinner("Looking the table over"):
            table = visit.table()
            dataset = visit.dataset()
    except InputError as error:
        finding.error(for_markdown(error), icon=":material/error:")

    if table is not None:
        left, right = st.columns([2, 3], gap="medium")
        with left:
            column_choices.target(visit)
            if dataset:
                with finding:
                    ui.lead(dataset.summary)
                ui.plot(your_table.class_sizes(dataset.class_counts, most=5), "classes")
                with st.container(horizontal=True, gap="xsmall"):
                    ui.next_step("Get the recommendation", "pages/recommendation.py")
                    ui.next_step("See its profile", "pages/profile.py", main=False)
        with right, st.container(gap="xsmall"):
            column_choices.preview(visit)
            credit = f" Data: {for_markdown(visit.credit)}" if visit.credit else ""
            st.caption(reading.how_it_was_read(visit.reading()) + credit)
    if dataset:
        ui.findings(dataset.findings)
    with st.container(key="corrections", gap="xsmall"):
        reading.controls(visit, expanded=table is None)
        column_choices.controls(visit)

choosing.uploader("Upload another table:")
choosing.example_cards()
if earlier := session.kept().earlier:
    st.button(
        for_markdown(f"Go back to {quote(earlier.name)} and its results"),
        on_click=session.begin,
        args=(earlier,),
        icon=":material/undo:",
    )
