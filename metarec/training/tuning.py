"""Search a classifier's params within a budget, and keep the defaults unless that really helps.

A quarter of the rows is held out first. Params are drawn at random and cross-validated on the rest.
The best must then beat the defaults twice: on the held-out rows, and on the check's own folds.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import ParameterGrid, ParameterSampler

from metarec.classifiers.metrics import METRICS
from metarec.classifiers.validation import OutOfFold, Split
from metarec.tables.dataset import Dataset
from metarec.training.checking import tested
from metarec.training.job import FitFailedError, Job
from metarec.training.results import Check

_MOST_TRIED = 40
_SEARCH_FOLDS = 3
_SEARCH_SHARE = 0.55
_WORTH_IT = 0.002


@dataclass(frozen=True)
class Tuning:
    """``settings`` is empty if the defaults were kept. Both scores are on the held-out rows."""

    settings: dict[str, Any]
    tried: int
    score: float
    default_score: float
    held_back_rows: int
    metric: str

    @property
    def summary(self) -> str:
        """What happened, in plain words."""
        if not self.settings:
            return (
                f"None of the {self.tried} other settings tried was clearly better, so the "
                "defaults were kept."
            )
        metric = METRICS[self.metric]
        return (
            f"Of {self.tried} other settings, one was clearly better. On {self.held_back_rows:,} "
            f"rows that the search never saw, its {metric.in_sentence} was "
            f"{metric.format(self.score)}, against {metric.format(self.default_score)} with the "
            "defaults."
        )


def tune(job: Job[Any], checked: Check, key: str, seconds: float) -> tuple[Tuning, Check]:
    """Return what was found, and the check with the tuned classifier if that was adopted.

    Raises `FitFailedError` if even the defaults fail.
    """
    plan, candidate = checked.plan, checked.candidates[key]
    started, (train, test) = time.monotonic(), plan.splitting.holdout(plan.sample)
    seen, sign = plan.sample.take(train), plan.metric.sign

    def run(params: dict[str, Any], rows: Dataset, splits: list[Split], by: float = 1) -> OutOfFold:
        job.get_ready()
        job.report(f"Tuning {candidate.name}", (time.monotonic() - started) / seconds)
        return tested(job, candidate.tuned(params), rows, splits, started + by * seconds)

    def merits(found: OutOfFold) -> pd.Series:
        return sign * found.calibrated().scores(plan.metric)

    default = merits(run({}, plan.sample, [(train, test)])).item()
    folds, means = plan.splitting.folds(seen, _SEARCH_FOLDS), []
    space = dict(candidate.search_space)
    drawn = list(
        ParameterSampler(space, min(_MOST_TRIED, len(ParameterGrid(space))), random_state=0)
    )
    for params in filter(None, drawn):
        if time.monotonic() - started > _SEARCH_SHARE * seconds or job.cancelled:
            break
        try:
            means.append(merits(run(params, seen, folds, _SEARCH_SHARE)).mean())
        except FitFailedError:  # such as more neighbours than rows
            means.append(np.nan)

    tried = int(np.isfinite(means).sum())
    kept = Tuning({}, tried, sign * default, sign * default, len(test), plan.metric.key)
    with suppress(FitFailedError):
        best = drawn[int(np.nanargmax(means))] if tried else {}
        if (
            best
            and (held := merits(run(best, plan.sample, [(train, test)])).item())
            > default + _WORTH_IT
        ):
            tuned = checked.with_result(candidate.tuned(best), run(best, plan.sample, plan.splits))
            gains = sign * (tuned.fold_scores()[key] - checked.fold_scores()[key])
            if gains.mean() > max(gains.sem(), _WORTH_IT):
                return replace(kept, settings=best, score=sign * held), tuned
    return kept, checked
