"""The stored results are whole, and are those that today's code would compute."""

import json

import pytest

import metarec
from metarec import CLASSIFIERS, META_FEATURES
from metarec.examples import examples
from metarec.metabase.store import MetaBase
from metarec.metabase.tasks import RECIPES
from metarec.study.contest.parts import contest_parts
from metarec.study.paper.evidence import Evidence
from metarec.study.paper.parts import paper_parts


@pytest.fixture(scope="module")
def base():
    return MetaBase.shipped()


def test_the_results_are_whole(base):
    assert len(base.tables) == 595
    assert base.tables[["family", "origin", "source"]].notna().all(axis=None)
    assert set(base.profiles) == set(META_FEATURES)
    assert base.profiles.isna().sum().sum() == len(base.undefined)
    assert base.mean_scores("accuracy")[list(CLASSIFIERS)].count().min() == 595
    assert set(base.scores.groupby(["dataset", "classifier"]).size()) == {10}
    assert base.runs.failure.isna().all()
    assert len(base.trials) == len(base.groups) == len(base.costs.dropna()) == 595


def test_the_fresh_rows_cover_the_same_tables_and_candidates(base, root):
    fresh = MetaBase.load(root / "data/fresh")

    assert fresh.mean_scores("accuracy")[list(CLASSIFIERS)].dropna().index.equals(base.tables.index)
    assert len(fresh.profiles) == len(fresh.trials) == 595


def test_no_setting_has_changed_since(base):
    recipes = {key: candidate.stamp for key, candidate in CLASSIFIERS.items()}
    recipes |= {task: str(version) for task, version in RECIPES.items()}
    runs = base.runs[base.runs.task != "read"]

    assert set(zip(runs.task, runs.stamp.str.split("-").str[1], strict=True)) == set(
        recipes.items()
    )


def test_no_definition_has_changed_since(base):
    """The tumours example is a stored table, in another order and with other names."""
    (example,) = (example for example in examples() if example.file == "tumours.csv")
    profile = metarec.profile(metarec.read_table(example.path), example.target)

    assert profile.meta_features.to_dict() == pytest.approx(
        base.profiles.loc["wdbc"].to_dict(), nan_ok=True, rel=1e-5
    )
    assert profile.trials.results().to_dict() == pytest.approx(
        base.trials.loc["wdbc"].drop("cpu_seconds").to_dict(), abs=0.005
    )


def test_the_study_is_up_to_date(base, root):
    stored = json.loads((root / "data/study/stamps.json").read_text())
    parts = [
        *paper_parts(Evidence.of(base)),
        *contest_parts(base, MetaBase.load(root / "data/fresh")),
    ]

    assert {part.name: part.stamp for part in parts}.items() <= stored.items()


def test_the_data_is_small_and_holds_no_pickle(root):
    files = [path for path in (root / "data").rglob("[!.]*") if path.is_file()]

    assert sum(path.stat().st_size for path in files) < 15e6
    assert {path.suffix for path in files} <= {".csv", ".parquet", ".json", ".toml", ".md", ""}
