"""Cross-validate some classifiers on a user's table."""

import time as clock
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from metarec.advice.recommendation import Recommendation, recommend
from metarec.classifiers.candidates import CLASSIFIERS, find_candidate
from metarec.classifiers.validation import fit_and_test
from metarec.errors import InputError
from metarec.tables.findings import Finding
from metarec.training.folds import Splitting, suggestions
from metarec.training.job import FitFailedError, Job
from metarec.training.results import Check

BUDGET_SECONDS = 600


def check(
    table: pd.DataFrame,
    target: str,
    *,
    classifiers: Sequence[str] | str | None = None,
    group: str | None = None,
    time: str | None = None,
    budget: float = BUDGET_SECONDS,
    **options: Any,
) -> Check:
    """Cross-validate the top three classifiers, or others, on the same ten folds.

    Parameters
    ----------
    classifiers : keys of `metarec.CLASSIFIERS`, or ``"all"``.
    group : a column whose rows must stay together, such as a customer's ID.
    time : a column of dates or numbers, so that only earlier rows predict later ones.
    budget : seconds for the whole check. A classifier that runs out of its share is reported in
        ``failures``, and the rest go on.
    table, target, options : as for `recommend`: ``metric``, ``kinds`` and so on.
    """
    advice = recommend(table, target, **options)
    return finished(start_check(advice, classifiers, Splitting(group, time), budget).wait())


def finished(found: Check) -> Check:
    """Refuse a check in which no classifier got a score."""
    if not found.tested:
        reasons = " ".join(found.failure_notes)
        raise InputError(f"{reasons} Allow more time, or choose faster classifiers.")
    return found


def start_check(
    advice: Recommendation,
    classifiers: Sequence[str] | str | None,
    splitting: Splitting,
    budget: float,
) -> Job[Check]:
    """Start a check in the background. The job's result grows as each classifier finishes."""
    keys = advice.to_check if classifiers is None else _keys(classifiers)
    dataset = advice.profile.dataset
    sample = splitting.sample(dataset)
    findings = [*dataset.findings, *(suggestions(dataset) if splitting == Splitting() else ())]
    if len(sample.labels) < (usable := len(dataset.without_duplicates().labels)):
        message = f"The check uses {len(sample.labels):,} of the {usable:,} rows."
        advice_text = (
            "A large table is sampled, and rows without a time cannot be put in order. The model "
            "is trained on all."
        )
        findings.append(Finding("checked_rows", "info", (), message, advice_text))
    empty = Check(advice, splitting, sample, splitting.folds(sample), {}, {}, tuple(findings))
    return Job(partial(_run, empty, keys), budget)


def _keys(classifiers: Sequence[str] | str) -> list[str]:
    keys = [classifiers] if isinstance(classifiers, str) else list(dict.fromkeys(classifiers))
    if not keys:
        raise InputError("Choose at least one classifier to check.")
    return list(CLASSIFIERS) if "all" in keys else [find_candidate(key).key for key in keys]


def _run(found: Check, keys: list[str], job: Job[Check]) -> Check:
    """Take the quickest first, so that the time they do not need goes to the slow ones."""
    guessed = found.advice.ranking.set_index("classifier").seconds
    efforts = guessed.reindex(keys).fillna(guessed.max()).sort_values(kind="stable")
    done = 0.0
    for place, (key, effort) in enumerate(efforts.items()):
        candidate, tested = CLASSIFIERS[key], []
        job.get_ready()
        deadline = clock.monotonic() + job.seconds_in_hand * 2 / (len(keys) - place + 1)
        try:
            for fold, split in enumerate(found.splits):
                job.report(
                    f"Checking {candidate.name}",
                    (done + effort * fold / len(found.splits)) / efforts.sum(),
                    found,
                )
                tested.append(
                    job.call(
                        fit_and_test,
                        candidate,
                        found.sample.lean(),
                        split,
                        seconds=deadline - clock.monotonic(),
                    )
                )
            found = replace(found, tested={**found.tested, key: tested})
        except FitFailedError as failure:
            found = replace(found, failures={**found.failures, key: str(failure)})
        done += effort
    return found
