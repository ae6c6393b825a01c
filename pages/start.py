"""Choose a table and the column to predict."""

import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.sections import corrections
from metarec.dashboard.visit import Visit, advising_base
from metarec.errors import InputError
from metarec.escaping import for_markdown

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 100

st.title("Which classifier should I use?", anchor=False)
st.write(
    "A classifier learns from your table to predict one of its columns, such as whether a customer "
    f"will stay. metarec compares your table with {len(advising_base().tables)} others on "
    "which it has tried the classifiers, and tells you in seconds which should work best."
)

uploader = f"upload {st.session_state.get('uploads', 0)}"


def take_upload() -> None:
    """Keep our own copy: the uploader forgets its file when the page changes."""
    file = st.session_state[uploader]
    st.session_state.visit = Visit(file.name, file.getvalue()) if file else None


st.file_uploader(
    "Upload a table with one row for each case: CSV, Excel, OpenDocument, ARFF or Parquet",
    key=uploader,
    on_change=take_upload,
    help="Your table is held in memory for this visit only. It is not saved, or sent anywhere "
    "else.",
)
ui.example_buttons()

visit = ui.current_visit()
if visit is None:
    st.stop()


def take_target() -> None:
    """Note the choice before the page is drawn again."""
    st.session_state.visit.chosen_target = st.session_state[target_key]


st.subheader(for_markdown(visit.name), anchor=False)
table = None
try:
    with st.spinner("Reading the file"):
        table = visit.table()
    names = list(table.columns)
    target_key = f"{visit.id} target {visit.target()} {visit.file_options}"
    st.selectbox(
        "Column to predict",
        names,
        names.index(visit.target()),
        key=target_key,
        on_change=take_target,
    )
    with st.spinner("Looking the table over"):
        dataset = visit.dataset()
except InputError as error:
    st.error(for_markdown(error), icon=":material/error:")
else:
    st.write(for_markdown(dataset.summary))
    ui.next_step("See its profile", "pages/profile.py")
    ui.findings(dataset.findings)

if table is not None:
    rows, columns = st.tabs(["First rows", "Columns"])
    shown = list(dict.fromkeys([visit.target(), *table.columns[:PREVIEW_COLUMNS]]))
    rows.dataframe(ui.as_text(table.head(PREVIEW_ROWS)[shown]), hide_index=True, height=248)
    columns.dataframe(corrections.column_overview(visit), hide_index=True)
    st.caption(corrections.how_it_was_read(visit.reading()))
if visit.credit:
    st.caption(f"Data: {for_markdown(visit.credit)}")

with st.expander("Leave columns out, or change what they hold"):
    corrections.column_controls(visit)
with st.expander("Correct how the file was read"):
    corrections.file_controls(visit)
