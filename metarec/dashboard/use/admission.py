"""Let only a few jobs run at once, so that no number of visitors can exhaust the machine."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from joblib import cpu_count

from metarec.dashboard.use import standby
from metarec.dashboard.work import Work
from metarec.errors import InputError
from metarec.training.job import Job

Result = TypeVar("Result")

_RUNNING = threading.Semaphore(min(cpu_count(), 4))
_ADMITTED = threading.Semaphore(16)
_LONGEST_WAIT_SECONDS = 1800
_BUSY = "metarec is busy with other people's tables. Try again in a few minutes."


def admitted(task: Callable[[Job[Result]], Result]) -> Job[Result]:
    """Start a job that waits for its turn, or refuse if too many are waiting."""
    if not _ADMITTED.acquire(blocking=False):
        raise InputError(_BUSY)

    def in_turn(job: Job[Result]) -> Result:
        try:
            _wait_for_turn(job)
            try:
                job.report("Starting", 0)
                return task(job)
            finally:
                _RUNNING.release()
        finally:
            _ADMITTED.release()

    return Job(in_turn, new_worker=standby.take)


def once(
    work: Work, name: str, about: object, task: Callable[[Job[Result]], Result]
) -> Job[Result]:
    """Return the job of that name, and start it unless it was started ``about`` the same thing."""
    if work.about.get(name) != about:
        work.start(name, lambda: admitted(task))
        work.about[name] = about
    return work.jobs[name]


@contextmanager
def spare_workers(job: Job[Result], wanted: int) -> Iterator[None]:
    """Give a running job up to so many more workers, from the turns that nobody is using."""
    spare = sum(_RUNNING.acquire(blocking=False) for _ in range(wanted))
    try:
        job.add_workers(spare)
        yield
    finally:
        for _ in range(spare):
            _RUNNING.release()


def _wait_for_turn(job: Job[Result]) -> None:
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while not _RUNNING.acquire(timeout=0.1):
        job.report("Waiting for a free processor", 0)
        if job.cancelled or time.monotonic() > deadline:
            raise InputError(_BUSY)
