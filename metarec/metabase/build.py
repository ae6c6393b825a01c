"""Build or extend a meta-base from a folder of tables, computing only what it lacks."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from filelock import FileLock, Timeout
from joblib import cpu_count

from metarec.errors import InputError
from metarec.features.registry import META_FEATURES
from metarec.fingerprints import Fingerprint
from metarec.metabase.cluster import ClusterRunner
from metarec.metabase.folder import credits, table_files
from metarec.metabase.journal import Journal, Record
from metarec.metabase.openml import fetch
from metarec.metabase.probes import Probes
from metarec.metabase.registered import pack
from metarec.metabase.releases import releases
from metarec.metabase.runner import LocalRunner, Task
from metarec.metabase.staleness import Due, due, id_of
from metarec.metabase.store import HEADER, MetaBase
from metarec.metabase.tasks import READ, all_tasks
from metarec.plugins import load_plugins
from metarec.progress import Progress, Report, silent
from metarec.storage import check_folder
from metarec.summaries import Summarised
from metarec.tables.limits import MIN_ROWS
from metarec.wording import count, quote, suggest

TIME_LIMIT_SECONDS = 3600
_SAVE_EVERY_SECONDS = 120
_NOT_GIVEN = "This build could not read the table. Build again from the folder that holds it."

Runner = LocalRunner | ClusterRunner


@dataclass(frozen=True, repr=False)
class Build(Summarised):
    """A finished build.

    Attributes
    ----------
    base : the whole meta-base.
    computed : how many tasks had to be run for it.
    stale : the results that are out of date and were kept, with why they could not be renewed.
    """

    base: MetaBase
    computed: int
    stale: pd.DataFrame

    @property
    def failures(self) -> pd.DataFrame:
        """The tasks that failed or ran out of time, with the reasons."""
        return self.base.runs.dropna(subset="failure")[["dataset", "task", "failure"]]

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        line = (
            f"The meta-base has {count(len(self.base.tables), 'table')}. "
            f"Computed: {self.computed:,}. Failed: {len(self.failures):,}. "
            f"Out of date: {len(self.stale):,}."
        )
        return [line], None if self.failures.empty else self.failures.head()


def build(
    folder: str | Path | None,
    out: str | Path,
    *,
    openml: Collection[int] = (),
    target: str | None = None,
    only: Collection[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float = TIME_LIMIT_SECONDS,
    retry_failed: bool = False,
    fresh_rows: bool = False,
    most_rows: int | None = None,
    report: Report = silent,
) -> Build:
    """Profile each table in ``folder`` and cross-validate each candidate on it, cheapest first.

    Parameters
    ----------
    out : the meta-base's folder. What it holds is computed again only if it is out of date.
    openml : ids of tables to fetch from OpenML, with or without a folder.
    target : the column to predict in the folder's tables. By default ``target``, or else the last.
    only : keys of classifiers, ``"profile"``, ``"trials"`` or ``"groups"``, to run just those.
    jobs : worker processes. By default one for each core.
    scheduler : the address of a Dask scheduler, to run the tasks on its cluster instead.
    time_limit : seconds allowed for one classifier, or the profile, on one table.
    retry_failed : run again the tasks that failed or ran out of time before.
    fresh_rows : measure and fit on two thirds of each table, and score once on the rest. Such
        results are for judging advice, not for giving it.
    most_rows : sample larger tables to this many rows, with the classes in proportion. The
        meta-base remembers it for later builds.
    report : called with the progress after each task.
    """
    if folder is None and not openml:
        raise InputError("Give a folder of tables, or ids of tables on OpenML.")
    if (jobs is not None and jobs < 1) or not time_limit > 0:
        raise InputError("The number of jobs and the time limit must be above zero.")
    if most_rows is not None and most_rows < MIN_ROWS:
        raise InputError(f"A sample needs at least {MIN_ROWS} rows. Allow more.")
    load_plugins()
    out, wanted = Path(out), _wanted_tasks(only, fresh_rows)
    files = {} if folder is None else table_files(Path(folder))
    credit = {} if folder is None else credits(Path(folder), list(files))
    runner = (
        ClusterRunner(scheduler, time_limit)
        if scheduler
        else LocalRunner(jobs or cpu_count(), time_limit)
    )

    with closing(runner), _locked(out), TemporaryDirectory() as scratch:
        journal = Journal(out)
        base = journal.fold_into(_started(out, fresh_rows))
        base = replace(base, most_rows=most_rows or base.most_rows)

        fetched, their_credit, unfetched = fetch(openml, Path(scratch))
        reads = [
            Task(name, path, None if name in fetched else target, fresh_rows, base.most_rows, READ)
            for name, path in (files | fetched).items()
        ]
        found: dict[str, Record] = {}
        for task, result in runner.run(reads):
            found[task.dataset] = result
            report(Progress("Reading tables", len(found), len(reads), len(found) / len(reads)))
        probes = Probes()
        reading = probes.fingerprint(READ, fresh_rows=fresh_rows, has_text=False)
        base = _take_stock(base, found | unfetched, credit | their_credit, journal, reading)

        readable = {task.dataset: task for task in reads if "failure" not in found[task.dataset]}
        tasks, stale, taken, packed = [], [], {}, {name: pack(name) for name in wanted}
        for work in due(base, wanted, probes, retry_failed=retry_failed):
            # A task that cannot run here must not replace an older result with a failure.
            if work.dataset in readable and not (work.stored and work.obstacle):
                tasks.append(_task(base, readable[work.dataset], work, packed[work.task]))
                taken[id(work.today)] = work.today
            elif work.stored:
                stale.append((work.dataset, work.task, work.obstacle or _NOT_GIVEN))
        base = _compute(_with_fingerprints(base, taken.values()), tasks, runner, journal, report)
    return Build(base, len(tasks), pd.DataFrame(stale, columns=["dataset", "task", "reason"]))


def _wanted_tasks(only: Collection[str], fresh_rows: bool) -> list[str]:
    known = all_tasks(fresh_rows=False)
    for name in set(only) - set(known):
        raise InputError(f"There is no task {quote(name)}. {suggest(name, known)}")
    return [name for name in known if name in only] or all_tasks(fresh_rows=fresh_rows)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """Hold the folder against other builds, and refuse one whose files are not ours to replace."""
    if not (out / HEADER).exists() and not (out / "journal.jsonl").exists():
        for path in [*out.glob("*.csv"), *out.glob("*.parquet")]:
            raise InputError(
                f"{quote(out)} is not a meta-base and already holds tables, such as "
                f"{quote(path.name)}. Choose a new or empty folder for the results."
            )
    check_folder(out)
    lock = FileLock(out / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another build is writing to {quote(out)}. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


def _started(out: Path, fresh_rows: bool) -> MetaBase:
    if not (out / HEADER).exists():
        return replace(MetaBase.empty(), fresh_rows=fresh_rows)
    base = MetaBase.load(out)
    if base.fresh_rows != fresh_rows:
        raise InputError(
            f"{quote(out)} was built {'with' if base.fresh_rows else 'without'} fresh rows held "
            "back, and the two kinds of result cannot be mixed. Choose another folder."
        )
    return base


def _take_stock(
    base: MetaBase,
    found: dict[str, Record],
    credit: dict[str, Record],
    journal: Journal,
    reading: Fingerprint,
) -> MetaBase:
    """Record the tables as they are now, and drop the results of those that have changed."""
    changed, stamps = [], {}
    for name, result in found.items():
        for about in result.get("datasets", ()):
            about.update(credit[name])
            stamps[name] = f"{about['digest']}-{id_of(reading)}"
            if base.tables.digest.get(name, about["digest"]) != about["digest"]:
                changed.append(name)
    base = journal.fold_into(_with_fingerprints(base.without(changed), [reading]))
    for name, result in found.items():
        journal.add({"dataset": name, "task": READ, "stamp": stamps.get(name, ""), **result})
    return journal.fold_into(base)


def _task(base: MetaBase, table: Task, work: Due, registered: bytes) -> Task:
    about = base.tables.loc[table.dataset]
    effort = 3000 + about["rows"] * about["features"] ** 0.5  # fits the shipped costs roughly
    keys = tuple(key for key in META_FEATURES if key in work.names or work.obstacle)
    return replace(
        table, name=work.task, stamp=work.stamp, effort=effort, keys=keys, registered=registered
    )


def _compute(
    base: MetaBase, tasks: list[Task], runner: Runner, journal: Journal, report: Report
) -> MetaBase:
    """Run the tasks, cheapest first, and save their results as they come."""
    tasks = sorted(tasks, key=lambda task: (task.effort, task.dataset))
    if tasks:
        used = {name: sorted({*base.versions.get(name, ()), v}) for name, v in releases().items()}
        base = journal.fold_into(replace(base, versions=base.versions | used))
    saved, effort, all_effort = time.monotonic(), 0.0, sum(task.effort for task in tasks)
    try:
        for done, (task, result) in enumerate(runner.run(tasks), start=1):
            journal.add({"dataset": task.dataset, "task": task.name, "stamp": task.stamp, **result})
            effort += task.effort
            report(Progress("Measuring and scoring", done, len(tasks), effort / all_effort))
            if time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                base, saved = journal.fold_into(base), time.monotonic()
    finally:
        base = journal.fold_into(base)
    in_use = {stamp.partition("-")[2] for stamp in base.runs.stamp}
    kept = {key: one for key, one in base.fingerprints.items() if key in in_use}
    return journal.fold_into(replace(base, fingerprints=kept))


def _with_fingerprints(base: MetaBase, taken: Iterable[Fingerprint]) -> MetaBase:
    return replace(base, fingerprints=base.fingerprints | {id_of(one): one for one in taken})
