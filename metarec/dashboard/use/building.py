"""Start the jobs that give a visitor a model. Each ends in a new model, or leaves the old one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.dashboard.use import standby
from metarec.dashboard.use.admission import admitted, spare_workers
from metarec.dashboard.visit import Visit
from metarec.dashboard.work import Work
from metarec.errors import InputError
from metarec.training.checking import finished, run_check
from metarec.training.job import Job
from metarec.training.plan import Plan, plan_check
from metarec.training.results import Check
from metarec.training.training import Trained, run_training

BUILD = "build"
MINUTES = 10


@dataclass(frozen=True)
class Built:
    """A model, with the ``filters`` of the advice behind it and the visitor's ``pick``, if any."""

    trained: Trained
    filters: tuple[bool, bool]
    pick: str | None


def built(visit: Visit) -> Built | None:
    """The last model that was finished for the present task."""
    found: Built | None = visit.work().result(BUILD)
    return found


def is_current(visit: Visit) -> bool:
    """Whether there is a model, and it was built under the filters that are now set."""
    last = built(visit)
    return last is not None and last.filters == _filters(visit)


def unfinished(work: Work) -> Check | None:
    """What the last job had checked, if it was cancelled or failed."""
    job = work.jobs.get(BUILD)
    return job.so_far if job and job.done and (job.cancelled or job.error) else None


def from_the_start(visit: Visit, classifiers: list[str] | None = None) -> None:
    """Audit the table, check these classifiers or else the short list, and train the best."""
    if classifiers == []:
        raise InputError("Choose at least one classifier to check.")
    dataset, advice, metric = visit.dataset(), visit.recommendation(), visit.metric
    options = visit.splitting_options | {"keep": visit.preparing_options["keep"]}
    blend, last = not visit.explainable, built(visit) if is_current(visit) else None

    def plan() -> Plan:
        earlier = list(last.trained.check.predictions) if last else []
        named = classifiers or (earlier if last and not last.trained.check.plan.advised else None)
        new = plan_check(dataset, metric, lambda: advice, named, blend=blend, **options)
        return replace(new, candidates=new.candidates | {key: CLASSIFIERS[key] for key in earlier})

    _start(visit, plan, _filters(visit), last.pick if last else None)


def add(
    visit: Visit, classifiers: Iterable[str], pick: str | None, tune_seconds: float = 0
) -> None:
    """Add any classifiers to the last check, and train ``pick``, or else the check's choice."""
    last = built(visit)
    assert last is not None
    checked = last.trained.check
    candidates = {key: checked.candidates[key] for key in checked.predictions}
    candidates |= {key: CLASSIFIERS[key] for key in classifiers if key not in candidates}
    plan = replace(checked.plan, candidates=candidates, costly=frozenset())
    _start(visit, lambda: plan, last.filters, pick, tune_seconds)


def seconds_allowed(visit: Visit) -> float:
    """The time for a check, and again for the final fit."""
    return float(60 * visit.choices.get("minutes", MINUTES))


def _filters(visit: Visit) -> tuple[bool, bool]:
    return visit.fast, visit.explainable


def _start(
    visit: Visit,
    planned: Callable[[], Plan],
    filters: tuple[bool, bool],
    pick: str | None,
    tune_seconds: float = 0,
) -> None:
    """The task must not refer to the visit, or an abandoned visit would keep its job alive."""
    work, last, seconds = visit.work(), built(visit), seconds_allowed(visit)
    known = [checked for checked in (unfinished(work), last and last.trained.check) if checked]

    def task(job: Job[Built]) -> Built:
        job.report("Looking for repeated subjects, a drift in time, and leaks", 0)
        earlier = _resumed(planned(), known)
        job.report("Getting ready", 0)
        waiting = len(earlier.candidates) > len(earlier.predictions)
        more = max(earlier.plan.workers - 1, standby.count()) if waiting else 0
        with spare_workers(job, more):
            checked = run_check(earlier.plan, seconds, job, earlier)
            job.report("Checked", 1, checked)
            finished(checked)
            if pick in checked.failures:
                raise InputError(" ".join(checked.failure_notes))
            trained = run_training(checked, seconds, job, pick, None, tune_seconds)
        return Built(trained, filters, pick)

    work.start(BUILD, lambda: admitted(task))


def _resumed(plan: Plan, known: list[Check]) -> Check:
    """Begin with the results that other checks have for this plan's classifiers and folds."""
    found = Check(plan)
    for checked in filter(lambda checked: checked.has_folds_of(plan), known):
        for key in filter(checked.predictions.__contains__, plan.candidates):
            found = found.with_result(checked.candidates[key], checked.predictions[key])
    return found
