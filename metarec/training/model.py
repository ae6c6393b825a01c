"""A trained model, and its predictions for new rows."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from metarec.errors import InputError
from metarec.storage import write_new
from metarec.tables.findings import Finding
from metarec.tables.formats.result import Reading
from metarec.tables.schema import Schema
from metarec.training import model_file
from metarec.training.final_fit import answers


@dataclass(frozen=True)
class Predictions:
    """The rows as given, with a ``prediction`` and probabilities, and what was noticed."""

    table: pd.DataFrame
    findings: list[Finding]


@dataclass(frozen=True)
class Model:
    """A classifier fitted on all of a table's rows.

    Attributes
    ----------
    pipeline : the fitted scikit-learn pipeline.
    schema : the columns that it needs.
    requirements : the library releases that fitted it, as pip writes them.
    """

    pipeline: Pipeline
    schema: Schema
    classifier: str
    settings: dict[str, Any]
    target: str
    requirements: list[str]

    def to_bytes(self) -> bytes:
        """Return the content of a model file."""
        about = vars(self) | {"schema": asdict(self.schema)}
        return model_file.pack(about.pop("pipeline"), about)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a model file, which `load_model` and ``joblib.load`` both open."""
        write_new(Path(path), self.to_bytes(), overwrite=overwrite)

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return every row as given, with a ``prediction`` and each class's probability.

        Columns may come in any order, with extras and with unseen categories.
        """
        return self.predict_file(Reading(table, "DataFrame")).table

    def predict_file(self, reading: Reading, **options: Any) -> Predictions:
        """The same for a file's cells. It takes `read_table`'s ``decimal`` and ``day_first``."""
        reading = reading.with_empty_rows()
        labels, probabilities, findings = self.answers(reading, **options)
        names = ["prediction", *(f"probability of {label}" for label in self.pipeline.classes_)]
        added = pd.DataFrame(probabilities.round(6), reading.cells.index, names[1:])
        added.insert(0, names[0], labels)
        given = reading.cells.rename(
            columns=lambda name: f"{name} (as given)" if name in names else name
        )
        return Predictions(pd.concat([given, added], axis="columns"), findings)

    def answers(
        self, rows: Reading | pd.DataFrame, **options: Any
    ) -> tuple[np.ndarray, np.ndarray, list[Finding]]:
        """Return the labels, the probabilities, and what is worth knowing about the rows."""
        table, findings = self.schema.conform(rows, **options)
        if len(table) == 0:
            raise InputError("The table has no rows to predict.")
        return *answers(self.pipeline, table), findings


def load_model(path: str | Path) -> Model:
    """Open a model file. Like any pickle it can run code, so open only files that you trust."""
    pipeline, about = model_file.unpack(Path(path))
    return Model(pipeline, Schema(**about.pop("schema")), **about)
