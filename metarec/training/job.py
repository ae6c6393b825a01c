"""Long work that runs beside the caller, with its fits in a process that can really be stopped.

A job knows nothing of any front end. It ends by itself when its time is up.
"""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import LifoQueue
from typing import Any, Generic, TypeVar

from threadpoolctl import threadpool_limits

from metarec.blas import one_blas_thread
from metarec.errors import InputError
from metarec.worker import Worker, WorkerStoppedError

Result = TypeVar("Result")
Value = TypeVar("Value")
Item = TypeVar("Item")

_START_UP_SECONDS = 120


class FitFailedError(Exception):
    """One fit failed or was stopped. The message completes 'It was left out because ...'."""


class Job(Generic[Result]):
    """Runs ``work(job)`` in a thread, from the moment it is made.

    Its fits run in so many ``workers``. With none they run in that thread, which starts sooner, but
    cannot be stopped inside a fit.

    Attributes
    ----------
    stage, share : what is being done, and about how much of the present allowance's work is over.
    result : what ``work`` returned.
    so_far : what it last gave to `report`.
    error : why there is no result.
    """

    def __init__(
        self,
        work: Callable[["Job[Result]"], Result],
        workers: int = 1,
        new_worker: Callable[[], Worker] = Worker,
    ) -> None:
        self.stage, self.share = "Starting", 0.0
        self.result: Result | None = None
        self.so_far: Any = None
        self.error: BaseException | None = None
        self.cancelled = False
        self._seconds, self._started = 0.0, time.monotonic()
        self._new_worker = new_worker
        self._workers: list[Worker] = []
        self._idle: LifoQueue[Worker] = LifoQueue()
        self.add_workers(workers)
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    @property
    def done(self) -> bool:
        """Whether the work has ended, in any way."""
        return not self._thread.is_alive()

    @property
    def seconds_in_hand(self) -> float:
        """What is left of the allowance."""
        return self._started + self._seconds - time.monotonic()

    @property
    def seconds_left(self) -> float | None:
        """A guess from the pace so far, and never more than the allowance."""
        if self.share == 0:
            return None
        spent = time.monotonic() - self._started
        return max(min(spent * (1 - self.share) / self.share, self.seconds_in_hand), 0)

    def cancel(self) -> None:
        """Stop at once, even in the middle of a fit. What was reported so far is kept."""
        self.cancelled = True
        self._close()
        if threading.current_thread() is not self._thread:
            self._thread.join(2)

    def wait(self, watch: Callable[["Job[Result]"], None] | None = None) -> Result:
        """Return the result, or raise the error. ``watch`` is called a few times a second."""
        try:
            while not self.done:
                self._thread.join(0.25)
                if watch:
                    watch(self)
        except BaseException:
            self.cancel()
            raise
        if self.error:
            raise self.error
        assert self.result is not None
        return self.result

    @property
    def at_once(self) -> int:
        """How many fits can run side by side."""
        return max(len(self._workers), 1)

    def add_workers(self, more: int) -> None:
        """For the work: use more processors. Their processes start when they are needed."""
        for worker in [self._new_worker() for _ in range(more)]:
            self._workers.append(worker)
            self._idle.put(worker)

    def map(self, function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
        """For the work: apply a function that calls a worker to the items, several at once."""
        if self.at_once == 1:
            return [function(item) for item in items]
        with ThreadPoolExecutor(self.at_once) as threads:
            return list(threads.map(function, items))

    def allow(self, seconds: float) -> None:
        """For the work: start a stage that may take so long."""
        if not 0 < seconds < 1e6:
            raise InputError("The time budget must be above zero, and under a million seconds.")
        self._seconds, self._started, self.share = seconds, time.monotonic(), 0.0

    def report(self, stage: str, share: float, so_far: Any = None) -> None:
        """For the work: say where it is."""
        self.stage, self.share = stage, min(share, 1.0)
        self.so_far = self.so_far if so_far is None else so_far

    def call(
        self, function: Callable[..., Value], *arguments: Any, seconds: float | None = None
    ) -> Value:
        """For the work: run a function in the worker, within these seconds or the allowance."""
        allowed = self.seconds_in_hand if seconds is None else min(seconds, self.seconds_in_hand)
        if self.cancelled or allowed <= 0:
            raise FitFailedError("it was cancelled" if self.cancelled else "it ran out of time")
        try:
            if not self._workers:
                return function(*arguments)
            worker = self._idle.get()
            try:
                return worker.call(function, *arguments, seconds=allowed)
            finally:
                self._idle.put(worker)
        except WorkerStoppedError as stopped:
            raise FitFailedError(str(stopped)) from None
        except Exception as error:  # whatever one classifier raises, the others go on
            first_line = (str(error).strip() or repr(error)).splitlines()[0].rstrip(".")
            raise FitFailedError(f"it failed: {first_line}") from error

    def get_ready(self) -> None:
        """For the work: start the workers if need be. That is not charged to the allowance."""
        before, cold = time.monotonic(), [w for w in self._workers if not w.is_started]
        if cold and not self.cancelled:
            self.map(start_worker, cold)
            self._started += time.monotonic() - before

    def _run(self, work: Callable[["Job[Result]"], Result]) -> None:
        try:
            with ExitStack() as limits:
                if not self._workers:  # one thread, as in a worker
                    limits.enter_context(one_blas_thread())
                    limits.enter_context(threadpool_limits(1, "openmp"))
                self.result = work(self)
        except Exception as error:  # handed to whoever waits
            self.error = error
        finally:
            self._close()

    def _close(self) -> None:
        for worker in self._workers:
            worker.close()


def start_worker(worker: Worker) -> None:
    """Start its process, and load what a fit needs."""
    with suppress(WorkerStoppedError):  # the next call says why
        worker.call(_import_libraries, seconds=_START_UP_SECONDS)


def _import_libraries() -> None:
    import metarec.training.fitting  # noqa: F401
