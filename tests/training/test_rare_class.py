"""Calibration, blending and the cut-off, on a table whose true risks are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn.metrics import balanced_accuracy_score

import metarec
from metarec import Goal, InputError
from metarec.classifiers.calibration import Calibration
from metarec.tables.table import as_reading
from metarec.training.blend import fit_weights
from metarec.training.cutoff import Decision


def customers(rows, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(rows, 3)), columns=["calls", "months", "self"])
    risk = expit(1.4 * table.calls - 0.6 * table.months - 3.5)
    return table.assign(left=np.where(random.random(rows) < risk, "Yes", "No")), risk


@pytest.fixture(scope="module")
def trained():
    return metarec.train(customers(2_000, 0)[0], "left", classifiers=["svm", "logistic"])


@pytest.fixture(scope="module")
def new():
    return customers(6_000, 1)


def test_with_no_option_the_model_finds_the_rare_class_and_says_so_truly(trained, new):
    found, left = trained.model.predict(new[0]), new[0].left
    best_possible = balanced_accuracy_score(left == "Yes", new[1] > (left == "Yes").mean())
    achieved = balanced_accuracy_score(left, found.prediction)

    assert trained.check.metric == "balanced_accuracy"
    assert achieved > best_possible - 0.02
    assert trained.score == pytest.approx(achieved, abs=0.04)
    assert trained.outcome.recall == pytest.approx(
        (found.prediction[left == "Yes"] == "Yes").mean(), abs=0.08
    )
    assert trained.outcome.counts_sentence.startswith("Of 100 that are “Yes”, it finds")
    assert list(trained.importance.column) == ["calls", "months", "self"]


def test_a_support_vector_machines_probabilities_are_calibrated(trained, new, in_process):
    model = metarec.train_checked(trained.check, "svm").model

    stated = model.predict(new[0])["probability of Yes"]

    assert stated.mean() == pytest.approx(new[1].mean(), abs=0.015)


def test_the_reliability_bins_hold_every_row_and_reach_the_high_chances(trained):
    bins = trained.outcome.reliability

    assert bins.rows.sum() == 2_000
    assert bins.rows.min() >= 30
    assert bins.stated.max() > 0.35
    assert list(bins.happened) == pytest.approx(list(bins.stated), abs=0.15)


def test_three_classes_get_doubt_near_a_border_and_none_far_from_it(in_process):
    x = np.random.default_rng(0).uniform(0, 3, 400)
    noisy = x + np.random.default_rng(1).normal(0, 0.1, 400)
    table = pd.DataFrame({"x": x, "y": noisy.clip(0, 2.9).astype(int)})

    model = metarec.train(table, "y", classifier="svm", folds=3).model
    found = model.predict(pd.DataFrame({"x": [0.3, 1.0]}))

    assert found["probability of 0"].tolist() == pytest.approx([1, 0.5], abs=0.2)
    assert found.prediction.dtype == int


def test_a_cut_off_changes_labels_and_never_probabilities(trained, new, tmp_path):
    trained.with_cutoff(costs=(3, 1)).model.save(tmp_path / "m")

    before, after = (
        trained.model.predict(new[0]),
        metarec.load_model(tmp_path / "m").predict(new[0]),
    )

    assert after.filter(like="probability").equals(before.filter(like="probability"))
    assert ((after.prediction == "Yes") == (after["probability of Yes"] >= 0.25)).all()


@pytest.mark.parametrize("act_on", [0.1, 200])
def test_a_cut_off_by_the_cases_to_act_on(trained, new, act_on):
    moved = trained.with_cutoff(act_on=act_on)

    assert moved.outcome.flagged == pytest.approx(0.1, abs=0.01)
    assert (moved.model.predict(new[0]).prediction == "Yes").mean() == pytest.approx(0.1, abs=0.02)


def test_a_folds_cut_off_is_set_by_the_other_folds(trained):
    outcome = trained.with_cutoff(act_on=0.1).outcome
    chances, own = outcome.predictions.y_score[:, 1], outcome.predictions.folds == 0

    assert list(outcome.y_pred[own]) == list(chances[own] >= np.quantile(chances[~own], 0.9))


def test_predictions_are_counted_and_offered_with_the_likeliest_first(trained, new):
    found = trained.model.predict_file(as_reading(new[0]))

    assert found.counts.to_dict() == found.table.prediction.value_counts().to_dict()
    assert found.likeliest_first()["probability of Yes"].is_monotonic_decreasing
    assert found.table.index.equals(new[0].index)


def test_a_threshold_among_three_classes_by_hand():
    y_score = np.array([[0.5, 0.3, 0.2], [0.5, 0.31, 0.19], [0.8, 0.15, 0.05]])

    assert list(Decision((0.5, 1, 1), positive=2, threshold=0.2)(y_score)) == [2, 1, 0]


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ({"positive": "yes!"}, "Did you mean “Yes”"),
        ({"cutoff": 30}, "between 0 and 1"),
        ({"cutoff": 0.3, "act_on": 5}, "not more"),
        ({"costs": (1, 0)}, "above zero"),
    ],
)
def test_refused_goals(trained, goal, cause):
    with pytest.raises(InputError, match=cause):
        trained.check.expected_score(goal=Goal(**goal))


def drawn(true):
    return (np.random.default_rng(1).random((len(true), 1)) > true.cumsum(axis=1)).sum(axis=1)


def test_calibration_undoes_a_known_distortion_and_leaves_the_truth_alone():
    logits = 2 * np.random.default_rng(0).normal(size=(8_000, 3))
    true, distorted = softmax(logits, axis=1), softmax(logits / 3 + [1, 0, 0], axis=1)
    y = drawn(true)

    assert Calibration.fit(distorted, y)(distorted) == pytest.approx(true, abs=0.04)
    assert Calibration.fit(true, y).slope is None


def test_the_weights_of_a_known_mixture_are_recovered():
    a, b, c = softmax(3 * np.random.default_rng(0).normal(size=(3, 8_000, 3)), axis=2)

    weights = fit_weights({"a": a, "b": b, "c": c}, drawn(0.7 * a + 0.3 * b))

    assert weights == pytest.approx({"a": 0.7, "b": 0.3}, abs=0.03)
