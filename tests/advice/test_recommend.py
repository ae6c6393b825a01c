from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.special import ndtr, ndtri
from sklearn import datasets
from sklearn.model_selection import cross_val_score

import metarec
from metarec import CLASSIFIERS, InputError
from metarec.advice.deltas import completed
from metarec.advice.from_auc import from_auc
from metarec.advice.kernel import FamilyRidge, _kernel
from metarec.advice.recommendation import advise
from metarec.advice.shortlist import shortlist
from metarec.classifiers.metrics import METRICS
from metarec.classifiers.self_tuning import SELF_TUNING
from metarec.examples import examples
from metarec.metabase.store import MetaBase


def kinds(advice):
    return {finding.kind for finding in advice.findings}


@pytest.mark.parametrize("metric", METRICS)
def test_a_whole_ranking_best_first(loans, metric):
    advice = metarec.recommend(loans, "outcome", metric=metric)
    ranking = advice.ranking

    assert set(ranking.classifier) == set(MetaBase.shipped().scores.classifier)
    assert (METRICS[metric].sign * ranking.expected).is_monotonic_decreasing
    assert ranking.chance.is_monotonic_decreasing
    assert ranking.chance.sum() >= 1
    assert (ranking[["low", "expected", "high"]].diff(axis=1).iloc[:, 1:] >= 0).all(axis=None)
    assert ranking[["low", "high", "chance"]].stack().between(0, 1).all()
    assert 2 <= len(advice.reasons) <= 3
    assert len(advice.similar) == 5
    assert advice.left_out == ()


def test_the_advice_follows_the_shape_of_the_problem():
    X = np.random.default_rng(0).normal(size=(900, 12))
    shapes = {
        "straight": X.sum(axis=1) > 0,
        "boxes": (X[:, 0] > 0.5) ^ (X[:, 1] > -0.5) ^ (X[:, 2] > 0.7),
    }

    first = {
        name: metarec.recommend(pd.DataFrame(X).assign(y=y), "y").ranking.classifier[0]
        for name, y in shapes.items()
    }

    assert CLASSIFIERS[first["straight"]].family in ("linear", "support_vectors", "network")
    assert CLASSIFIERS[first["boxes"]].family in ("boosting", "forest", "tree")


def test_order_names_and_units_change_nothing(loans):
    other = loans.sample(frac=1, random_state=1).iloc[:, ::-1]
    other = other.assign(
        income=other.income / 1000, age=other.age * 12 + 7, outcome=other.outcome.str[::-1]
    )

    assert_frame_equal(
        *(metarec.recommend(table, "outcome").ranking for table in (loans, other)), atol=1e-6
    )


@pytest.mark.parametrize(
    "load", [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer]
)
def test_a_stored_table_is_recognised_in_disguise_and_left_out(load):
    table = load(as_frame=True).frame.sample(frac=1, random_state=0)
    table.iloc[:, 0] *= 2.54

    advice = metarec.recommend(table, "target")

    assert "recognised" in kinds(advice)
    assert not MetaBase.shipped().tables.family[advice.similar.dataset].isin(advice.left_out).any()


def test_part_of_a_stored_table_is_recognised():
    """scikit-learn's digits are 1,797 of the 5,620 rows of UCI's optdigits."""
    advice = metarec.recommend(datasets.load_digits(as_frame=True).frame, "target")

    assert advice.left_out == (MetaBase.shipped().tables.family["optdigits"],)


def test_a_left_out_family_has_no_say():
    random = np.random.default_rng(0)
    X = random.normal(size=(60, 4))
    Y = random.normal(size=(60, 2))
    families = np.repeat(np.arange(20), 3).astype(str)
    ridge = FamilyRidge(X, Y, families, leads=np.arange(4) < 2)
    rest = families != "3"
    penalised = np.linalg.inv(ridge._inverse)[np.ix_(rest, rest)]
    refitted = Y.mean(axis=0) + _kernel(X[~rest], X[rest], ridge._scale) @ np.linalg.solve(
        penalised, Y[rest] - Y.mean(axis=0)
    )

    assert ridge.predict(X[~rest], ["3"]) == pytest.approx(refitted)
    assert ridge.held_out[~rest] == pytest.approx(refitted)


def test_a_missing_score_is_estimated_from_its_kin():
    scores = pd.DataFrame(np.random.default_rng(0).normal(0.7, 0.05, (300, 3)), columns=list("abc"))
    scores["twin"] = scores.a

    filled = completed(scores.assign(twin=scores.twin[20:]))

    assert list(filled.twin) == pytest.approx(list(scores.a), abs=0.02)


def test_filters(loans):
    profile, base = metarec.profile(loans, "outcome"), MetaBase.shipped()

    everything, fast, plain = (
        advise(profile, base, "accuracy", **f).ranking
        for f in ({}, {"fast": True}, {"explainable": True})
    )

    assert set(fast.classifier) == set(
        everything.nsmallest((len(everything) + 1) // 2, "seconds").classifier
    )
    assert "random_forest" not in set(fast.classifier)
    assert set(plain.classifier) == {"c45", "knn", "logistic", "logistic_strong"}
    both = advise(profile, base, fast=True, explainable=True).ranking
    assert set(both.classifier) == set(fast.classifier) & set(plain.classifier)


def test_what_cannot_be_trained_in_time_is_ranked_last(loans):
    profile, base = metarec.profile(loans, "outcome"), MetaBase.shipped()
    limit = advise(profile, base).ranking.seconds.median()

    advice = advise(profile, base, longest_fit=limit)

    assert (advice.ranking.seconds > limit).is_monotonic_increasing
    assert "Random forest" in next(f.message for f in advice.findings if f.kind == "too_slow")


def test_a_forest_that_would_fill_the_memory_is_neither_first_nor_checked():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(1_000, 2)))

    advice = metarec.recommend(X.assign(y=[f"c{n // 10}" for n in X[0].argsort().argsort()]), "y")

    assert advice.ranking.classifier.iloc[-1] == "random_forest"
    assert "random_forest" not in advice.to_check


