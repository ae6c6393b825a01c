"""From a checked classifier to a model to take away."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import uuid4

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.record import Candidate
from metarec.errors import InputError
from metarec.tables.dataset import Dataset
from metarec.tables.schema import Schema
from metarec.training import model_file
from metarec.training.checking import BUDGET_SECONDS, check
from metarec.training.final_fit import fit_pipeline
from metarec.training.importance import column_importance
from metarec.training.job import FitFailedError, Job
from metarec.training.model import Model
from metarec.training.results import Check
from metarec.training.tuning import Tuning, tune

_NOT_TUNED = "Tuning was skipped because {}. The defaults were kept."


@dataclass(frozen=True)
class Trained:
    """A model, and the evidence for it.

    Attributes
    ----------
    tuning : the outcome of the search, if there was one.
    importance : how much each column matters, if there was time to find out.
    notes : what had to be skipped.
    """

    model: Model
    check: Check
    tuning: Tuning | None
    importance: pd.DataFrame | None
    notes: list[str]
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def remarks(self) -> list[str]:
        """The notes, and what tuning found."""
        return [*self.notes, *([self.tuning.summary] if self.tuning else [])]

    @property
    def score(self) -> float:
        """The score to expect on new rows, from rows that no choice had seen."""
        if self.tuning and self.tuning.settings:
            return self.tuning.score
        own = float(self.check.fold_scores[self.model.classifier].mean())
        return float(pd.Series([own, self.check.score_after_choosing]).min())


def train(
    table: pd.DataFrame,
    target: str,
    *,
    classifier: str | None = None,
    tune: float = 0,
    budget: float = BUDGET_SECONDS,
    **options: Any,
) -> Trained:
    """Check the top three (or ``classifier``), and fit the best on all the rows.

    Parameters
    ----------
    tune : seconds to spend on searching its settings. By default none.
    budget : seconds for the check, and again for the final fit.
    table, target, options : as for `check`.
    """
    checked = check(table, target, budget=budget, **{"classifiers": classifier, **options})
    return start_training(checked, checked.scores.classifier[0], tune, budget).wait()


def start_training(checked: Check, key: str, tune_seconds: float, budget: float) -> Job[Trained]:
    """Start tuning (if given any time) and the final fit in the background."""
    if not tune_seconds >= 0:
        raise InputError("The time for tuning cannot be negative.")
    return Job(partial(_run, checked, CLASSIFIERS[key], tune_seconds), tune_seconds + budget)


def fit_model(candidate: Candidate, dataset: Dataset) -> Model:
    """Fit on every row, and note what a later table must look like."""
    pipeline = fit_pipeline(candidate, dataset)
    needed = [name for name, parts in dataset.feature_names.items() if parts]
    schema = Schema.of(dataset.source[needed], dataset.texts, dataset.day_first)
    pins = model_file.requirements(pipeline)
    return Model(pipeline, schema, candidate.key, dict(candidate.params), dataset.target, pins)


def _run(checked: Check, candidate: Candidate, tune_seconds: float, job: Job[Trained]) -> Trained:
    tuning, importance, notes = None, None, []
    if tune_seconds:
        try:
            tuning = tune(
                job, candidate, checked.sample, checked.splitting, checked.metric, tune_seconds
            )
            candidate = candidate.tuned(tuning.settings)
        except FitFailedError as failure:
            notes.append(_NOT_TUNED.format(failure))
        except InputError:
            notes.append(_NOT_TUNED.format("the rows could not be split again"))

    job.get_ready()
    job.report(f"Training {candidate.name} on all the rows", max(job.share, 0.02))
    try:
        model = job.call(
            fit_model, candidate, checked.splitting.usable(checked.advice.profile.dataset)
        )
    except FitFailedError as failure:
        raise InputError(
            f"{candidate.name} was not trained, because {failure}. Allow more time, or choose a "
            "faster classifier."
        ) from None

    job.report("Finding which columns matter", 0.35 + 0.65 * job.share)
    try:
        importance = job.call(
            column_importance,
            candidate,
            checked.sample.lean(),
            checked.splits,
            checked.metric,
            seconds=60,
        )
    except FitFailedError as failure:
        notes.append(f"Finding which columns matter was skipped because {failure}.")
    return Trained(model, checked, tuning, importance, notes)
