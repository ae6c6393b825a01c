"""Fit a model's members on all the rows, or on as many as the time allows."""

from typing import Any

from metarec.audit.splitting import sample_rows
from metarec.portable import Step
from metarec.tables.dataset import Dataset
from metarec.training.fitting import fit_candidate
from metarec.training.job import FitFailedError, Job
from metarec.training.results import Check

_MARGIN = 0.5  # of its share of the time, that a fit may be expected to take


def fit_members(
    job: Job[Any],
    checked: Check,
    keys: list[str],
    dataset: Dataset,
    fitted: dict[str, list[Step]],
    notes: list[str],
) -> dict[str, str]:
    """Add each member's steps to ``fitted``, quickest first. Returns why any of them failed."""
    keys, failures = sorted(keys, key=lambda k: checked.predictions[k].cpu_seconds.sum()), {}

    def take(place: int) -> None:
        key, turns = keys[place], (len(keys) - place - 1) // job.at_once + 1
        job.report(f"Training {checked.name(key)} on all the rows", place / len(keys))
        job.get_ready()
        try:  # some time is kept back, to try again with
            fitted[key], rows = _fit(
                job, checked, key, dataset, job.seconds_in_hand * 2 / (turns + 2)
            )
        except FitFailedError as failure:
            failures[key] = str(failure)
            return
        if rows < len(dataset.y):
            notes.append(
                f"{checked.name(key)} learnt from {rows:,} of the {len(dataset.y):,} rows, since "
                "all could not be done in the time allowed."
            )

    job.map(take, range(len(keys)))
    return failures


def _fit(
    job: Job[Any], checked: Check, key: str, dataset: Dataset, seconds: float
) -> tuple[list[Step], int]:
    """The check's times show how many rows can be afforded. Returns the steps, and that number."""
    candidate, y = checked.candidates[key], dataset.y
    timed_rows = len(checked.plan.splits[-1][0])
    timed_seconds = max(checked.predictions[key].cpu_seconds[-1], 1e-3)
    affordable = timed_rows * max(_MARGIN * seconds / timed_seconds, 1) ** (1 / candidate.growth)

    def fit(most_rows: float, seconds: float | None) -> tuple[list[Step], int]:
        rows = sample_rows(y, int(min(most_rows, len(y))))
        data = dataset.text_as, dataset.features.iloc[rows], y[rows]
        return job.call(fit_candidate, candidate, *data, seconds=seconds), len(rows)

    try:
        return fit(affordable, seconds)
    except FitFailedError:
        if min(affordable, len(y)) < 1.5 * timed_rows:
            raise
        job.get_ready()
        return fit(timed_rows, None)
