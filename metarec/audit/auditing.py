"""Decide how to split a table's rows, and what to ask its user.

Cheap statistics name the suspects, and only those are measured with the probe, so a clean table
costs next to nothing.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from metarec.audit import questions
from metarec.audit.leaks import find_suspects
from metarec.audit.probe import Probe, Score
from metarec.audit.results import Audit, Question
from metarec.audit.splitting import Splitting, assign_groups, is_measurement, sample_rows
from metarec.audit.subjects import find_groupings
from metarec.audit.times import find_clock
from metarec.blas import one_blas_thread
from metarec.errors import InputError
from metarec.features.profile import Profile
from metarec.features.trials import TRIAL_FOLDS, Trials
from metarec.features.workbench import Workbench
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.names import find_column
from metarec.wording import quote

Choice = str | Literal[False] | None
"""A column's name, False for no column, or None to let the audit decide."""

_FOLDS = 3
_PROBE_ROWS = 3_000
_TIME_ROWS = 10_000  # rows must lie close in time for mixing them to flatter a score
_MATTERS = 0.03
_TOO_GOOD = 0.95
_MOST_LEAKS = 4
_UNMEASURED = Score(np.nan, np.nan)


@one_blas_thread()
def audit(
    dataset: Dataset,
    *,
    group: Choice = None,
    time: Choice = None,
    pasted: bool | None = None,
    keep: Collection[str] = (),
) -> Audit:
    """Look for repeated subjects, a drift in time, and leaks.

    Parameters
    ----------
    group, time : a column to split by, or False for none. By default the audit decides.
    pasted : whether equal rows stay in one fold. By default they do if they look pasted.
    keep : columns that the user wants used. They are no leak, and are not made the group.
    """
    splitting = Splitting(
        _named(group, dataset),
        _named(time, dataset),
        bool(dataset.duplicates.any() if pasted is None else pasted),
    )
    known = {find_column(n, dataset.source) for n in ([keep] if isinstance(keep, str) else keep)}
    asked = []
    if group is None and (question := _group_question(dataset, splitting, known)):
        asked.append(question)
        if question.answers[1].in_use:
            splitting = replace(splitting, group=question.columns[0])
    if group is False:  # the same subjects come again, so what tags them is no leak
        known |= {grouping.column for grouping in find_groupings(dataset)}
    if time is None and (question := _time_question(dataset, splitting)):
        asked.append(question)
        if question.answers[1].in_use:
            splitting = replace(splitting, time=question.columns[0])
    return Audit(splitting, (*asked, *_leak_questions(dataset, splitting, known)))


def find_subject(dataset: Dataset) -> str | None:
    """Name the column by which `audit` groups the rows, if any. It fits no model."""
    subjects = (grouping.column for grouping in find_groupings(dataset) if grouping.is_subject)
    return next((name for name in subjects if _can_split(dataset, Splitting(name))), None)


def with_grouped_trials(profile: Profile, group: Choice = None) -> Profile:
    """Return the profile with trials that keep each subject's rows together."""
    dataset = profile.dataset
    splitting = Splitting(find_subject(dataset) if group is None else _named(group, dataset))
    if splitting.group is None or (groups := splitting.groups(dataset)) is None:
        return profile
    bench = Workbench.of(splitting.usable(dataset))
    sampled = np.unique(groups[bench.rows], return_inverse=True)[1]
    folds = assign_groups(sampled, bench.y, TRIAL_FOLDS)
    message = (
        f"Several rows share each value of {quote(splitting.group)}. The trials kept those rows "
        "together, so the expected scores are for values that are new."
    )
    told = Finding("grouped_trials", "info", (splitting.group,), message, "A check says more.")
    return replace(profile, trials=Trials(bench, folds), findings=(*profile.findings, told))


def _named(choice: Choice, dataset: Dataset) -> str | None:
    return None if choice is None or choice is False else find_column(choice, dataset.source)


