"""A process that runs one call at a time, and can really be stopped.

A thread cannot be interrupted inside a fit. Functions sent here must be importable from `metarec`.
"""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Any, TypeVar

from joblib.externals.loky import ProcessPoolExecutor, process_executor
from joblib.externals.loky.process_executor import ShutdownExecutorError

from metarec.wording import duration

Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class WorkerStoppedError(Exception):
    """A call ran out of time, or its process died. The message says which."""


class Worker:
    """A single-threaded process, started on first use and replaced if it has to be killed."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()
        self._closed = False

    @property
    def is_started(self) -> bool:
        """Whether there is a process."""
        return self._executor is not None

    def call(self, function: Callable[..., Result], *arguments: Any, seconds: float) -> Result:
        """Return ``function(*arguments)``, or raise `WorkerStoppedError` after so many seconds."""
        with self._lock:
            if self._closed:
                raise WorkerStoppedError("it was cancelled")
            if self._executor is None:
                self._executor = ProcessPoolExecutor(
                    1, initializer=_set_up, initargs=(os.getpid(),), env=_ONE_THREAD
                )
            future = self._executor.submit(function, *arguments)
        try:
            result: Result = future.result(timeout=seconds)
        except TimeoutError:
            self._kill()
            raise WorkerStoppedError(f"it ran past its time limit of {duration(seconds)}") from None
        except (BrokenExecutor, ShutdownExecutorError, CancelledError):
            self._kill()
            if self._closed:
                raise WorkerStoppedError("it was cancelled") from None
            raise WorkerStoppedError("its process died, perhaps for lack of memory") from None
        return result

    def close(self) -> None:
        """End the process at once, even in the middle of a call."""
        self._closed = True
        self._kill()

    def _kill(self) -> None:
        with self._lock:
            executor, self._executor = self._executor, None
        if executor is not None:
            executor.shutdown(wait=True, kill_workers=True)


def _set_up(parent: int) -> None:
    """End with the parent, and not before: loky takes the memory of a large fit for a leak."""
    process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
