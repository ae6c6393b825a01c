import json
import subprocess
import sys
import time

import pytest
from filelock import FileLock

import metarec
from metarec import InputError
from metarec.classifiers.validation import cross_validate
from metarec.metabase import runner
from metarec.metabase.build import build
from metarec.metabase.store import MetaBase
from metarec.tables.preparing import prepare
from metarec.worker import Worker, WorkerStoppedError

QUICK = ["profile", "knn"]


def test_stores_what_a_user_would_get_without_a_manifest(folder, out, make_loans, calls):
    build(folder, out, only=QUICK)
    base, table = MetaBase.load(out), make_loans(60, 1)

    assert base.tables.family.to_dict() == {"007": "007", "NA": "NA"}
    expected = metarec.profile(table, "outcome").meta_features.to_dict()
    assert base.profiles.loc["007"].to_dict() == pytest.approx(expected, nan_ok=True)
    scores = cross_validate(metarec.CLASSIFIERS["knn"], prepare(table, "outcome"))
    assert list(base.scores.accuracy[:10]) == list(scores.accuracy)
    assert (base.costs[["standard_seconds", "clustering_seconds"]] > 0).all(axis=None)


def test_computes_only_what_is_new(folder, out, make_loans, calls):
    def computed(only=QUICK):
        calls.clear()
        build(folder, out, only=only)
        return sorted((name, task) for name, task, _ in calls)

    assert len(computed()) == 4
    assert computed() == []
    assert computed([*QUICK, "svm"]) == [("007.csv", "svm"), ("NA.xlsx", "svm")]

    make_loans(50, 3).to_csv(folder / "new.csv", index=False)
    assert computed() == [("new.csv", "knn"), ("new.csv", "profile")]

    make_loans(70, 4).to_csv(folder / "007.csv", index=False)
    assert computed() == [("007.csv", "knn"), ("007.csv", "profile")]
    assert MetaBase.load(out).mean_scores("accuracy").svm.dropna().index.tolist() == ["NA"]


def test_large_tables_are_sampled_with_their_classes_in_proportion(folder, out, make_loans, calls):
    table = make_loans(1000).assign(outcome=["rare"] * 12 + ["some"] * 238 + ["most"] * 750)
    table.to_csv(folder / "large.csv", index=False)

    tables = build(folder, out, only=["knn"], most_rows=200).base.tables

    assert tables["rows"].to_dict() == {"007": 60, "NA": 80, "large": 200}
    assert tables.commonest_share["large"] == (200 - 10 - 47) / 200  # a rare row for every fold
    assert build(folder, out, only=["knn"]).computed == 0


def test_a_manifest_gives_family_and_credit(folder, out, calls):
    (folder / "manifest.csv").write_text("name,family,origin\n007,loans,A bank\nNA,loans,\n")

    tables = build(folder, out, only=["knn"]).base.tables

    assert tables[["family", "origin"]].to_numpy().tolist() == [
        ["loans", "A bank"],
        ["loans", "own"],
    ]


def test_failures_are_stored_with_their_reasons_and_not_repeated(folder, out, monkeypatch):
    (folder / "broken.csv").write_text("a,b\n1,x\n")

    def call(_, function, file, task, *keys, seconds):
        if task == "svm":
            raise WorkerStoppedError("it ran past the time limit")
        return function(file, task, *keys)

    monkeypatch.setattr(runner.Worker, "call", call)
    failures = (
        build(folder, out, only=["knn", "svm"]).failures.set_index(["dataset", "task"]).failure
    )

    assert "too few rows" in failures["broken", "read"]
    assert "time limit" in failures["007", "svm"]
    assert set(MetaBase.load(out).scores.classifier) == {"knn"}
    assert build(folder, out, only=["svm"]).computed == 0
    assert build(folder, out, only=["svm"], retry_failed=True).computed == 2


def test_a_worker_is_killed_at_its_time_limit_and_replaced():
    worker = Worker()
    with pytest.raises(WorkerStoppedError, match="time limit"):
        worker.call(time.sleep, 600, seconds=0.5)
    assert worker.call(abs, -1, seconds=120) == 1
    worker.close()


def test_resumes_after_a_kill_with_nothing_lost_or_done_twice(folder, out, calls):
    journal, tasks = out / "journal.jsonl", ["knn", "mlp", "random_forest"]
    command = [
        sys.executable,
        "-m",
        "metarec",
        "build",
        folder,
        "--out",
        out,
        "--jobs",
        "1",
        "--only",
        *tasks,
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (out / "runs.parquet").exists():
            time.sleep(0.05)
        finished = 0
        while process.poll() is None and finished < 2:
            time.sleep(0.05)
            finished = journal.read_text().count('"scores"') if journal.exists() else 0
        process.kill()
    finished = journal.read_text().count('"scores"')
    with journal.open("a") as file:
        file.write('{"dataset": "NA", "task": "cut sho')

    resumed = build(folder, out, only=tasks[:2])

    assert (finished, resumed.computed) == (2, 2)
    assert len(resumed.base.scores) == 40


def test_refuses_to_harm_a_folder(folder, out, calls):
    with pytest.raises(InputError, match="already holds tables"):
        build(folder, folder)
    out.mkdir()
    with FileLock(out / ".lock"), pytest.raises(InputError, match="Another build"):
        build(folder, out)


def test_a_damaged_or_newer_meta_base_is_refused(folder, out, calls):
    build(folder, out, only=["knn"])
    (out / "scores.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match=r"damaged: scores\.parquet"):
        MetaBase.load(out)
    (out / "metabase.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="format version “99”"):
        MetaBase.load(out)
