"""Run a build's tasks on a Dask cluster. Tables travel with their tasks, so no disk is shared."""

import multiprocessing
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from metarec.errors import InputError
from metarec.metabase.journal import Record
from metarec.metabase.runner import Task, run_in
from metarec.metabase.tasks import TableFile
from metarec.wording import quote
from metarec.worker import Worker

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 10, 120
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
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self._address}. Start one with “dask scheduler”, "
                "and give the address that it prints."
            ) from error

    def run(self, tasks: Sequence[Task]) -> Iterator[tuple[Task, Record]]:
        """Start the tasks in order, and yield each with its result."""
        from distributed import KilledWorker, as_completed

        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            waiting = iter(tasks)
            running = dict[Any, Task]()
            finishing = as_completed(loop=self._client.loop)
            while True:
                room = 3 * max(sum(self._client.nthreads().values()), 1) - len(running)
                for task in islice(waiting, max(room, 0)):
                    future = self._client.submit(
                        _run_remotely, task, task.file(), self._time_limit, pure=False
                    )
                    running[future] = task
                    finishing.add(future)
                if not running:
                    return
                future = next(finishing)
                try:
                    result = future.result()
                except KilledWorker:
                    result = {
                        "failure": "it brought down several workers, perhaps for lack of memory"
                    }
                yield running.pop(future), result
        except (OSError, CancelledError, RuntimeError, ImportError) as error:
            raise InputError(
                f"The cluster at {self._address} has stopped, or has no worker with this release "
                "of metarec. Finished results are kept: mend it, and run the same build again."
            ) from error

    def close(self) -> None:
        """Leave the cluster, which drops the tasks that are left."""
        self._client.close()


def _run_remotely(task: Task, file: TableFile | Record, seconds: float) -> Record:
    """Use a process of our own, as a local build does: one thread, and a real time limit."""
    if not hasattr(_own, "worker"):
        multiprocessing.current_process().daemon = False  # or it could have no children
        _own.worker = Worker()
    return run_in(_own.worker, task, file, seconds)
