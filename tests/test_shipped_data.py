"""The stored results are whole, and are those that today's code would compute."""

from collections import Counter

import pytest

import metarec
from metarec.examples import examples
from metarec.metabase.probes import FAILURE, Probes
from metarec.metabase.staleness import awaited_results, due
from metarec.metabase.store import MetaBase
from metarec.metabase.tasks import READ, all_tasks
from metarec.paths import DATA

FOLDERS = [header.parent for header in sorted(DATA.rglob("metabase.json"))]


@pytest.fixture(scope="module")
def base():
    return MetaBase.shipped()


@pytest.fixture(scope="module")
def probes():
    return Probes()


def test_the_results_are_whole(base):
    assert len(base.tables) >= 643
    assert base.tables[["family", "origin", "source"]].notna().all(axis=None)
    assert base.profiles.isna().sum().sum() == len(base.undefined)
    for metric in metarec.METRICS:
        counts = base.mean_scores(metric).count().to_dict()
        assert counts == dict.fromkeys(metarec.CLASSIFIERS, len(base.tables)), metric
    assert set(base.scores.groupby(["dataset", "classifier"]).size()) == {10}
    assert base.runs.failure.isna().all()
    assert len(base.trials) == len(base.groups) == len(base.costs.dropna()) == len(base.tables)
    assert MetaBase.load(DATA / "fresh").tables.index.equals(base.tables.index)


def test_every_task_works_on_the_probes(probes):
    for task in all_tasks(fresh_rows=False):
        found = probes.fingerprint(task, fresh_rows=False, has_text=False)

        assert FAILURE not in found.names, found


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: str(folder.relative_to(DATA.parent)))
def test_the_results_that_are_due_are_just_those_declared(folder, probes):
    """`data/README.md` says what to do when this fails."""
    stored = MetaBase.load(folder)
    work = due(stored, [READ, *all_tasks(fresh_rows=stored.fresh_rows)], probes)

    found = {(one.dataset, one.task) for one in work}
    declared = awaited_results(folder, stored.tables.index)

    assert not Counter(task for _, task in found - declared), "stale, and not declared"
    assert not Counter(task for _, task in declared - found), "declared, but not stale"


def test_a_stored_table_gives_its_stored_results(base):
    """The tumours example is a stored table, in another order and with other names."""
    (example,) = (example for example in examples() if example.file == "tumours.csv")
    profile = metarec.profile(metarec.read_table(example.path), example.target)
    trials = base.trials.loc["wdbc"].drop("cpu_seconds")

    assert profile.meta_features.to_dict() == pytest.approx(
        base.profiles.loc["wdbc"].to_dict(), nan_ok=True, rel=1e-5
    )
    assert profile.trials.results()[trials.index].to_dict() == pytest.approx(
        trials.to_dict(), abs=0.005
    )


def test_the_data_is_small_and_holds_no_pickle():
    files = [path for path in DATA.rglob("[!.]*") if path.is_file()]

    assert sum(path.stat().st_size for path in files) < 20e6
    assert {path.suffix for path in files} <= {".csv", ".parquet", ".json", ".toml", ".md", ""}
