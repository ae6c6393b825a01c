"""The study on made-up meta-bases, where the truth is known. Forests are small, to be quick."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from metarec import InputError
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.classifiers.metrics import METRICS
from metarec.metabase.store import MetaBase
from metarec.study import subsets
from metarec.study.contest import designs
from metarec.study.contest.targets import shipped_row
from metarec.study.paper import evidence, regressors
from metarec.study.paper.evidence import Evidence
from metarec.study.paper.importance import top_measures
from metarec.study.paper.methods import BASELINES, LEARNERS
from metarec.study.paper.parts import paper_parts
from metarec.study.run import run_study

KEYS = ["nr_inst", "cor.mean", "attr_ent.mean", "nodes", "one_nn.mean", "sil", "ch"]


@pytest.fixture(scope="module", autouse=True)
def _small_models(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("METAREC_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(regressors, "TREES", 15)
        patch.setattr(designs, "ANNEALING_STEPS", 40)
        small_mlp = regressors.REGRESSORS["mlp"].estimator().set_params(max_iter=30)
        patch.setitem(regressors.REGRESSORS, "mlp", regressors.Regressor("MLP", lambda: small_mlp))
        patch.setattr(subsets, "FOLDS", 4)
        patch.setattr(evidence, "FOLDS", 4)
        yield


def made_up(folder, *, shuffled=False, tables=120):
    """one_nn sets how hard a table is. kNN wins where sil is high, and the SVM where it is low."""
    random, names = np.random.default_rng(0), [f"t{i:03}" for i in range(tables)]
    profiles = pd.DataFrame(random.random((tables, len(KEYS))), names, KEYS)
    accuracy = pd.DataFrame(random.normal(0.6, 0.005, (tables, 5)), names, CLASSIC_KEYS)
    accuracy = accuracy.add(0.3 * profiles["one_nn.mean"], axis=0)
    accuracy["knn"] += np.where(profiles.sil > 0.5, 0.08, -0.08)
    accuracy["svm"] -= np.where(profiles.sil > 0.5, 0.08, -0.08)
    if shuffled:
        accuracy[:] = random.permutation(accuracy)
    folder.mkdir(exist_ok=True)
    return (
        MetaBase.empty()
        .with_rows(
            datasets=[
                {"dataset": name, "family": f"f{i // 2}", "origin": "made up"}
                for i, name in enumerate(names)
            ],
            meta_features=profiles.reset_index(names="dataset").to_dict("records"),
            scores=[
                {"dataset": name, "classifier": key, "fold": 0, "cpu_seconds": 1.0}
                | dict.fromkeys(METRICS, value)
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


def gains(study, baseline="most_frequent_winner"):
    rows = study.gains.query("scheme == 'family' and origin == 'All tables'")
    return rows[rows.baseline == baseline].set_index("method")


def test_finds_a_planted_rule_and_its_measure(planted):
    _, _, study = planted

    assert gains(study).low["forest_all"] > 4
    assert shipped_row(study.contest).ratio < 0.3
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
    assert shipped_row(study.contest).ratio > 0.8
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

    assert shipped_row(study.contest).regret == pytest.approx(
        100 * (best - means.pop("default")), abs=1e-4
    )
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
    made = Evidence.of(planted[1])

    for train, test in made.splits("family"):
        assert not set(made.families.iloc[train]) & set(made.families.iloc[test])


def test_redoes_only_the_parts_whose_inputs_changed(planted):
    folder, base, _ = planted
    assert run_study(folder, jobs=1)[1] == []

    base.with_rows(costs=[{"dataset": "t000", "standard_seconds": 0.1}]).save(folder)
    assert run_study(folder, jobs=1)[1] == ["summaries"]

    changed = base.with_rows(meta_features=[{"dataset": "t000", "ch": 0.5}])
    before, after = (
        {part.name: part.stamp for part in paper_parts(Evidence.of(b))} for b in (base, changed)
    )
    stale = {name.split("/")[0] for name in before if before[name] != after[name]}
    assert stale == {method for method in LEARNERS if method.endswith("_all")}


def test_too_few_families_are_refused(tmp_path):
    made_up(tmp_path, tables=10)

    with pytest.raises(InputError, match="at least 20 families"):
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
