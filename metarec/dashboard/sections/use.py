"""The second half of “Check and use”: train the model, take it away, and predict with it."""

from collections.abc import Callable

import streamlit as st

from metarec.charts.style import name_of
from metarec.dashboard import ui
from metarec.dashboard.charts import checked as charts
from metarec.dashboard.report import report
from metarec.dashboard.sections import check
from metarec.dashboard.visit import Visit
from metarec.escaping import for_markdown
from metarec.tables.formats.source import named_file, read_cells
from metarec.training.importance import about_importance
from metarec.training.model import Predictions
from metarec.training.results import Check
from metarec.training.script import script
from metarec.training.training import Trained, start_training
from metarec.wording import count

_TUNING_SECONDS = {0: "No", 20: "20 s", 60: "1 min", 300: "5 min"}
_TRAINING_SECONDS = 1800
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 50


def train(visit: Visit, checked: Check, key: str) -> Trained | None:
    """Draw the button that trains a classifier. Returns its model once there is one."""
    work = visit.work()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        button = st.empty()
        seconds = st.segmented_control(
            "Tune its settings first?",
            list(_TUNING_SECONDS),
            default=0,
            format_func=_TUNING_SECONDS.__getitem__,
            help="Other settings are tried for this long, and kept only if they are clearly "
            "better.",
        )
    job = work.jobs.get("train")
    if job and not job.done:
        check.follow(job)
        return None
    trained = job.result if job and not check.failed(job) else None
    trained = trained if trained and trained.model.classifier == key else None
    if button.button(
        "Train again" if trained else "Train it on all the rows",
        type="secondary" if trained else "primary",
    ):
        with ui.refusals():
            work.start(
                "train", lambda: start_training(checked, key, seconds or 0, _TRAINING_SECONDS)
            )
        st.rerun()
    return trained


def take_away(visit: Visit, trained: Trained) -> None:
    """Offer the model, the script and the report."""
    model, checked = trained.model, trained.check
    st.success(
        f"{name_of(model.classifier)} is ready. Expect a score of about {trained.score:.1%} on new "
        "rows."
    )
    for note in trained.remarks:
        st.write(for_markdown(note))
    options = visit.reading_options, visit.preparing_options
    files: dict[str, tuple[str, Callable[[], bytes | str]]] = {
        "The model": ("model.joblib", model.to_bytes),
        "A report": ("report.html", lambda: report(visit.name, checked, model.classifier, trained)),
        "A Python script": (
            "reproduce.py",
            lambda: script(checked, model.classifier, visit.name, *options, trained.tuning),
        ),
    }
    with st.container(horizontal=True):
        for label, (name, content) in files.items():
            st.download_button(label, content, name, on_click="ignore", icon=":material/download:")
    st.caption(
        "The report is for a colleague, and holds none of your rows. The script reproduces the "
        "score. The model works with `metarec predict`, or in Python with "
        f"`{' '.join(model.requirements)}`."
    )


def importance(trained: Trained) -> None:
    """Draw which columns matter."""
    if trained.importance is not None:
        st.write(for_markdown(about_importance(trained.importance)))
        ui.chart(charts.importance(trained.importance), trained.importance, "column-importance")


def predict(visit: Visit, trained: Trained) -> None:
    """Take a second file, and offer its rows with predictions."""
    file = st.file_uploader(
        "Upload rows with the same columns. The column to predict can be missing.",
        key=f"{visit.id} new rows",
    )
    if file is None:
        return

    def predictions() -> Predictions:
        return trained.model.predict_file(read_cells(named_file(file.name, file.getvalue())))

    with ui.refusals(), st.spinner("Predicting"):
        found = visit.remembered("predictions", predictions, file.file_id, trained.id)
    ui.findings(found.findings)
    table = found.table
    given = table.shape[1] - len(trained.model.pipeline.classes_) - 1
    added_first = [*range(given, table.shape[1]), *range(min(given, _PREVIEW_COLUMNS))]
    shown = table.iloc[:_PREVIEW_ROWS, added_first]
    st.dataframe(ui.as_text(shown), hide_index=True, height=248)
    ui.download(table, "predictions", f"Download {count(len(table), 'prediction')}")
