"""A trained model, and its predictions for new rows."""

from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from metarec.errors import InputError
from metarec.storage import write_new
from metarec.tables.cells import cell_text
from metarec.tables.dataset import plain_text, without_infinities
from metarec.tables.findings import Finding
from metarec.tables.formats.result import Reading
from metarec.tables.names import unique_names
from metarec.tables.numbers import NumberTexts
from metarec.tables.reading import settle_reading
from metarec.tables.variants import plain_form
from metarec.training import model_file
from metarec.training.final_fit import answers
from metarec.wording import count, quote, quote_all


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
    columns : the kind of each column that it needs.
    categories : the values that each categorical column had.
    day_first : how the training file's dates were read, for a file whose own leave it open.
    requirements : the library releases that fitted it, as pip writes them.
    """

    pipeline: Pipeline
    classifier: str
    settings: dict[str, Any]
    target: str
    columns: dict[str, str]
    categories: dict[str, list[str]]
    day_first: bool | None = None
    requirements: list[str] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        """Return the content of a model file."""
        return model_file.pack(
            self.pipeline, {key: value for key, value in vars(self).items() if key != "pipeline"}
        )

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
        given = reading.cells
        labels, probabilities, findings = self.answers(reading, **options)
        names = ["prediction", *(f"probability of {label}" for label in self.pipeline.classes_)]
        added = pd.DataFrame(probabilities.round(6), given.index, names[1:])
        added.insert(0, names[0], labels)
        kept = given.rename(columns=lambda name: f"{name} (as given)" if name in names else name)
        return Predictions(pd.concat([kept, added], axis="columns"), findings)

    def answers(
        self, rows: Reading | pd.DataFrame, **options: Any
    ) -> tuple[np.ndarray, np.ndarray, list[Finding]]:
        """Return the labels, the probabilities, and what is worth knowing about the rows."""
        reading = rows if isinstance(rows, Reading) else Reading(rows, "DataFrame")
        if len(reading.cells) == 0:
            raise InputError("The table has no rows to predict.")
        needed = reading.cells.iloc[:, self._positions(reading.cells)].set_axis(
            list(self.columns), axis="columns"
        )
        read = settle_reading(
            replace(reading, cells=needed),
            kinds=self.columns,
            usual_day_first=self.day_first,
            **options,
        )
        features, findings = without_infinities(plain_text(read.table))
        for name in self.categories:
            features[name], unseen = self._known_categories(features[name])
            findings += unseen
        return *answers(self.pipeline, features), read.findings + findings

    def _positions(self, given: pd.DataFrame) -> list[int]:
        """Find each needed column by its name, or else by its name in any case."""
        names = unique_names(given.columns)[0]
        exact = {name: j for j, name in enumerate(names)}
        spare = [name for name in names if name not in self.columns and name != self.target]
        loose = {plain_form(name): exact[name] for name in spare}
        if missing := [
            name for name in self.columns if name not in exact and plain_form(name) not in loose
        ]:
            nearest = "".join(
                f" Is it {quote(n)}?" for n in get_close_matches(missing[0], spare, 1)
            )
            raise InputError(
                f"The table lacks {quote_all(missing, most=20)}, which the model needs. Add or "
                f"rename {'it' if len(missing) == 1 else 'them'}.{nearest}"
            )
        return [exact[name] if name in exact else loose[plain_form(name)] for name in self.columns]

    def _known_categories(self, column: pd.Series) -> tuple[pd.Series, list[Finding]]:
        """Another program may have saved TRUE as True, 01234 as 1234, or 2 as 2,0."""
        name = str(column.name)
        known = self.categories[name]
        new = sorted(set(column.dropna()) - set(known))
        if not new:
            return column, []
        by_form = dict(zip(_forms(known[::-1]), known[::-1], strict=True))
        respelled = {
            text: by_form.get(form, text) for text, form in zip(new, _forms(new), strict=True)
        }
        column = column.map(respelled).fillna(column).astype("str")
        unseen = column[column.notna() & ~column.isin(known)]
        if unseen.empty:
            return column, []
        message = (
            f"{quote(name)} has values that the model never saw, in {count(len(unseen), 'row')}: "
            f"{quote_all(unseen.unique(), most=3)}."
        )
        return column, [
            Finding(
                "unseen_categories",
                "info",
                (name,),
                message,
                "Those rows are predicted from their other columns.",
            )
        ]


def _forms(texts: list[str]) -> list[str]:
    numbers = NumberTexts.of(pd.Series(texts, dtype="str"))
    values = numbers.values(".").fillna(numbers.values(","))
    return [
        plain_form(text) if pd.isna(value) or abs(value) > 1e15 else cell_text(value)
        for text, value in zip(texts, values, strict=True)
    ]


def load_model(path: str | Path) -> Model:
    """Open a model file. Like any pickle it can run code, so open only files that you trust."""
    pipeline, about = model_file.unpack(Path(path))
    return Model(pipeline, **about)
