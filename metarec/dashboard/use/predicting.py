"""“Predict new rows”: take a second file, and hand it back with predictions."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from metarec.charts import your_table
from metarec.dashboard import ui
from metarec.dashboard.sections import reading as reading_controls
from metarec.dashboard.upload import Upload
from metarec.dashboard.use import choices, progress
from metarec.dashboard.work import Work
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.tables.formats import writing
from metarec.tables.formats.result import Reading
from metarec.training.job import Job
from metarec.training.model import Model, Predictions
from metarec.wording import count, quote, quote_all

NEW_ROWS = "new rows"
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 50
_REASONS_SECONDS = 1800


def draw(model: Model, colours: list[str], model_id: str, kept: dict[str, Any], work: Work) -> None:
    """Draw the uploader and the result. The file stays in ``kept``."""
    finding = st.container()
    words, picture = st.columns([5, 6], gap="medium")
    upload: Upload | None = kept.get(NEW_ROWS)
    if upload is None:
        with words:
            uploader(kept)
        with finding:
            ui.lead(f"Upload rows for which you want to know {quote(model.target, 40)}.")
        needed = quote_all(model.cleaner.formats_, most=20)
        picture.write(for_markdown(f"The file needs {needed}, in any order."))
        picture.caption("Other columns are passed through, and so come back with the predictions.")
        return
    options = upload.file_options, upload.value_options
    try:
        with words, st.spinner("Predicting"):
            reading = upload.reading()
            found = upload.remember(
                "predictions",
                lambda: model.predict_file(reading, **upload.value_options),
                model_id,
                *options,
            )
    except InputError as refusal:
        finding.error(for_markdown(refusal), icon=":material/error:")
        with words:
            uploader(kept)
        reading_controls.controls(upload, expanded=True)
        return

    with finding:
        ui.lead(found.counts_sentence)
        ui.findings(finding for finding in found.findings if finding.severity == "warning")
    with words:
        files = st.container(gap="xsmall")
        wanted = model.usual and st.toggle(
            "Add each row's reasons",
            help="The three values that pushed it most towards its prediction. This takes longer.",
            **choices.kept_in(kept, "reasons", False),
        )
        if wanted:
            task = partial(_with_reasons, model, reading, dict(upload.value_options))
            about = repr([model_id, upload.id, options])
            found = progress.result_of(work, "reasons", about, task) or found
        elif job := work.running("reasons"):
            job.cancel()
            del work.about["reasons"]
        with files:
            _downloads(found, upload)
        uploader(kept)
        st.caption(f"{for_markdown(upload.name)}: {reading_controls.how_it_was_read(reading)}")
    with picture, st.container(gap="xsmall"):
        counts = found.counts
        in_order = list(pd.Series(colours, found.labels).reindex(counts.index))
        ui.plot(your_table.class_sizes(counts.rename(str), 6, in_order), "predicted-classes")
        _preview(found, reading.cells.shape[1], colours[found.positive])
    ui.findings(finding for finding in found.findings if finding.severity != "warning")
    reading_controls.controls(upload)


def uploader(kept: dict[str, Any]) -> None:
    """Draw the uploader of the rows to predict."""
    label = "Another file" if NEW_ROWS in kept else "Rows to predict"
    choices.uploader(label, NEW_ROWS, lambda *file: kept.update({NEW_ROWS: Upload(*file)}))


def _with_reasons(
    model: Model, reading: Reading, options: dict[str, Any], job: Job[Predictions]
) -> Predictions:
    def watch(share: float) -> None:
        if job.cancelled or job.seconds_in_hand < 0:
            raise InputError("The reasons took too long. Ask for those of fewer rows.")
        job.report("Finding the reasons", share)

    job.allow(_REASONS_SECONDS)
    return model.predict_file(reading, reasons=True, watch=watch, **options)


def _downloads(found: Predictions, upload: Upload) -> None:
    like, decimal = upload.reading(), upload.value_options.get("decimal")
    stem, sought = PurePath(upload.name).stem, quote(found.labels[found.positive], 24)
    lists: dict[str, tuple[str, Callable[[], pd.DataFrame]]] = {
        "predictions": (f"{count(len(found.table), 'row')}, in your order", lambda: found.table),
        "likeliest first": (f"Likeliest to be {sought} first", found.likeliest_first),
    }
    formats = {"CSV": ("csv", "text/csv")}
    if writing.fits_workbook(found.table):
        formats["Excel"] = "xlsx", writing.XLSX_MIME

    def content(rows: Callable[[], pd.DataFrame], name: str) -> bytes:
        return writing.to_file(rows(), name, like, decimal)

    for title, (label, rows) in lists.items():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(for_markdown(label), width="stretch")
            for kind, (ending, mime) in formats.items():
                name = f"{stem} {title}.{ending}"
                st.download_button(
                    kind,
                    partial(content, rows, name),
                    name,
                    mime,
                    key=f"{title.split()[0]}-{ending}",
                    on_click="ignore",
                    icon=":material/download:",
                    type="primary" if (title, kind) == ("predictions", "CSV") else "secondary",
                )


def _preview(found: Predictions, given: int, colour: str) -> None:
    """Show what was added first, and then some of the ``given`` columns."""
    rows, name = found.likeliest_first().iloc[:_PREVIEW_ROWS], found.labels[found.positive]
    chance = given + 1 + found.positive
    reasons = range(given + 1 + len(found.labels), rows.shape[1])
    places = [given, chance, *reasons, *range(min(given, _PREVIEW_COLUMNS))]
    shown = ui.as_text(rows.iloc[:, places])
    shown.isetitem(1, 100 * rows.iloc[:, chance])
    bar = st.column_config.ProgressColumn(
        f"Chance of {name}", format="%.0f%%", max_value=100, color=colour
    )
    st.dataframe(shown, hide_index=True, height=250, column_config={shown.columns[1]: bar})
    st.caption("The likeliest rows come first here. Scroll sideways for the rest of each row.")
