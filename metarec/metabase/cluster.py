"""Run a build's tasks on a Dask cluster. Tables travel with their tasks, so no disk is shared."""

import multiprocessing
import threading
from collections.abc import Iterator, Sequence
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from metarec.errors import InputError
from metarec.metabase.journal import Record
from metarec.metabase.releases import releases
from metarec.metabase.runner import Task, run_in
from metarec.metabase.tasks import TableFile
from metarec.wording import quote
from metarec.worker import Worker

_CONNECT_SECONDS, _LOOK_EVERY_SECONDS = 10, 5
_FIRST_WORKER_SECONDS, _NEXT_WORKER_SECONDS = 120, 30
_own = threading.local()


class ClusterRunner:
    """Keeps a few tasks queued for each of the cluster's threads. Dask reruns a dead worker's."""

    def __init__(self, address: str, time_limit: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "A cluster needs Dask. Install it: pip install 'dask[distributed]'"
            ) from None
        self._address, self._time_limit = quote(address), time_limit
        self._releases = releases()
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self._address}. Start one with “dask scheduler”, "
                "and give the address that it prints."
            ) from error

    def run(self, tasks: Sequence[Task]) -> Iterator[tuple[Task, Record]]:
        """Start the tasks in order, and yield each with its result."""
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            waiting = iter(tasks)
            running, finished = dict[Any, Task](), SimpleQueue[Any]()
            while True:
                room = 3 * max(sum(self._client.nthreads().values()), 1) - len(running)
                for task in islice(waiting, max(room, 0)):
                    arguments = task, task.file(), self._time_limit, self._releases
                    future = self._client.submit(_run_remotely, *arguments, pure=False)
                    running[future] = task
                    future.add_done_callback(finished.put)
                if not running:
                    return
                future, result = self._next(finished)
                yield running.pop(future), result
        except InputError:
            raise
        except Exception as error:  # Dask has many ways to say so, and a task itself never raises
            raise InputError(
                f"The cluster at {self._address} has stopped, or has no worker with this release "
                "of metarec. Finished results are kept: mend it, and run the same build again."
            ) from error

    def _next(self, finished: SimpleQueue[Any]) -> tuple[Any, Record]:
        """Wait for a result for as long as there is a worker, or one may yet be restarted."""
        from distributed import KilledWorker

        future = None
        while True:
            try:
                future = future or finished.get(timeout=_LOOK_EVERY_SECONDS)
                # Even a finished result can die with its worker, and then has to be computed again.
                return future, future.result(timeout=_LOOK_EVERY_SECONDS)
            except KilledWorker:
                reason = "it brought down several workers, perhaps for lack of memory"
                return future, {"failure": reason}
            except (Empty, TimeoutError):
                self._client.wait_for_workers(1, timeout=_NEXT_WORKER_SECONDS)

    def close(self) -> None:
        """Leave the cluster, which drops the tasks that are left."""
        self._client.close()


def _run_remotely(
    task: Task, file: TableFile | Record, seconds: float, wanted: dict[str, str]
) -> Record:
    """Use a process of our own, as a local build does: one thread, and a real time limit."""
    # Each task asks, since a worker may join at any time.
    if others := [name for name in wanted if releases().get(name) != wanted[name]]:
        has = ", ".join(f"{name} {releases().get(name, 'missing')}" for name in others)
        pins = " ".join(f"{name}=={wanted[name]}" for name in others)
        raise InputError(
            f"A worker has other releases than this machine ({has}), so their results cannot be "
            f"mixed. On every worker, run: pip install {pins}"
        )
    if not hasattr(_own, "worker"):
        multiprocessing.current_process().daemon = False  # or it could have no children
        _own.worker = Worker()
    return run_in(_own.worker, task, file, seconds)
