import pytest

from metarec.metabase import runner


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
