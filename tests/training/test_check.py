import time

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score

import metarec
from metarec import InputError, Splitting
from metarec.classifiers.record import Candidate
from metarec.training import checking
from metarec.training.comparison import corrected_p, score_after_choosing
from metarec.training.folds import suggestions
from metarec.training.job import FitFailedError, Job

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
    assert checked.confusion("logistic").to_numpy().tolist() == expected.to_numpy().tolist()
    assert checked.baseline == pytest.approx(y.value_counts(normalize=True).max())


def test_the_top_three_by_default_and_pasted_rows_count_once(loans, in_process):
    once, twice = (
        metarec.check(table, "outcome", fast=True) for table in (loans, pd.concat([loans] * 2))
    )

    assert set(once.scores.classifier) == set(once.advice.ranking.classifier[:3])
    assert list(once.scores["mean"]) == list(twice.scores["mean"])


def test_one_that_fails_or_overruns_is_reported_and_the_rest_go_on(loans, monkeypatch):
    broken = Candidate(
        "knn", "Broken", "", "sklearn.neighbors:KNeighborsClassifier", {"n_neighbors": 999}
    )
    slow = metarec.CLASSIFIERS["mlp"].tuned({"max_iter": 10**8, "n_iter_no_change": 10**8})
    monkeypatch.setattr(
        checking, "CLASSIFIERS", {**metarec.CLASSIFIERS, "knn": broken, "mlp": slow}
    )

    checked = metarec.check(loans, "outcome", classifiers=["knn", "mlp", "svm"], budget=6)

    assert list(checked.scores.classifier) == ["svm"]
    assert "n_neighbors" in checked.failures["knn"]
    assert "time" in checked.failures["mlp"]


def test_cancelling_ends_a_running_fit():
    def work(job):
        job.report("sleeping", 0.5)
        job.call(time.sleep, 10_000)

    job = Job(work, 20_000)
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


def test_a_group_column_is_suggested_and_removes_the_false_score(patients, in_process):
    plain, grouped = (
        metarec.check(patients, "ill", classifiers="knn", group=group)
        for group in (None, "patient")
    )

    assert plain.scores["mean"][0] > 0.95
    assert any(f.kind == "group_column" and f.columns == ("patient",) for f in plain.findings)
    assert grouped.scores["mean"][0] < 0.7
    assert "not clearly better" in grouped.verdict


def test_by_time_only_the_past_predicts(loans):
    days = pd.Timestamp("2024") + pd.to_timedelta(
        np.random.default_rng(0).integers(30, size=120), unit="D"
    )
    dataset, by_time = metarec.prepare(loans.assign(day=days), "outcome"), Splitting(time="day")

    folds = by_time.folds(by_time.sample(dataset))

    assert len(folds) == 5
    assert all(days[train].max() < days[test].min() for train, test in folds)
    assert [finding.kind for finding in suggestions(dataset)] == ["time_column"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"classifiers": ["svn"]}, "Did you mean “svm”"),
        ({"group": "twon"}, "Did you mean “town”"),
        ({"time": "town"}, "neither dates nor numbers"),
        ({"group": "town", "time": "age"}, "not both"),
        ({"budget": 0}, "above zero"),
    ],
)
def test_refusals(loans, options, cause):
    with pytest.raises(InputError, match=cause):
        metarec.check(loans, "outcome", **options)


def test_the_corrected_t_test_by_hand():
    # Mean 2, variance 2, two folds: t = 2 / sqrt((1/2 + 1/2) * 2), on one degree of freedom.
    assert corrected_p(pd.Series([1.0, 3.0]), 0.5) == pytest.approx(
        1 - 2 * np.arctan(2**0.5) / np.pi
    )


def test_choosing_among_equals_promises_nothing():
    draws = [pd.DataFrame(s) for s in np.random.default_rng(0).normal(0.5, 0.1, (200, 10, 14))]

    assert np.mean([scores.mean().max() for scores in draws]) > 0.54
    assert np.mean([score_after_choosing(scores) for scores in draws]) == pytest.approx(
        0.5, abs=0.015
    )