@pytest.mark.parametrize(
    ("expected", "rows", "metric", "is_short"),
    [
        (0.995, 300, "accuracy", True),
        (0.985, 200, "accuracy", False),  # over a point to gain
        (0.995, 2_000, "accuracy", False),  # ten mistakes to mend
        (0.995, 300, "log_loss", False),
    ],
)
def test_a_table_that_is_as_good_as_solved_gets_three_families_and_no_more(
    make_loans, expected, rows, metric, is_short
):
    keys = ["svm", "svm_tight", "logistic", "logistic_strong", "knn", "c45"]
    ranking = pd.DataFrame({"classifier": keys, "expected": expected, "seconds": 0.01})
    dataset = metarec.prepare(make_loans(rows), "outcome")

    found = shortlist(ranking, dataset, METRICS[metric], filtered=False)

    assert found == ["svm", "logistic", *(["knn"] if is_short else (c.key for c in SELF_TUNING))]


def test_a_classifier_with_too_few_stored_scores_is_named(loans):
    base = MetaBase.shipped()
    base = base.without(base.tables.index[40:])
    rare = (base.scores.classifier == "knn") & base.scores.dataset.isin(base.tables.index[5:])

    advice = advise(metarec.profile(loans, "outcome"), replace(base, scores=base.scores[~rare]))

    assert "knn" not in set(advice.ranking.classifier)
    assert [f.message for f in advice.findings if f.kind == "unranked"] == [
        "Not ranked, for lack of scores on most of the stored tables: Nearest neighbours."
    ]


def test_large_differences_between_the_trials_survive():
    """Whether two columns share a sign: no straight border helps, and boosted trees get it all."""
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(1_000, 6)))
    table, keys = X.assign(y=X[0] * X[1] > 0), ["logistic", "c45", "svm_smooth", "knn", "xgboost"]
    real = [
        cross_val_score(metarec.make_classifier(key), X.add_prefix("x"), table.y).mean()
        for key in keys
    ]

    ranking = metarec.recommend(table, "y").ranking.set_index("classifier")

    assert list(ranking.expected[keys]) == pytest.approx(real, abs=0.1)


def test_a_meta_base_that_lacks_some_trials_advises_about_the_same(loans, tmp_path):
    shipped = MetaBase.shipped()
    lacking = shipped.trials.filter(regex=r"^(curves|gentle|tree)\.").columns
    replace(shipped, trials=shipped.trials.drop(columns=lacking)).save(tmp_path)

    whole, partial = (
        metarec.recommend(loans, "outcome", metabase=folder).ranking.set_index("classifier")
        for folder in (None, tmp_path)
    )

    assert partial.expected.to_dict() == pytest.approx(whole.expected.to_dict(), abs=0.02)


def test_an_aucs_worth_in_balanced_accuracy_follows_the_binormal_formula():
    aucs = np.array([0.6, 0.75, 0.88, 0.97])

    found = from_auc(aucs, METRICS["balanced_accuracy"], np.array([0.95, 0.05]))

    assert found == pytest.approx(ndtr(ndtri(aucs) / 2**0.5), abs=0.01)


def test_uneven_classes_get_a_suggestion_and_a_strange_table_a_warning(make_loans):
    uneven = make_loans(400).assign(outcome=["rare"] * 40 + ["usual"] * 360)
    many_classes = make_loans(400).assign(outcome=[f"c{n % 40}" for n in range(400)])

    assert "metric_suggestion" in kinds(metarec.recommend(uneven, "outcome", metric="accuracy"))
    assert metarec.recommend(uneven, "outcome").metric == "balanced_accuracy"
    assert "40 classes" in " ".join(metarec.recommend(many_classes, "outcome").notes)


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.file)
def test_every_example_is_predictable(example):
    advice = metarec.recommend(metarec.read_table(example.path), example.target)

    assert advice.ranking.expected[0] > advice.baseline + 0.2


def test_advice_from_a_users_own_meta_base(loans, tmp_path):
    shipped = MetaBase.shipped()
    own = shipped.without(shipped.tables.index[12:])
    scores = own.scores[own.scores.classifier.isin(["knn", "svm"])]
    scores = scores.assign(accuracy=np.where(scores.classifier == "knn", 0.9, 0.6))
    replace(own, scores=scores).save(tmp_path)

    alone = metarec.recommend(loans, "outcome", metabase=tmp_path)
    together = metarec.recommend(loans, "outcome", metabase=tmp_path, with_shipped=True)

    assert list(alone.ranking.classifier) == ["knn", "svm"]
    assert set(alone.similar.dataset) <= set(own.tables.index)
    assert len(together.ranking) == shipped.scores.classifier.nunique()
    assert alone.ranking.chance[0] > 0.9 > 0.1 > alone.ranking.chance[1]

    shipped.without(shipped.tables.index[1:]).save(tmp_path)
    with pytest.raises(InputError, match="at least 3 unrelated tables"):
        metarec.recommend(loans, "outcome", metabase=tmp_path)


@pytest.mark.parametrize("name", ["profile", "recommend", "check"])
def test_no_target_is_refused(loans, name):
    with pytest.raises(metarec.InputError, match="column to predict"):
        getattr(metarec, name)(loans, None)
