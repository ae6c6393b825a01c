import os
import time

import pytest

from metarec.dashboard.use import standby
from metarec.dashboard.use.admission import admitted
from metarec.worker import WorkerStoppedError


@pytest.fixture(autouse=True)
def _one_light_worker(monkeypatch):
    monkeypatch.setattr(standby, "_MOST", 1)
    monkeypatch.setattr(standby, "start_worker", lambda worker: None)


def process_of_a_job():
    def task(job):
        job.allow(120)
        return job.call(os.getpid)

    return admitted(task).wait()


def test_a_worker_that_stood_by_serves_one_job_only():
    standby.get_ready()
    standby.get_ready()
    (worker,) = standby._waiting
    process = worker.call(os.getpid, seconds=120)

    assert process_of_a_job() == process
    assert standby.count() == 0
    assert process_of_a_job() != process


def test_one_that_nobody_takes_is_ended(monkeypatch):
    monkeypatch.setattr(standby, "_SECONDS", 0.5)
    standby.get_ready()
    ((worker, timer),) = standby._waiting.items()

    timer.join()

    assert standby.count() == 0
    with pytest.raises(WorkerStoppedError):
        worker.call(time.time, seconds=1)
