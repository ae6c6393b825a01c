"""A trained model, and its predictions for new rows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils import gen_batches

from metarec.errors import InputError
from metarec.portable import pipe
from metarec.storage import write_new
from metarec.summaries import Summarised
from metarec.tables.cleaner import Cleaner
from metarec.tables.findings import Finding
from metarec.tables.formats.result import Reading
from metarec.tables.formats.source import read_cells
from metarec.tables.table import as_reading
from metarec.training import model_file, releases, signing
from metarec.training.cutoff import Decision
from metarec.training.explanations import REASONS, Explanation, Usual, explain
from metarec.training.export import deciding
from metarec.wording import count, join, quote

_ROWS_AT_A_TIME, _CELLS_AT_A_TIME = 10_000, 500_000
_PROBE_ROWS = 8


@dataclass(frozen=True, repr=False)
class Predictions(Summarised):
    """The rows as given, then a ``prediction``, each class's probability, and any reasons.

    Attributes
    ----------
    findings : what is worth knowing about the rows.
    labels, positive : the model's classes, and the place among them of the one that is sought.
    """

    table: pd.DataFrame
    findings: list[Finding]
    labels: np.ndarray
    positive: int

    @property
    def chances(self) -> np.ndarray:
        """The probabilities, by row and class."""
        return np.asarray(self.table[_probability_names(self.labels)])

    @property
    def counts(self) -> pd.Series:
        """How many rows got each class, commonest first."""
        counts = self.table.prediction.value_counts().reindex(self.labels, fill_value=0)
        return counts.sort_values(ascending=False, kind="stable")

    @property
    def counts_sentence(self) -> str:
        """The same in words."""
        parts = [f"{n:,} {quote(label)}" for label, n in self.counts.items()]
        parts[10:] = [f"{self.counts.iloc[10:].sum():,} others"] * (len(parts) > 10)
        return f"Predicted {count(len(self.table), 'row')}: {join(parts)}."

    def likeliest_first(self) -> pd.DataFrame:
        """Return the same rows, from the likeliest to be in the class that is sought."""
        return self.table.iloc[np.argsort(-self.chances[:, self.positive], kind="stable")]

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        return [self.counts_sentence, *map(str, self.findings)], None


@dataclass(frozen=True, repr=False)
class Model(Summarised):
    """A classifier, or a blend of some, fitted on all of a table's rows.

    Attributes
    ----------
    pipeline : the fitted scikit-learn pipeline, which ``joblib.load`` gives.
    cleaner : reads new rows as the training table was read. The pipeline starts with its export.
    classifier : its key, or ``"blend"``.
    members : each member's weight.
    settings : each member's params.
    decision : its cut-off. Without one, a row gets its likeliest class.
    promise : the score to expect, as a sentence.
    requirements : the library releases that fitted it, as pip writes them.
    usual : a few usual values of each column, against which a row is explained.
    """

    pipeline: Pipeline
    cleaner: Cleaner
    classifier: str
    members: dict[str, float]
    settings: dict[str, Any]
    target: str
    decision: Decision | None
    promise: str
    requirements: list[str]
    usual: Usual = field(default_factory=dict)

    @property
    def labels(self) -> np.ndarray:
        """The classes, in the order of the probabilities."""
        return np.asarray(self.pipeline.classes_)

    def with_decision(self, decision: Decision, promise: str) -> "Model":
        """Return it with another cut-off. That changes labels, and never probabilities."""
        steps = [*self.pipeline.steps[:-1], ("classify", deciding(self.labels, decision))]
        return replace(self, pipeline=Pipeline(steps), decision=decision, promise=promise)

    def predict(self, table: Any, *, reasons: bool = False) -> pd.DataFrame:
        """Return every row as given, with a ``prediction`` and each class's probability.

        ``table`` is a DataFrame, an array or a file's path. Columns may come in any order, with
        extras and with unseen categories. ``reasons`` adds the three values that pushed each row
        most towards its prediction, which takes far longer.
        """
        reading = read_cells(table) if isinstance(table, str | Path) else as_reading(table)
        return self.predict_file(reading, reasons=reasons).table

    def predict_file(
        self,
        reading: Reading,
        *,
        reasons: bool = False,
        watch: Callable[[float], None] | None = None,
        **options: Any,
    ) -> Predictions:
        """The same for a file's cells. It takes `read_table`'s ``decimal`` and ``day_first``.

        ``watch`` is told the share of the reasons that is done.
        """
        reading = self.cleaner.rows_to_predict(reading)
        features, findings = self.cleaner.clean(reading, **options)
        labels, probabilities = self.answers(features)
        added = pd.DataFrame(probabilities.round(6), columns=_probability_names(self.labels))
        added.insert(0, "prediction", labels)
        if reasons:
            y_pred = pd.Index(self.labels).get_indexer(labels)
            added[REASONS] = self._explained(reading, features, watch).reasons(y_pred)
        given = reading.cells.rename(
            columns=lambda name: f"{name} (as given)" if name in added else name
        )
        table = pd.concat([given, added.set_axis(given.index)], axis=1)
        positive = self.decision.positive if self.decision else len(self.labels) - 1
        return Predictions(table, findings, self.labels, positive)

    def explain(self, table: Any, **options: Any) -> Explanation:
        """Return how far each value of these rows pushed each class's probability."""
        reading = as_reading(table)
        return self._explained(reading, self.cleaner.clean(reading, **options)[0])

    def _explained(
        self, reading: Reading, features: pd.DataFrame, watch: Callable[[float], None] | None = None
    ) -> Explanation:
        if not self.usual:
            raise InputError(
                "This model was saved without the usual values that its reasons need. Train it "
                "again."
            )
        cells = self.cleaner.needed(reading.cells)
        return explain(lambda rows: self.answers(rows)[1], self.usual, features, cells, watch)

    def answers(self, features: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Return the labels and probabilities of cleaned rows, a batch at a time."""
        if len(features) == 0:
            raise InputError("The table has no rows to predict.")
        labels, probabilities, last = [], [], self.pipeline[-1]
        encode = pipe(*(s.transform for _, s in self.pipeline.steps[1:-1] if s != "passthrough"))
        batch = min(_ROWS_AT_A_TIME, max(_CELLS_AT_A_TIME // features.shape[1], 1))
        for rows in gen_batches(len(features), batch):
            encoded = encode(features.iloc[rows])
            labels.append(last.predict(encoded))
            probabilities.append(last.predict_proba(encoded))
        found = np.vstack(probabilities).astype(float)
        return np.concatenate(labels), found / found.sum(axis=1, keepdims=True)

    def to_bytes(self) -> bytes:
        """Return the content of a model file."""
        rows = self.cleaner.made_up_rows(_PROBE_ROWS).astype("str").fillna("").to_dict("list")
        probes = None
        with suppress(ValueError):  # a user's own estimator may refuse a made-up cell
            probes = {"rows": rows, "probabilities": self._probed(rows).tolist()}
        about = vars(self) | {
            "cleaner": self.cleaner.to_dict(),
            "decision": self.decision and asdict(self.decision),
            "probes": probes,
        }
        return model_file.pack(about.pop("pipeline"), about)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a model file, which `load_model` and ``joblib.load`` both open."""
        write_new(Path(path), self.to_bytes(), overwrite=overwrite)

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "The file") -> "Model":
        """Open a model file's content. Like any pickle it can run code."""
        pipeline, about = model_file.unpack(content, name)
        probes, python, decision = about.pop("probes"), about.pop("python"), about.pop("decision")
        if decision:
            decision = Decision(**decision | {"class_weights": tuple(decision["class_weights"])})
        model = cls(pipeline, Cleaner.from_dict(about.pop("cleaner")), decision=decision, **about)
        if probes and releases.differing(model.requirements):
            with releases.or_remedy(model.requirements, python):
                found = model._probed(probes["rows"])
                np.testing.assert_allclose(found, probes["probabilities"], atol=1e-5)
        return model

    @classmethod
    def from_signed(cls, content: bytes, name: str = "The file") -> "Model":
        """Open it only if this installation saved it, so that a stranger's file runs no code."""
        if not signing.is_ours(content):
            raise InputError(
                f"{name} was not opened, because it is not a model that this installation of "
                "metarec saved, or it has changed since. A model file can run code. If you trust "
                "this one, use it with the command “metarec predict”, or else train a new one."
            )
        return cls.from_bytes(content, name)

    def _probed(self, rows: dict[str, list[str]]) -> np.ndarray:
        return self.answers(self.cleaner.clean(pd.DataFrame(rows))[0])[1]

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        members = join(f"{key} ({weight:.0%})" for key, weight in self.members.items())
        what = members if len(self.members) > 1 else self.classifier
        return [f"A model that predicts {quote(self.target)}: {what}. {self.promise}".strip()], None


def _probability_names(labels: np.ndarray) -> list[str]:
    return [f"probability of {label}" for label in labels]


def load_model(path: str | Path) -> Model:
    """Open a model file. Like any pickle it can run code, so open only files that you trust."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot open {quote(path, 300)}: {error.strerror}. Check the path."
        ) from error
    return Model.from_bytes(content, quote(Path(path).name))
