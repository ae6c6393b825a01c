import time
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import metarec
from metarec import CLASSIFIERS, InputError
from metarec.training import checking
from metarec.training.job import FitFailedError, Job
from metarec.training.selection import score_after_choosing
from metarec.training.training import check_and_train

FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)


def test_scores_and_mistakes_agree_with_scikit_learn(loans):
    X, y, model = loans.drop(columns="outcome"), loans.outcome, metarec.make_classifier("logistic")

    checked = metarec.check(loans, "outcome", classifiers=["knn", "logistic"])

    scores = checked.scores.set_index("classifier")
    assert scores["mean"].is_monotonic_decreasing
    assert scores["mean"]["logistic"] == pytest.approx(
        cross_val_score(model, X, y, cv=FOLDS).mean()
    )
    expected = pd.crosstab(y, cross_val_predict(model, X, y, cv=FOLDS))
    assert checked.outcome("logistic").confusion.to_numpy().tolist() == expected.to_numpy().tolist()
    assert checked.out_of_fold["logistic"].to_numpy() == pytest.approx(
        cross_val_predict(model, X, y, cv=FOLDS, method="predict_proba")
    )
    assert checked.baseline == pytest.approx(y.value_counts(normalize=True).max())


def test_the_short_list_and_its_blend_are_checked_by_default(loans, in_process):
    checked = metarec.check(loans, "outcome", folds=2)

    assert set(checked.scores.classifier) == set(checked.advice.to_check)
    assert {checked.advice.ranking.classifier[0], "bagged_boosting"} <= set(checked.ranked)
    assert sum(checked.blend.weights.values()) == pytest.approx(1)
    assert checked.blend_score > checked.baseline
    assert len(repr(checked)) < 1_500


def test_pasted_rows_stay_in_one_fold_unless_overruled(loans, in_process):
    twice = pd.concat([loans] * 2)

    kept, mixed = (
        metarec.check(twice, "outcome", classifiers="knn", pasted=pasted)
        for pasted in (None, False)
    )

    assert len(kept.out_of_fold["knn"]) == 240
    assert kept.score_after_choosing < 0.8 < 0.9 < mixed.score_after_choosing


def test_any_estimator_goes_on_the_same_folds_and_needs_no_advice(loans, in_process, monkeypatch):
    monkeypatch.setattr(checking, "advise", None)
    own_columns = make_pipeline(
        make_column_transformer((StandardScaler(), ["income"])), LogisticRegression()
    )
    given = ["logistic", LogisticRegression(), own_columns, RidgeClassifier()]

    means = metarec.check(loans, "outcome", classifiers=given).fold_scores().mean()

    X, y = loans.drop(columns="outcome"), loans.outcome
    assert means["LogisticRegression"] == means["logistic"]
    assert means["LogisticRegression (2)"] == pytest.approx(
        cross_val_score(own_columns, X, y, cv=FOLDS).mean()
    )
    assert means["RidgeClassifier"] > 0.7


def test_one_that_fails_or_overruns_is_reported_and_the_rest_go_on(loans):
    broken = CLASSIFIERS["knn"].tuned({"n_neighbors": 999})
    slow = CLASSIFIERS["mlp"].tuned({"max_iter": 10**8, "n_iter_no_change": 10**8})

    checked = metarec.check(loans, "outcome", classifiers=[broken, slow, "svm"], budget=6, folds=2)

    assert checked.ranked == ["svm"]
    assert "n_neighbors" in checked.failures["knn"]
    assert "time" in checked.failures["mlp"]


def test_several_workers_find_what_one_does(loans, in_process):
    plan = checking.plan_for(loans, "outcome", classifiers=["svm", "knn", "c45"], folds=3)

    one, three = (Job(partial(check_and_train, plan, 60), n).wait() for n in (1, 3))

    assert three.check.fold_scores().equals(one.check.fold_scores())
    assert three.model.predict(loans).equals(one.model.predict(loans))


def test_checking_more_adds_to_an_earlier_check(loans, in_process):
    earlier = metarec.check(loans, "outcome", classifiers="logistic")
    plan = checking.plan_for(loans, "outcome", classifiers=["logistic", "knn"])

    later = Job(lambda job: checking.run_check(plan, 60, job, earlier)).wait()

    assert set(later.ranked) == {"logistic", "knn"}
    assert later.predictions["logistic"] is earlier.predictions["logistic"]


