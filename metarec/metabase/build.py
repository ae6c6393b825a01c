"""Build or extend a meta-base from a folder of tables, computing only what it lacks."""

import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import packages_distributions, version
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from filelock import FileLock, Timeout
from joblib import cpu_count

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.errors import InputError
from metarec.features.registry import META_FEATURES
from metarec.metabase.cluster import ClusterRunner
from metarec.metabase.folder import credits, table_files
from metarec.metabase.journal import Journal, Record
from metarec.metabase.openml import fetch
from metarec.metabase.runner import LocalRunner, Task
from metarec.metabase.store import HEADER, MetaBase
from metarec.metabase.tasks import PROFILE, READ, RECIPES
from metarec.progress import Progress, Report, silent
from metarec.wording import quote, suggest

TIME_LIMIT_SECONDS = 3600
_SAVE_EVERY_SECONDS = 120
_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "numba", "xgboost")


@dataclass(frozen=True)
class Build:
    """A finished build: the whole meta-base, and how many tasks had to be run for it."""

    base: MetaBase
    computed: int

    @property
    def failures(self) -> pd.DataFrame:
        """The tasks that failed or ran out of time, with the reasons."""
        return self.base.runs.dropna(subset="failure")[["dataset", "task", "failure"]]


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
    report: Report = silent,
) -> Build:
    """Profile each table in ``folder`` and cross-validate each candidate on it, cheapest first.

    Parameters
    ----------
    out : the meta-base's folder. What it already holds is kept, and not computed again.
    openml : ids of tables to fetch from OpenML, with or without a folder.
    target : the column to predict in the folder's tables. By default ``target``, or else the last.
    only : keys of classifiers, ``"profile"``, ``"trials"`` or ``"groups"``, to run just those.
    jobs : worker processes. By default one for each core.
    scheduler : the address of a Dask scheduler, to run the tasks on its cluster instead.
    time_limit : seconds allowed for one classifier, or the profile, on one table.
    retry_failed : run again the tasks that failed or ran out of time before.
    fresh_rows : measure and fit on two thirds of each table, and score once on the rest. Such
        results are for judging advice, not for giving it.
    report : called with the progress after each task.
    """
    if folder is None and not openml:
        raise InputError("Give a folder of tables, or ids of tables on OpenML.")
    if (jobs is not None and jobs < 1) or not time_limit > 0:
        raise InputError("The number of jobs and the time limit must be above zero.")
    out, wanted = Path(out), _wanted_tasks(only)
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

        fetched, their_credit, unfetched = fetch(openml, Path(scratch))
        reads = [Task(name, path, target, fresh_rows, READ) for name, path in files.items()]
        reads += [Task(name, path, None, fresh_rows, READ) for name, path in fetched.items()]
        found: dict[str, Record] = {}
        for task, result in runner.run(reads):
            found[task.dataset] = result
            report(Progress("Reading tables", len(found), len(reads), len(found) / len(reads)))
        base = _take_stock(base, found | unfetched, credit | their_credit, journal)

        readable = [task for task in reads if "failure" not in found[task.dataset]]
        tasks = sorted(_missing(base, readable, wanted, retry_failed), key=lambda task: task.effort)
        if tasks:
            base = replace(base, versions=_with_versions_in_use(base.versions))
        saved, effort, all_effort = time.monotonic(), 0.0, sum(task.effort for task in tasks)
        try:
            for done, (task, result) in enumerate(runner.run(tasks), start=1):
                journal.add(
                    {"dataset": task.dataset, "task": task.name, "stamp": task.stamp, **result}
                )
                effort += task.effort
                report(Progress("Measuring and scoring", done, len(tasks), effort / all_effort))
                if time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                    base, saved = journal.fold_into(base), time.monotonic()
        finally:
            base = journal.fold_into(base)
    return Build(base, len(tasks))


def _wanted_tasks(only: Collection[str]) -> list[str]:
    known = [*RECIPES, *CLASSIFIERS]
    for name in set(only) - set(known):
        raise InputError(f"There is no task {quote(name)}. {suggest(name, known)}")
    return [name for name in known if name in only or not only]


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """Hold the folder against other builds, and refuse one whose files are not ours to replace."""
    if not (out / HEADER).exists() and not (out / "journal.jsonl").exists():
        for path in [*out.glob("*.csv"), *out.glob("*.parquet")]:
            raise InputError(
                f"{quote(out)} is not a meta-base and already holds tables, such as "
                f"{quote(path.name)}. Choose a new or empty folder for the results."
            )
    lock = FileLock(out / ".lock")
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another build is writing to {quote(out)}. Wait for it to end.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {quote(out)}: {error.strerror}.") from error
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
    base: MetaBase, found: dict[str, Record], credit: dict[str, Record], journal: Journal
) -> MetaBase:
    """Record the tables as they are now, and drop the results of those that have changed."""
    changed = []
    for name, result in found.items():
        for about in result.get("datasets", ()):
            about.update(credit[name])
            if base.tables.digest.get(name, about["digest"]) != about["digest"]:
                changed.append(name)
    if changed:
        base = journal.fold_into(base.without(changed))
    for name, result in found.items():
        journal.add({"dataset": name, "task": READ, "stamp": "", **result})
    return journal.fold_into(base)


def _missing(
    base: MetaBase, tables: list[Task], wanted: list[str], retry_failed: bool
) -> Iterator[Task]:
    runs = base.runs.set_index(["dataset", "task"]).to_dict("index")
    explained = set(zip(base.undefined.dataset, base.undefined.key, strict=True))
    values = base.profiles.reindex(index=base.tables.index, columns=list(META_FEATURES))
    for table in tables:
        about = base.tables.loc[table.dataset]
        effort = 3000 + about["rows"] * about["features"] ** 0.5  # fits the shipped costs roughly
        for name in wanted:
            recipe = RECIPES.get(name) or CLASSIFIERS[name].stamp
            task = replace(table, name=name, stamp=f"{about['digest']}-{recipe}", effort=effort)
            run = runs.get((table.dataset, name), {"stamp": None, "failure": None})
            failed = pd.notna(run["failure"])
            if run["stamp"] != task.stamp or (failed and retry_failed):
                yield replace(task, keys=tuple(META_FEATURES))
            elif name == PROFILE and not failed:
                absent = values.columns[values.loc[table.dataset].isna()]
                if new := tuple(key for key in absent if (table.dataset, key) not in explained):
                    yield replace(task, keys=new)


def _with_versions_in_use(versions: dict[str, list[str]]) -> dict[str, list[str]]:
    installed = packages_distributions()
    names = [name for library in _LIBRARIES for name in installed.get(library, ())]
    return versions | {name: sorted({*versions.get(name, ()), version(name)}) for name in names}
