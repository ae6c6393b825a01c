"""Worker processes that load their libraries while a visitor reads the advice.

One that stands by has seen no table. It serves a single job, and ends if none comes soon.
"""

import threading

from joblib import cpu_count

from metarec.training.job import start_worker
from metarec.worker import Worker

_MOST = min(cpu_count(), 2)
_SECONDS = 300
_waiting: dict[Worker, threading.Timer] = {}
_lock = threading.Lock()


def get_ready() -> None:
    """Start workers until a few stand by. It returns at once."""
    with _lock:
        while len(_waiting) < _MOST:
            worker = Worker()
            threading.Thread(target=start_worker, args=[worker], daemon=True).start()
            _waiting[worker] = timer = threading.Timer(_SECONDS, _dismiss, [worker])
            timer.daemon = True
            timer.start()


def count() -> int:
    """How many stand by."""
    return len(_waiting)


def take() -> Worker:
    """Return one that stands by, or else a new one."""
    with _lock:
        worker = next(iter(_waiting), None)
        if worker is None:
            return Worker()
        _waiting.pop(worker).cancel()
        return worker


def _dismiss(worker: Worker) -> None:
    with _lock:
        is_unused = _waiting.pop(worker, None) is not None
    if is_unused:
        worker.close()
