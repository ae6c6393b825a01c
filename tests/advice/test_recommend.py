from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn import datasets

import metarec
from metarec import CLASSIFIERS, InputError
from metarec.advice.forest import FamilyForest
from metarec.advice.gaps import completed
from metarec.advice.kernel import FamilyRidge, _kernel
from metarec.advice.recommendation import advise
from metarec.classifiers.metrics import METRICS
from metarec.examples import examples
from metarec.metabase.store import MetaBase


def kinds(advice):
    return {finding.kind for finding in advice.findings}


@pytest.mark.parametrize("metric", METRICS)
def test_a_whole_ranking_best_first(loans, metric):
    advice = metarec.recommend(loans, "outcome", metric=metric)
    ranking = advice.ranking

    assert set(ranking.classifier) == set(CLASSIFIERS)
    assert ranking.expected.is_monotonic_decreasing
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
    changed = np.where((families == "3")[:, None], 50, Y)
    ridge = FamilyRidge(X, Y, families, leads=np.arange(4) < 2)
    rest = families != "3"
    penalised = np.linalg.inv(ridge._inverse)[np.ix_(rest, rest)]
    refitted = Y.mean(axis=0) + _kernel(X[~rest], X[rest], ridge._scale) @ np.linalg.solve(
        penalised, Y[rest] - Y.mean(axis=0)
    )

    assert FamilyForest(X, Y, families).predict(X, ["3"]) == pytest.approx(
        FamilyForest(X, changed, families).predict(X, ["3"])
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
        everything.nsmallest(len(CLASSIFIERS) // 2, "seconds").classifier
    )
    assert "random_forest" not in set(fast.classifier)
    assert set(plain.classifier) == {"c45", "knn", "logistic", "logistic_strong"}


def test_uneven_classes_get_a_suggestion_and_a_strange_table_a_warning(make_loans):
    uneven = make_loans(400).assign(outcome=["rare"] * 40 + ["usual"] * 360)
    many_classes = make_loans(400).assign(outcome=[f"c{n % 40}" for n in range(400)])

    assert "metric_suggestion" in kinds(metarec.recommend(uneven, "outcome"))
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
    assert len(together.ranking) == len(CLASSIFIERS)

    shipped.without(shipped.tables.index[1:]).save(tmp_path)
    with pytest.raises(InputError, match="at least 3 unrelated tables"):
        metarec.recommend(loans, "outcome", metabase=tmp_path)


@pytest.mark.parametrize("name", ["profile", "recommend", "check"])
def test_no_target_is_refused(loans, name):
    with pytest.raises(metarec.InputError, match="column to predict"):
        getattr(metarec, name)(loans, None)
