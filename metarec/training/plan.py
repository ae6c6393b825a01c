"""Settle what a check will do: which classifiers, on which rows and folds, by which metric."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from joblib import cpu_count
from sklearn.base import BaseEstimator, is_regressor

from metarec.advice.recommendation import Recommendation
from metarec.advice.shortlist import MANY_ROWS, is_slow, usual_seconds
from metarec.audit.auditing import Choice, audit
from metarec.audit.results import Audit
from metarec.audit.splitting import Splitting
from metarec.classifiers.candidates import CLASSIFIERS, find_candidate
from metarec.classifiers.default_metric import choose_metric
from metarec.classifiers.metrics import Metric
from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import Split
from metarec.errors import InputError
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.labels import FOLDS
from metarec.tables.names import unique_names
from metarec.training.blend import BLEND
from metarec.wording import quote, quote_all

_QUICK_SECONDS, _SECONDS_FOR_A_WORKER, _MOST_WORKERS = 0.7, 8, 4


@dataclass(frozen=True, repr=False)
class Plan:
    """What a check will do.

    Attributes
    ----------
    dataset : the whole table.
    sample, folds, splits : the rows that are tested on, the folds asked for, and those made.
    advise : returns the advice, which is computed when it is first asked for.
    advised : whether the advice chose the candidates.
    costly : those of them that must first earn their time on a small sample.
    blend : whether the model may be a blend.
    """

    dataset: Dataset
    metric: Metric
    why_metric: str
    audit: Audit
    sample: Dataset
    folds: int
    splits: list[Split]
    candidates: dict[str, Candidate]
    advise: Callable[[], Recommendation]
    advised: bool
    costly: frozenset[str]
    blend: bool

    @property
    def splitting(self) -> Splitting:
        """How the rows are split."""
        return self.audit.splitting

    @property
    def workers(self) -> int:
        """How many worker processes are worth starting. A small table's short list needs none."""
        seconds = usual_seconds(self.sample)
        if self.advised and seconds < _QUICK_SECONDS and not self.dataset.texts:
            return 0
        fits = len(self.splits) * len(self.candidates)
        worth = int(seconds * fits / _SECONDS_FOR_A_WORKER)
        return max(min(worth, fits, cpu_count(), _MOST_WORKERS), 1)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What is worth knowing about the table, and about how it is tested."""
        found = (*self.audit.unanswered(self.dataset.findings), *self.audit.findings)
        if len(self.sample.y) == len(self.dataset.y):
            return found
        message = f"The check uses {len(self.sample.y):,} of the {len(self.dataset.y):,} rows."
        why = (
            "A large table is sampled, and rows without a time cannot be put in order. The model "
            "is trained on all."
        )
        return (*found, Finding("checked_rows", "info", (), message, why))


def plan_check(
    dataset: Dataset,
    metric: str,
    advise: Callable[[], Recommendation],
    classifiers: Any = None,
    *,
    group: Choice = None,
    time: Choice = None,
    pasted: bool | None = None,
    keep: Collection[str] = (),
    blend: bool = True,
    folds: int | None = None,
) -> Plan:
    """Audit the table and split it. `metarec.check` explains the options."""
    if len(dataset.class_counts) < 2:  # it was prepared without a target
        raise InputError("Name the column to predict.")
    if folds is not None and folds < 2:
        raise InputError("There must be at least two folds.")
    advise, chosen = cache(advise), choose_metric(metric, dataset.class_counts)
    named = None if classifiers is None else _candidates(classifiers)
    audited = audit(dataset, group=group, time=time, pasted=pasted, keep=keep)
    sample = audited.splitting.sample(dataset)
    if untested := set(dataset.class_counts.index) - set(sample.class_counts.index):
        dataset = _without_classes(dataset, untested, str(audited.splitting.time))
    folds = folds or (FOLDS if named else _short_list_folds(sample, audited.splitting))
    splits = audited.splitting.folds(sample, folds)

    candidates, costly = named or _candidates(advise().to_check), frozenset[str]()
    if named is None and len(dataset.y) >= MANY_ROWS:
        ranking = advise().ranking
        slow = set(ranking.classifier[is_slow(ranking, dataset)]) & set(candidates)
        costly = frozenset(k for k in slow if len(dataset.y) > candidates[k].shortlisted_up_to)
    return Plan(
        dataset,
        *chosen,
        audited,
        sample,
        folds,
        splits,
        candidates,
        advise,
        not named,
        costly,
        blend,
    )


def _without_classes(dataset: Dataset, labels: set[str], time: str) -> Dataset:
    """A class that no fold holds cannot be calibrated, or given a cut-off."""
    message = f"Left out, since none of its rows has a {quote(time)}: {quote_all(sorted(labels))}."
    finding = Finding("untested_classes", "warning", (time,), message, "Fill those cells in.")
    rest = dataset.take(~dataset.labels.isin(labels).to_numpy())
    return replace(rest, findings=(*rest.findings, finding))


def _short_list_folds(sample: Dataset, splitting: Splitting) -> int:
    """Its members split the rows again themselves. Periods of time must be many to show a lead."""
    many_rows = len(sample.y) >= MANY_ROWS
    if splitting.time is None:
        return 3 if many_rows else 5
    return 5 if many_rows else FOLDS


def _candidates(classifiers: Any) -> dict[str, Candidate]:
    if isinstance(classifiers, dict):
        classifiers = [Candidate.of(one, str(name)) for name, one in classifiers.items()]
    alone = isinstance(classifiers, str) or hasattr(classifiers, "fit")
    found: list[Candidate] = []
    for one in classifiers if isinstance(classifiers, Iterable) and not alone else [classifiers]:
        if isinstance(one, str):
            wanted = CLASSIFIERS.values() if one == "all" else [find_candidate(one)]
            found += [new for new in wanted if not any(new is old for old in found)]
        elif isinstance(one, Candidate):
            found.append(one)
        elif hasattr(one, "fit") and not isinstance(one, type) and not _is_regressor(one):
            found.append(Candidate.of(one))
        else:
            raise InputError(
                f"{quote(one)} is no classifier. Give a key, such as “logistic”, or a scikit-learn "
                "classifier, such as LogisticRegression()."
            )
    if not found:
        raise InputError("Choose at least one classifier to check.")
    keys = unique_names([BLEND, *(candidate.key for candidate in found)])[0][1:]
    return {
        key: c if key == c.key else replace(c, key=key, name=c.name + key.removeprefix(c.key))
        for key, c in zip(keys, found, strict=True)
    }


def _is_regressor(estimator: Any) -> bool:
    return isinstance(estimator, BaseEstimator) and is_regressor(estimator)