def test_a_winner_can_rank_and_the_verdict_sees_the_rare_class(in_process):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"risk": random.normal(size=1_500), "noise": random.normal(size=1_500)})
    table["y"] = table.risk + random.normal(0, 1.5, 1_500) > 3
    rivals = [DummyClassifier(), LogisticRegression(class_weight="balanced")]

    checked = metarec.check(table, "y", classifiers=rivals, metric="accuracy")

    assert checked.winner == "LogisticRegression"
    assert "clearly tells the likelier rows" in checked.verdict


def test_a_lucky_score_does_not_beat_the_classifier_that_the_blend_wants_alone(in_process):
    x = np.random.default_rng(0).normal(size=2_000)
    table = pd.DataFrame({"x": x, "y": 3 * x + np.random.default_rng(1).logistic(size=2_000) > 0})
    checked = metarec.check(table, "y", classifiers="logistic", folds=3)
    true = checked.predictions["logistic"]
    labels = true.y_score.argmax(axis=1)
    lucky = np.flatnonzero(labels != true.y)[:2]
    labels[lucky] = true.y[lucky]

    blunt = replace(true, y_score=0.1 + 0.8 * np.eye(2)[labels])
    checked = checked.with_result(CLASSIFIERS["c45"], blunt)

    assert (checked.winner, checked.blend_score, checked.choice) == ("c45", None, "logistic")


def test_a_slow_first_pick_is_dropped_unless_it_earns_its_time(in_process):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 3)))
    shapes = {"straight": X.sum(axis=1) > 0, "round": (X**2).sum(axis=1) > 2.4}

    def checked(y):
        plan = checking.plan_for(X.assign(y=y), "y", classifiers=["logistic", "knn"], folds=2)
        plan = replace(plan, costly=frozenset(["knn"]))
        return Job(lambda job: checking.run_check(plan, 60, job)).wait()

    assert checked(shapes["straight"]).ranked == ["logistic"]
    assert checked(shapes["round"]).winner == "knn"


def test_cancelling_ends_a_running_fit():
    def work(job):
        job.allow(20_000)
        job.report("sleeping", 0.5)
        job.call(time.sleep, 10_000)

    job = Job(work)
    while job.stage != "sleeping" and not job.done:
        time.sleep(0.05)
    job.cancel()

    with pytest.raises(FitFailedError, match="cancelled"):
        job.wait()


@pytest.fixture
def patients():
    """Each patient has six near-equal rows and a label that nothing predicts."""
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        np.repeat(random.normal(size=(60, 4)), 6, axis=0) + random.normal(0, 0.01, (360, 4))
    )
    return rows.assign(
        patient=np.repeat([f"P{n}" for n in range(60)], 6),
        ill=np.repeat(random.random(60) < 0.5, 6),
    )


def test_a_subjects_rows_stay_together_unless_overruled(patients, in_process):
    grouped, plain = (
        metarec.check(patients, "ill", classifiers="knn", group=group) for group in (None, False)
    )

    assert grouped.validation == {"group": "patient", "time": None}
    assert grouped.score_after_choosing < 0.7 < 0.95 < plain.score_after_choosing
    assert "not clearly better" in grouped.verdict
    assert "“patient”" in grouped.promise()
    assert grouped.advice.ranking.expected[0] < 0.75
    assert any("The trials kept those rows together" in note for note in grouped.advice.notes)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"classifiers": ["svn"]}, "Did you mean “svm”"),
        ({"group": "twon"}, "Did you mean “town”"),
        ({"time": "town"}, "neither dates nor numbers"),
        ({"classifiers": LinearRegression()}, "no classifier"),
        ({"classifiers": []}, "at least one"),
        ({"budget": 0}, "above zero"),
    ],
)
def test_refusals(loans, options, cause):
    with pytest.raises(InputError, match=cause):
        metarec.check(loans, "outcome", **options)


def test_choosing_among_equals_promises_nothing():
    draws = [pd.DataFrame(s) for s in np.random.default_rng(0).normal(0.5, 0.1, (200, 10, 14))]

    assert np.mean([scores.mean().max() for scores in draws]) > 0.54
    assert np.mean([score_after_choosing(scores) for scores in draws]) == pytest.approx(
        0.5, abs=0.015
    )
