"""Cross-validate some classifiers on a user's table."""

import threading
import time as clock
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from metarec.advice.recommendation import Recommendation, advise
from metarec.advice.shortlist import MANY_ROWS, usual_seconds
from metarec.audit.auditing import Choice
from metarec.audit.splitting import sample_rows
from metarec.classifiers.calibration import Calibration
from metarec.classifiers.default_metric import AUTO
from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import OutOfFold, Split
from metarec.errors import InputError
from metarec.features.profile import profile_of
from metarec.metabase.store import open_metabase
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.preparing import prepare
from metarec.training.blend import fit_weights
from metarec.training.fitting import evaluate_candidate
from metarec.training.job import FitFailedError, Job
from metarec.training.plan import Plan, plan_check
from metarec.training.results import Check
from metarec.wording import join

BUDGET_SECONDS = 600
_SLOW_SECONDS = 2
_HEAT_ROWS = 2_000
_WORTH_ITS_TIME = 0.4  # of the blend, on the sample


def check(table: Any, target: str, *, budget: float = BUDGET_SECONDS, **options: Any) -> Check:
    """Cross-validate the short list, or other classifiers, and their blend, on the same folds.

    Parameters
    ----------
    classifiers : keys of `metarec.CLASSIFIERS`, ``"all"``, scikit-learn classifiers (also as a dict
        by name), or `Candidate` records. If they are named, no advice is computed.
    group : a column whose rows must stay together, such as a customer's ID.
    time : a column of dates or numbers, so that only earlier rows predict later ones. For both,
        False means none, and by default the audit decides.
    pasted : whether equal rows stay in one fold. By default they do if they look pasted.
    blend : False keeps the model to a single classifier, as ``explainable`` does.
    folds : by default 10 for named classifiers. The short list gets 5, or 3 from 5,000 rows.
    budget : seconds for the whole check. A classifier that runs out of its share is reported in
        ``failures``, and the rest go on.
    table, target, options : as for `recommend`: ``metric``, ``kinds`` and so on.
    """
    plan = plan_for(table, target, **options)
    return finished(Job(partial(run_check, plan, budget), plan.workers).wait())


def plan_for(
    table: Any,
    target: str,
    *,
    classifiers: Any = None,
    metric: str = AUTO,
    group: Choice = None,
    time: Choice = None,
    pasted: bool | None = None,
    blend: bool = True,
    folds: int | None = None,
    fast: bool = False,
    explainable: bool = False,
    metabase: str | Path | None = None,
    with_shipped: bool = False,
    keep: Collection[str] = (),
    **preparing: Any,
) -> Plan:
    """Prepare a table, and plan its check."""
    own = None if metabase is None else open_metabase(metabase, with_shipped=with_shipped)
    dataset = prepare(table, target, keep=keep, **preparing)

    def advice() -> Recommendation:
        filters = {"fast": fast, "explainable": explainable}
        return advise(profile_of(dataset), own or open_metabase(), metric, group=group, **filters)

    splitting: dict[str, Any] = {"group": group, "time": time, "pasted": pasted, "folds": folds}
    blend = blend and not explainable
    return plan_check(dataset, metric, advice, classifiers, keep=keep, blend=blend, **splitting)


def finished(found: Check) -> Check:
    """Refuse a check in which no classifier got a score."""
    if not found.predictions:
        reasons = " ".join(found.failure_notes)
        raise InputError(f"{reasons} Allow more time, or choose faster classifiers.")
    return found