def _can_split(dataset: Dataset, splitting: Splitting) -> bool:
    """The audit's own choice must never be the reason that a table is refused."""
    with suppress(InputError):
        return bool(splitting.folds(splitting.sample(dataset, _PROBE_ROWS), _FOLDS))
    return False


def _score(
    probe: Probe,
    splitting: Splitting,
    sample: Dataset,
    *without: str,
    extra: np.ndarray | None = None,
) -> Score:
    """Rows that cannot be split so, or a booster that cannot be loaded, leave no score."""
    with suppress(InputError):
        return probe.score(splitting.folds(sample, _FOLDS), without, extra)
    return _UNMEASURED


def _group_question(dataset: Dataset, splitting: Splitting, keep: set[str]) -> Question | None:
    for grouping in [g for g in find_groupings(dataset) if g.column != splitting.time][:2]:
        name = grouping.column
        acted = grouping.is_subject and name not in keep
        acted = acted and _can_split(dataset, replace(splitting, group=name))
        grouped = Splitting(name)
        sample = dataset.take(_whole_groups(dataset, grouped))
        probe, tags = Probe(sample, [name]), is_measurement(dataset.source[name])
        same = _score(probe, replace(splitting, time=None), sample)
        new = _score(probe, grouped, sample, *([] if tags else [name]))
        matters = same.clearly_above(new, _MATTERS)
        if matters and not (acted or tags or grouping.numbers is None):
            # An amount is missed when left out, but unlike a code it serves for new values too.
            matters = same.clearly_above(_score(probe, grouped, sample), _MATTERS)
        if acted or matters:
            scores = same.value, new.value
            return questions.about_group(grouping, scores, acted=acted, still_used=tags)
    return None


def _whole_groups(dataset: Dataset, grouped: Splitting) -> np.ndarray:
    """Sample rows so that a group keeps enough of them to be recognised by."""
    groups = grouped.groups(dataset)
    assert groups is not None
    wanted = max(_PROBE_ROWS * (groups.max() + 1) // len(groups), 100)
    rows = np.flatnonzero(np.random.default_rng(0).permutation(groups.max() + 1)[groups] < wanted)
    return rows[sample_rows(dataset.y[rows], _PROBE_ROWS)]


def _time_question(dataset: Dataset, splitting: Splitting) -> Question | None:
    if (clock := find_clock(dataset)) is None:
        return None
    timed = replace(splitting, time=clock.column)
    sample = timed.sample(dataset, _TIME_ROWS)
    probe = Probe(sample, [clock.column])
    later = _score(probe, timed, sample)
    # The same folds on shuffled times train on as few rows, so that is not what differs.
    shuffled = sample.source.sample(frac=1, random_state=0)
    if timed.group is not None:
        shuffled[timed.group] = sample.source[timed.group].array
    mixed = _score(probe, timed, replace(sample, source=shuffled))
    if not mixed.clearly_above(later, _MATTERS):
        return None
    return questions.about_time(clock.column, (mixed.value, later.value), acted=clock.surely)


def _leak_questions(dataset: Dataset, splitting: Splitting, known: set[str]) -> list[Question]:
    """Leave all the suspects out at once, since one leak would stand in for another."""
    sample = splitting.sample(dataset, _PROBE_ROWS)
    suspects = [s for s in find_suspects(sample) if not set(s.blamed) <= known]
    if not suspects:
        return []
    blamed = [name for suspect in suspects for name in suspect.blamed]
    probe = Probe(sample, [name for suspect in suspects for name in suspect.columns])
    mixed = replace(splitting, time=None)
    whole = _score(probe, mixed, sample, extra=suspects[0].values)
    without = _score(probe, mixed, sample, *blamed)
    if splitting.group and whole.value < _TOO_GOOD:  # a column that only tags the subjects
        suspects = [suspect for suspect in suspects if not suspect.flagged]
    if not (np.isnan(whole.value) or whole.clearly_above(without, _MATTERS)):
        suspects = [suspect for suspect in suspects if suspect.flagged]
    scores = whole.value, without.value
    return [questions.about_leak(suspect, blamed, scores) for suspect in suspects[:_MOST_LEAKS]]
