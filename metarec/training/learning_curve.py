"""Would more rows help? Score a classifier on the check's own folds, from fewer training rows."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from metarec.audit.splitting import sample_rows
from metarec.classifiers.validation import Split
from metarec.errors import InputError
from metarec.summaries import Summarised
from metarec.training.blend import BLEND
from metarec.training.checking import BUDGET_SECONDS, tested
from metarec.training.job import FitFailedError, Job
from metarec.training.plan import Plan
from metarec.training.results import Check
from metarec.wording import quote

_SHARES = (1 / 2, 1 / 4, 1 / 8, 1 / 16)
_FEWEST_ROWS = 10
_SOME, _MUCH = 0.005, 0.015


@dataclass(frozen=True, repr=False)
class LearningCurve(Summarised):
    """A classifier's scores as its training rows double.

    Attributes
    ----------
    classifier : its name.
    fold_scores : a row for each fold, and a column for each mean number of training rows.
    """

    plan: Plan
    classifier: str
    fold_scores: pd.DataFrame

    @property
    def points(self) -> pd.DataFrame:
        """The training ``rows``, the ``score`` and its standard ``error``, fewest rows first."""
        errors = self.fold_scores.apply(self.plan.splitting.standard_error, splits=self.plan.splits)
        table = pd.DataFrame({"score": self.fold_scores.mean(), "error": errors.fillna(0)})
        return table.reset_index(names="rows")

    @property
    def answer(self) -> str:
        """One sentence, from what the last doubling of the rows gave."""
        plan, (half, whole) = self.plan, self.fold_scores.columns[-2:]
        gains = plan.metric.sign * (self.fold_scores[whole] - self.fold_scores[half])
        going = f"going from {half:,} to {whole:,} rows"
        if gains.mean() < _SOME:
            return f"Probably not: {going} did little or nothing for the {plan.metric.in_sentence}."
        size = plan.metric.format_difference(gains.mean())
        gained = f"{going} improved the {plan.metric.in_sentence} by {size}"
        if gains.mean() > plan.splitting.standard_error(gains, plan.splits):
            return f"{'Probably yes' if gains.mean() >= _MUCH else 'A little'}: {gained}."
        return f"Perhaps: {gained}, but that could be luck."

    @property
    def remarks(self) -> list[str]:
        """What the answer does not cover."""
        plan, notes = self.plan, []
        if group := plan.splitting.group:
            notes.append(f"More rows means more values of {quote(group)}, not more rows of each.")
        if len(plan.dataset.y) > len(plan.sample.y):
            notes.append(
                f"The curve stops short of your {len(plan.dataset.y):,} rows, which the model "
                "learns from already, so it overstates what still more would give."
            )
        return notes

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        return [self.answer, *self.remarks], self.points


def learning_curve(
    checked: Check, key: str | None = None, budget: float = BUDGET_SECONDS
) -> LearningCurve:
    """Find whether more rows would help a checked classifier, by default the check's choice.

    A blend is stood for by its weightiest member.
    """
    return Job(partial(run_learning_curve, checked, key, budget)).wait()


def run_learning_curve(
    checked: Check, key: str | None, budget: float, job: Job[Any]
) -> LearningCurve:
    """A job's work: halve the training rows until they are too few, or the time is up."""
    key = key or checked.choice
    key = next(iter(checked.blend.weights)) if key == BLEND else key
    plan, candidate = checked.plan, checked.candidates[key]
    scores = {_mean_rows(plan.splits): checked.fold_scores()[key]}
    job.allow(budget)
    why = "there are too few rows"
    for number, share in enumerate(_SHARES):
        splits = [(_fewer(plan, train, share), test) for train, test in plan.splits]
        rows = _mean_rows(splits)
        if rows < _FEWEST_ROWS or rows in scores:
            break
        job.report(f"Training {candidate.name} on {rows:,} rows", number / len(_SHARES))
        job.get_ready()
        try:
            found = tested(job, candidate, plan.sample, splits, time.monotonic() + budget)
        except FitFailedError as failure:
            why = str(failure)
            break
        scores[rows] = found.calibrated().scores(plan.metric)
    if len(scores) < 2:
        raise InputError(f"{candidate.name} could not be tried on half of the rows, because {why}.")
    return LearningCurve(plan, candidate.name, pd.DataFrame(scores).sort_index(axis="columns"))


def _fewer(plan: Plan, train: np.ndarray, share: float) -> np.ndarray:
    """Keep whole subjects if there are any, and else the classes in proportion."""
    groups = plan.splitting.groups(plan.sample) if plan.splitting.group else None
    if groups is None:
        return np.asarray(train[sample_rows(plan.sample.y[train], round(share * len(train)))])
    own = pd.factorize(groups[train])[0]
    classes = pd.Series(plan.sample.y[train]).groupby(own).first().to_numpy()
    return np.asarray(train[np.isin(own, sample_rows(classes, round(share * len(classes))))])


def _mean_rows(splits: list[Split]) -> int:
    return round(float(np.mean([len(train) for train, _ in splits])))