def run_check(plan: Plan, budget: float, job: Job[Any], earlier: Check | None = None) -> Check:
    """A job's work. It reports the check so far as each classifier finishes.

    What an ``earlier`` check of the same table found on the same folds is kept, and added to.
    """
    job.allow(budget)
    found = Check(plan)
    if earlier is not None and earlier.has_folds_of(plan):
        everyone = {**earlier.plan.candidates, **plan.candidates}
        kept = {
            k: p for k, p in earlier.predictions.items() if everyone[k] is earlier.candidates[k]
        }
        found = Check(
            replace(plan, candidates=everyone), kept, {k: earlier.calibrated[k] for k in kept}
        )
    if dropped := _dropped_early(plan, job):
        message = (
            f"Dropped after a trial on a sample: {join(plan.candidates[k].name for k in dropped)}."
        )
        why = "On a table this large, it would take long and add little. To check it, name it."
        found = replace(found, dropped=(Finding("dropped_early", "info", (), message, why),))

    waiting = [c for key, c in plan.candidates.items() if key not in {*found.predictions, *dropped}]
    # The likely quickest go first, so that the time they do not need goes to the slow ones.
    waiting.sort(key=lambda candidate: (candidate.key in plan.costly, candidate.growth))
    return _cross_validated(found, waiting, job)


def _cross_validated(found: Check, waiting: list[Candidate], job: Job[Any]) -> Check:
    """Add these classifiers in turn. Each worker takes the next fold that is waiting."""
    plan, lock, deadlines = found.plan, threading.Lock(), dict[int, float]()
    folds: list[dict[int, OutOfFold]] = [{} for _ in waiting]

    def take(task: tuple[int, int]) -> None:
        nonlocal found
        place, fold = task
        candidate, own = waiting[place], folds[place]
        if candidate.key in found.failures:
            return
        job.get_ready()
        allowed = job.seconds_in_hand * 2 / (len(waiting) - place + 1)
        deadline = deadlines.setdefault(place, clock.monotonic() + allowed)
        job.report(f"Checking {candidate.name}", sum(map(len, folds)) / len(tasks), found)
        try:
            result = tested(job, candidate, plan.sample, [plan.splits[fold]], deadline)
        except FitFailedError as failure:
            with lock:
                why = found.failures.get(candidate.key, str(failure))
                found = replace(found, failures=found.failures | {candidate.key: why})
            return
        with lock:
            own[fold] = result
            if len(own) == len(plan.splits):
                found = found.with_result(candidate, OutOfFold.join([own[n] for n in sorted(own)]))

    tasks = list(product(range(len(waiting)), range(len(plan.splits))))
    job.get_ready()
    job.map(take, tasks)
    return found


def tested(
    job: Job[Any], candidate: Candidate, sample: Dataset, splits: list[Split], deadline: float
) -> OutOfFold:
    """Evaluate a candidate in the job's worker, by a time on the monotonic clock."""
    if len(sample.y) >= MANY_ROWS or usual_seconds(sample) >= _SLOW_SECONDS:
        candidate = candidate.tuned(candidate.quick_params)
    data = sample.text_as, sample.features, sample.y, splits
    return job.call(evaluate_candidate, candidate, *data, seconds=deadline - clock.monotonic())


def _dropped_early(plan: Plan, job: Job[Any]) -> list[str]:
    """Race the costly candidates against the others, on a sample of one fold."""
    if not plan.costly or plan.costly == set(plan.candidates):
        return []
    job.report("Trying the slow ones on a sample", 0)
    job.get_ready()
    train, test = (rows[sample_rows(plan.sample.y[rows], _HEAT_ROWS)] for rows in plan.splits[-1])
    y_scores, y = {}, plan.sample.y[test]
    deadline = clock.monotonic() + job.seconds_in_hand / 4

    def race(key: str) -> None:
        with suppress(FitFailedError):
            y_score = tested(
                job, plan.candidates[key], plan.sample, [(train, test)], deadline
            ).y_score
            y_scores[key] = Calibration.fit(y_score, y)(y_score)

    job.map(race, sorted(plan.candidates, key=plan.costly.__contains__))
    weights = fit_weights(y_scores, y) if y_scores else {}
    return sorted(key for key in plan.costly if weights.get(key, 0) < _WORTH_ITS_TIME)
