"""A build notices a change in behaviour, and nothing else."""

import shutil
from dataclasses import replace

import pytest
from pandas.testing import assert_frame_equal
from sklearn.model_selection import KFold

import metarec
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.features.registry import META_FEATURES
from metarec.metabase import probes, tasks
from metarec.metabase.build import build
from metarec.metabase.store import MetaBase


@pytest.fixture
def released(root, tmp_path):
    """A meta-base that release 0.1.0 built, beside its tables."""
    for name in ("metabase", "tables"):
        shutil.copytree(root / "tests/fixtures/released" / name, tmp_path / "released" / name)
    return tmp_path / "released"


def use(monkeypatch, **changes):
    """Let the build see another record of ``knn``."""
    changed = {**CLASSIFIERS, "knn": replace(CLASSIFIERS["knn"], **changes)}
    for module in (probes, tasks):
        monkeypatch.setattr(module, "CLASSIFIERS", changed)


@pytest.mark.parametrize(
    ("changes", "computed"),
    [
        ({"estimator": "sklearn.neighbors._classification:KNeighborsClassifier", "name": "x"}, 0),
        ({"params": {**CLASSIFIERS["knn"].params, "leaf_size": 5}}, 2),
    ],
    ids=["moved and renamed", "other params"],
)
def test_a_changed_record(folder, out, monkeypatch, calls, changes, computed):
    build(folder, out, only=["knn"])
    use(monkeypatch, **changes)

    assert build(folder, out, only=["knn"]).computed == computed


def test_a_librarys_new_behaviour_voids_only_its_classifier(folder, out, monkeypatch, calls):
    build(folder, out, only=["knn", "logistic"])
    calls.clear()
    monkeypatch.setattr("sklearn.neighbors._classification._get_weights", lambda *_: None)

    again = build(folder, out, only=["knn", "logistic"])

    assert [task for _, task, _ in calls] == ["knn", "knn"]
    assert len(again.base.scores) == 40
    assert len(again.base.fingerprints) == 3  # with that of reading, and without the old one


def test_other_folds_void_the_scores(folder, out, monkeypatch, calls):
    build(folder, out, only=["knn"])
    monkeypatch.setattr(tasks, "stratified_folds", lambda y: list(KFold(5).split(y)))

    assert len(build(folder, out, only=["knn"]).base.scores) == 2 * 5


def test_a_new_or_changed_measure_computes_only_itself(folder, out, monkeypatch, calls):
    with monkeypatch.context() as earlier:
        earlier.delitem(META_FEATURES, "bic")  # the last, so that putting it back keeps the order
        earlier.setitem(META_FEATURES, "nr_bin", replace(META_FEATURES["nr_bin"], compute=id))
        build(folder, out, only=["profile"])
    calls.clear()

    profiles = build(folder, out, only=["profile"]).base.profiles

    assert [set(keys) for *_, keys in calls] == [{"bic", "nr_bin"}] * 2
    assert list(profiles.nr_bin) == [0, 0]
    assert profiles.bic.notna().all()


def test_a_classifier_that_cannot_run_here_keeps_its_results(folder, out, monkeypatch, calls):
    before = build(folder, out, only=["knn"]).base
    use(monkeypatch, estimator="not_installed:Classifier")

    after = build(folder, out, only=["knn"])

    assert_frame_equal(after.base.scores, before.scores)
    assert list(after.stale.dataset) == ["007", "NA"]


def test_extending_a_released_meta_base_loses_nothing(released, folder, loans, calls):
    before = MetaBase.load(released / "metabase")
    old = before.tables.index

    built = build(folder, released / "metabase", only=["profile", "knn", "logistic"])

    after = MetaBase.load(released / "metabase").without(["007", "NA"])
    for part in ("tables", "profiles", "trials", "scores", "costs", "groups", "sketches", "runs"):
        was = getattr(before, part).reset_index(drop=part not in ("tables", "profiles", "trials"))
        now = getattr(after, part).reset_index(drop=part not in ("tables", "profiles", "trials"))
        assert_frame_equal(now[was.columns], was, check_dtype=False)
    assert set(built.stale.dataset) == set(old)
    assert len(metarec.recommend(loans, "outcome", metabase=released / "metabase").ranking) > 1


def test_released_results_are_renewed_from_their_tables(released, calls):
    before = MetaBase.load(released / "metabase")

    built = build(released / "tables", released / "metabase", only=["knn"])

    assert (built.computed, len(built.stale)) == (4, 0)
    assert len(built.base.scores) == len(before.scores)
    assert_frame_equal(built.base.profiles, before.profiles)


def test_advice_from_a_meta_base_with_other_measures_and_classifiers(tmp_path, loans):
    shipped = MetaBase.shipped()
    base = shipped.without(shipped.tables.index[30:])
    scores = base.scores.replace({"classifier": {"svm": "theirs"}}).drop(columns="f1_macro")
    profiles = base.profiles.rename(columns={"sil": "their_measure"})
    replace(base, scores=scores.assign(their_metric=0.5), profiles=profiles).save(tmp_path)

    ranking = metarec.recommend(loans, "outcome", metabase=tmp_path).ranking

    assert "knn" in ranking.to_csv()
    assert "theirs" not in ranking.to_csv()
