from functools import cache

import pytest

from metarec.metabase import probes, runner


@pytest.fixture(scope="module", autouse=True)
def _probe_reading_once():
    """Every build probes how files are read, which is the same throughout these tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(probes, "_reading", cache(probes._reading))
        yield


@pytest.fixture
def calls(monkeypatch, in_process):
    """List the tasks that measure or score."""
    calls, run_task = [], runner.run_task

    def spy(file, task, keys):
        calls.extend([(file.name, task, keys)] * (task != "read"))
        return run_task(file, task, keys)

    monkeypatch.setattr(runner, "run_task", spy)
    return calls


@pytest.fixture
def folder(tmp_path, make_loans):
    (folder := tmp_path / "tables").mkdir()
    make_loans(60, 1).to_csv(folder / "007.csv", index=False)
    make_loans(80, 2).to_excel(folder / "NA.xlsx", index=False)
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "base"
