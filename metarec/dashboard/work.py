"""A visitor's background jobs, and what they have finished."""

import weakref
from collections.abc import Callable
from typing import Any

from metarec.training.job import Job


class Work:
    """Jobs by name. A job's result stays until a later job of that name has finished.

    Jobs outlive a change of page and a reload, but not their owner. ``about`` says what a job
    was started for, so that it need not be started twice.
    """

    def __init__(self) -> None:
        self.jobs: dict[str, Job[Any]] = {}
        self.about: dict[str, object] = {}
        self._finished: dict[str, Any] = {}
        weakref.finalize(self, _cancel, self.jobs)

    def start(self, name: str, begin: Callable[[], Job[Any]]) -> None:
        """Start a job in place of any of that name. If ``begin`` raises, nothing has changed."""
        job = begin()
        self.result(name)
        if earlier := self.running(name):
            earlier.cancel()
        self.jobs[name] = job

    def running(self, name: str) -> Job[Any] | None:
        """The job of that name, if it is still at work."""
        job = self.jobs.get(name)
        return job if job and not job.done else None

    def result(self, name: str) -> Any:
        """What the last job to finish returned, or None. A cancelled or failed one is ignored."""
        job = self.jobs.get(name)
        if job and job.done and not job.cancelled and job.error is None:
            self._finished[name] = job.result
        return self._finished.get(name)

    def cancel(self) -> None:
        """Stop every job that is still at work."""
        _cancel(self.jobs)


def _cancel(jobs: dict[str, Job[Any]]) -> None:
    for job in list(jobs.values()):
        if not job.done:
            job.cancel()
