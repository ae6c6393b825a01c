"""Search a classifier's settings within a budget, and keep the defaults unless that really helps.

A quarter of the rows is held back first. Settings are drawn at random and cross-validated on the
rest. The best must then beat the defaults again on new folds, by more than a standard error. Only
after that are the held-back rows scored, so the reported score had no say in any choice.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import ParameterGrid, ParameterSampler

from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import Split, cross_validate
from metarec.tables.dataset import Dataset
from metarec.training.folds import Splitting
from metarec.training.job import FitFailedError, Job

_MOST_SETTINGS = 40
_SEARCH_FOLDS, _CONFIRMING_FOLDS = 3, 5
_SEARCH_SHARE = 0.55


@dataclass(frozen=True)
class Tuning:
    """``settings`` is empty if the defaults were kept. Both scores are on the held-back rows."""

    settings: dict[str, Any]
    tried: int
    score: float
    default_score: float
    held_back_rows: int

    @property
    def summary(self) -> str:
        """What happened, in plain words."""
        scored = (
            f"On {self.held_back_rows:,} rows that the search never saw, the model scored "
            f"{self.score:.1%}"
        )
        if not self.settings:
            return (
                f"None of the {self.tried} other settings tried was clearly better, so the "
                f"defaults were kept. {scored}."
            )
        return (
            f"Of {self.tried} other settings, one was clearly better. {scored}, against "
            f"{self.default_score:.1%} with the defaults."
        )


def tune(
    job: Job[Any],
    candidate: Candidate,
    sample: Dataset,
    splitting: Splitting,
    metric: str,
    seconds: float,
) -> Tuning:
    """Tune within so many of a job's seconds. Raises `FitFailedError` if even the defaults fail."""
    started, (train, test) = time.monotonic(), splitting.held_back(sample)
    seen = sample.take(train)

    def scores(
        settings: dict[str, Any], dataset: Dataset, splits: list[Split], by: float
    ) -> pd.Series:
        job.get_ready()
        spent = time.monotonic() - started
        job.report(f"Tuning {candidate.name}", 0.7 * min(spent / seconds, 1))
        return job.call(
            cross_validate,
            candidate.tuned(settings),
            dataset.lean(),
            splits,
            seconds=by * seconds - spent,
        )[metric]

    default_score = scores({}, sample, [(train, test)], 1).item()
    folds, means = splitting.folds(seen, _SEARCH_FOLDS), []
    space = dict(candidate.search_space)
    most = min(_MOST_SETTINGS, len(ParameterGrid(space)))
    drawn = list(ParameterSampler(space, most, random_state=0))
    for settings in drawn:
        if time.monotonic() - started > _SEARCH_SHARE * seconds or job.cancelled:
            break
        try:
            means.append(scores(settings, seen, folds, _SEARCH_SHARE).mean())
        except FitFailedError:  # such as more neighbours than rows
            means.append(np.nan)

    tried = int(np.isfinite(means).sum())
    with suppress(FitFailedError):
        if tried:
            best = drawn[int(np.nanargmax(means))]
            folds = splitting.folds(seen, _CONFIRMING_FOLDS, seed=2)
            gains = scores(best, seen, folds, 1) - scores({}, seen, folds, 1)
            if gains.mean() > max(gains.sem(), 0.002):
                tuned_score = scores(best, sample, [(train, test)], 1).item()
                return Tuning(best, tried, tuned_score, default_score, len(test))
    return Tuning({}, tried, default_score, default_score, len(test))
