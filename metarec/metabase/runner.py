"""Run a build's tasks on this machine's cores, and hand back results as they finish."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue

from metarec.errors import InputError
from metarec.metabase.journal import Record
from metarec.metabase.tasks import READ, TableFile, get_ready, run_task
from metarec.tables.formats.source import read_bytes
from metarec.worker import Worker, WorkerStoppedError

_READY_SECONDS = 900


@dataclass(frozen=True)
class Task:
    """One piece of work on one table.

    ``stamp`` identifies its inputs, ``effort`` is a guess, ``keys`` are the measures that a profile
    is to take, and ``registered`` holds the records that the worker needs.
    """

    dataset: str
    path: Path
    target: str | None
    fresh_rows: bool
    most_rows: int | None
    name: str
    stamp: str = ""
    effort: float = 1.0
    keys: tuple[str, ...] = ()
    registered: bytes = field(default=b"", repr=False)

    def file(self) -> TableFile | Record:
        """Return the table's content, or the failure to read it."""
        try:
            content = read_bytes(self.path)
        except InputError as error:
            return {"failure": str(error)}
        return TableFile(self.path.name, content, self.target, self.fresh_rows, self.most_rows)


def run_in(worker: Worker, task: Task, file: TableFile | Record, seconds: float) -> Record:
    """Run a task. Starting, compiling and reading count neither as its time nor to its limit."""
    if not isinstance(file, TableFile):
        return file
    try:
        failure = worker.call(get_ready, file, task.name, task.registered, seconds=_READY_SECONDS)
        return failure or worker.call(
            run_task,
            file,
            task.name,
            task.keys,
            seconds=_READY_SECONDS if task.name == READ else seconds,
        )
    except WorkerStoppedError as error:
        return {"failure": str(error)}


class LocalRunner:
    """Worker processes, each killed and replaced if its task runs past the time limit."""

    def __init__(self, jobs: int, time_limit: float) -> None:
        self._time_limit = time_limit
        self._workers = [Worker() for _ in range(jobs)]
        self._threads = ThreadPoolExecutor(jobs)
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, tasks: Sequence[Task]) -> Iterator[tuple[Task, Record]]:
        """Start the tasks in order, and yield each with its result."""
        futures = {self._threads.submit(self._run_one, task): task for task in tasks}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()

    def close(self) -> None:
        """Drop the waiting tasks, and end the running ones."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _run_one(self, task: Task) -> Record:
        worker = self._idle.get()
        try:
            return run_in(worker, task, task.file(), self._time_limit)
        finally:
            self._idle.put(worker)
