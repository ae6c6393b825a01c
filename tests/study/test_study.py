"""The study on made-up meta-bases, where the truth is known. Forests are small, to be quick."""

import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.tree import DecisionTreeRegressor

from metarec import InputError
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.features.trial_methods import TRIALS
from metarec.metabase.store import MetaBase
from metarec.study import atlas, subsets
from metarec.study.benchmark import parts, recommenders
from metarec.study.benchmark.targets import by_method
from metarec.study.paper import dataset, regressors
from metarec.study.paper.importance import top_measures
from metarec.study.paper.methods import BASELINES, LEARNERS
from metarec.study.paper.parts import paper_parts
from metarec.study.results import open_study
from metarec.study.run import run_study, stale_results
from metarec.study.sources import Sources

KEYS = ["nr_inst", "cor.mean", "attr_ent.mean", "nodes", "one_nn.mean", "sil", "ch"]


@pytest.fixture(scope="module", autouse=True)
def _small_models(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("METAREC_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(regressors, "TREES", 15)
        patch.setattr(recommenders, "ANNEALING_STEPS", 40)
        small_mlp = regressors.REGRESSORS["mlp"].estimator().set_params(max_iter=30)
        patch.setitem(regressors.REGRESSORS, "mlp", regressors.Regressor("MLP", lambda: small_mlp))
        small_tree = partial(DecisionTreeRegressor, min_samples_leaf=20, random_state=0)
        patch.setitem(regressors.REGRESSORS, "cart", regressors.Regressor("Tree", small_tree))
        patch.setattr(parts, "ANNEALED", {"annealed_2": recommenders.ANNEALED["annealed_2"]})
        patch.setattr(subsets, "FOLDS", 4)
        patch.setattr(dataset, "FOLDS", 4)
        yield


def made_up(folder, *, shuffled=False, tables=120):
    """one_nn sets how hard a table is. kNN wins where sil is high, and the SVM where it is low.

    The log loss falls as the accuracy rises. A shuffled one has no trials and no log loss.
    """
    random, names = np.random.default_rng(0), [f"t{i:03}" for i in range(tables)]
    profiles = pd.DataFrame(random.random((tables, len(KEYS))), names, KEYS)
    profiles = profiles.assign(nr_class=2, **{"freq_class.sd": 0})
    level = 0.6 + 0.3 * profiles["one_nn.mean"]
    accuracy = pd.DataFrame(random.normal(0, 0.005, (tables, 5)), names, CLASSIC_KEYS)
    accuracy = accuracy.add(level, axis=0)
    accuracy["knn"] += np.where(profiles.sil > 0.5, 0.08, -0.08)
    accuracy["svm"] -= np.where(profiles.sil > 0.5, 0.08, -0.08)
    if shuffled:
        accuracy[:] = random.permutation(accuracy)
    trials = {f"{key}.{metric}": level for key in TRIALS for metric in ("accuracy", "roc_auc")}
    trials = pd.DataFrame(trials | {"network.accuracy": level + 0.01})
    folder.mkdir(exist_ok=True)
    return (
        MetaBase.empty()
        .with_rows(
            tables=[
                {"dataset": name, "family": f"f{i // 2}", "origin": "made up"}
                for i, name in enumerate(names)
            ],
            profiles=profiles.reset_index(names="dataset").to_dict("records"),
            trials=[] if shuffled else trials.reset_index(names="dataset").to_dict("records"),
            scores=[
                {"dataset": name, "classifier": key, "fold": 0, "cpu_seconds": 1.0}
                | {"accuracy": value, "roc_auc": value, "f1_macro": value}
                | ({} if shuffled else {"log_loss": 1.1 - value, "f1_macro": None})
                | {"decision_rules": not shuffled}
                for (name, key), value in accuracy.stack().items()
            ],
            groups=[{"dataset": name, "groups": 2, "agreement": random.random()} for name in names],
            costs=[
                {"dataset": name, "standard_seconds": 9.0, "clustering_seconds": 9.0}
                for name in names
            ],
        )
        .save(folder)
    )


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    base = made_up(folder := tmp_path_factory.mktemp("planted"))
    return folder, base, run_study(folder, jobs=1)[0]


def ours(study, metric="accuracy"):
    return by_method(study.benchmark, metric).loc["default"]


def gains(study, baseline="most_frequent_winner"):
    rows = study.gains.query("scheme == 'family' and origin == 'All tables'")
    return rows[rows.baseline == baseline].set_index("method")


def test_finds_a_planted_rule_and_its_measure(planted):
    _, _, study = planted

    assert gains(study).low["forest_all"] > 4
    assert ours(study).ratio < 0.3
    assert gains(study).low["forest_standard"] < 0  # it cannot see sil
    assert top_measures(study.importance, "choice", 1).key.item() == "sil"
    assert top_measures(study.importance, "c45", 1).key.item() == "one_nn.mean"
    effect = study.effects.query(
        "key == 'sil' and outcome == 'choice' and classifier == 'knn'"
    ).predicted
    assert effect.iloc[0] < -0.04 < 0.04 < effect.iloc[-1]
    verdicts = study.claims.set_index("number").verdict
    assert (verdicts[3], verdicts[6]) == ("Holds", "Does not hold")


def test_finds_no_gain_in_shuffled_scores(tmp_path):
    made_up(tmp_path, shuffled=True)

    study, _ = run_study(tmp_path, jobs=1)

    assert (gains(study).gain < 2.5 * gains(study).error).loc[list(LEARNERS)].all()
    assert ours(study).ratio > 0.8
    assert set(study.benchmark.metric) == {"accuracy", "roc_auc"}  # its F1 has no decision rule
    assert study.nmse.query("origin == 'All tables'").groupby("method").nmse.mean().min() > 0.95
    assert study.claims.set_index("number").verdict[3] == "Does not hold"


def test_picks_are_whole_rankings_from_which_the_gains_follow(planted):
    _, base, study = planted
    accuracy = base.mean_scores("accuracy").stack()
    firsts = study.picks.query("rank == 1 and metric == 'accuracy'").set_index(
        ["dataset", "classifier"]
    )
    means = accuracy[firsts.index].groupby(firsts.method.to_numpy()).mean()
    best = base.mean_scores("accuracy").max(axis=1).mean()

    assert ours(study).regret == pytest.approx(100 * (best - means.pop("default")), abs=1e-4)
    assert set(study.picks.method) == {*LEARNERS, *BASELINES, "default"}
    assert set(study.picks.groupby(["dataset", "method", "metric"])["rank"].agg(tuple)) == {
        (1, 2, 3, 4, 5)
    }
    assert list(gains(study, "random").gain[means.index]) == pytest.approx(
        list(100 * (means - means["random"])), abs=1e-4
    )


def test_the_baselines_have_the_nmse_that_theory_gives(planted):
    nmse = planted[2].nmse.groupby("method").nmse.mean()

    assert nmse["most_frequent_winner"] == pytest.approx(1, abs=0.06)
    assert nmse["random"] == pytest.approx(2, abs=0.25)


def test_no_family_is_on_both_sides_of_a_split(planted):
    made = dataset.paper_dataset(planted[1])

    for train, test in dataset.splits(made, "family"):
        assert not set(made.families.iloc[train]) & set(made.families.iloc[test])


def test_the_advice_is_explained_by_the_planted_measure(planted):
    _, _, study = planted
    rows = study.advice_importance.query("metric == 'accuracy'")
    added = study.group_gains.set_index("group")

    assert top_measures(rows, "choice", 1).key.item() == "sil"
    assert top_measures(rows, "knn", 1).key.item() == "sil"
    assert (added.alone.idxmax(), added.beside.idxmax()) == ("clustering", "clustering")


def test_a_loss_is_judged_as_better_when_lower(planted):
    by_loss, by_accuracy = (ours(planted[2], metric) for metric in ("log_loss", "accuracy"))

    assert by_loss.forest_regret == pytest.approx(by_accuracy.forest_regret)
    assert by_loss.ratio < 0.3
    assert 0.65 < by_loss.coverage < 0.95


def test_the_winner_of_the_trials_is_their_cousin(planted):
    _, base, study = planted
    accuracy = base.mean_scores("accuracy")

    assert by_method(study.benchmark).regret["trial_winner"] == pytest.approx(
        100 * (accuracy.max(axis=1) - accuracy.mlp).mean(), abs=1e-4
    )


def test_redoes_only_the_parts_whose_inputs_changed(planted, tmp_path):
    folder, base, _ = planted
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)

    base.with_rows(costs=[{"dataset": "t000", "standard_seconds": 0.1}]).save(tmp_path)
    assert run_study(tmp_path, jobs=1)[1] == ["summaries"]

    changed = base.with_rows(profiles=[{"dataset": "t000", "ch": 0.5}])
    before, after = (
        {part.name: part.inputs[:2] for part in paper_parts(dataset.paper_dataset(b))}
        for b in (base, changed)
    )
    stale = {name.split("/")[0] for name in before if before[name] != after[name]}
    assert stale == {method for method in LEARNERS if method.endswith("_all")}


def test_changed_behaviour_is_noticed_unless_it_is_declared(planted, tmp_path, monkeypatch):
    shutil.copytree(planted[0], tmp_path, dirs_exist_ok=True)
    (tmp_path / "awaiting_rebuild.json").write_text('{"study": ["knn_all/plain"]}')
    other = regressors.Regressor("Renamed", lambda: regressors.GaussianNeighbours(k=4))
    monkeypatch.setitem(regressors.REGRESSORS, "knn", other)
    monkeypatch.setattr(atlas, "_REGIONS", 2)

    assert set(stale_results(Sources(tmp_path))) == {
        *("knn_all/family", "knn_standard/family", "knn_standard/plain", "paper_knn/accuracy"),
        "atlas",
    }


def test_a_study_of_other_scores_is_not_shown(planted, tmp_path):
    folder, base, _ = planted
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    assert len(open_study(Sources(tmp_path)).atlas) == 120

    base.without(["t000"]).save(tmp_path)

    assert open_study(Sources(tmp_path)) is None


def test_too_few_families_are_refused(tmp_path):
    made_up(tmp_path, tables=10)

    with pytest.raises(InputError, match=r"has 5 families\. Build it from more tables"):
        run_study(tmp_path)


def test_a_partial_build_is_told_what_it_lacks(planted, tmp_path):
    base = planted[1]
    replace(base, scores=base.scores[base.scores.classifier != "mlp"]).save(tmp_path)

    with pytest.raises(InputError, match=r"has 60 families\. It lacks mlp on 120 tables.*--only"):
        run_study(tmp_path)


def test_an_agreement_that_is_noise_explains_nothing(planted):
    rows = planted[2].agreement.set_index(["question", "subset"])
    indices, own = rows.loc["indices_pick"], rows.loc["as_input", "All tables"]

    assert list(indices.tables) == [120, 40, 40, 40]
    assert (indices.gain > 3).all()
    assert indices.gain.iloc[0] == pytest.approx(indices.gain.iloc[1:].mean(), abs=1e-4)
    assert abs(own.gain) < 0.5


def test_the_map_keeps_similar_tables_together(planted):
    _, base, study = planted
    places = study.atlas.set_index("dataset")
    families = base.tables.family

    to_nearest = np.linalg.norm(
        places[["x", "y"]] - places.loc[places.nearest, ["x", "y"]].to_numpy(), axis=1
    )

    assert to_nearest.mean() < 0.4 * pdist(places[["x", "y"]]).mean()
    assert (families[places.index].to_numpy() != families[places.nearest].to_numpy()).all()
