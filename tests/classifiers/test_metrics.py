import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.dummy import DummyClassifier

from metarec import METRICS
from metarec.classifiers.default_metric import choose_metric
from metarec.classifiers.metrics import score


def sklearn_scores(y, y_pred, y_score):
    sought = [np.bincount(y).argmax() ^ 1] if y_score.shape[1] == 2 else set(y)
    return {
        "accuracy": metrics.accuracy_score(y, y_pred),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, y_pred),
        "f1_macro": metrics.f1_score(y, y_pred, average="macro"),
        "roc_auc": np.mean([metrics.roc_auc_score(y == k, y_score[:, k]) for k in set(y)]),
        "average_precision": np.mean(
            [metrics.average_precision_score(y == k, y_score[:, k]) for k in sought]
        ),
        "log_loss": metrics.log_loss(y, y_score, labels=range(y_score.shape[1])),
    }


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@given(st.integers(0, 10**6), st.integers(2, 6))
def test_metrics_agree_with_scikit_learn(seed, classes):
    random = np.random.default_rng(seed)
    y = np.append([0, 1], random.integers(classes, size=10))
    y_score = random.multinomial(4, np.full(classes, 1 / classes), 12) / 4  # with ties and zeros

    expected = sklearn_scores(y, y_score.argmax(1), y_score)

    assert score(y, y_score.argmax(1), y_score, expected) == pytest.approx(expected)


def test_the_score_of_always_guessing():
    y = np.array([0, 1, 1, 1, 2, 2])
    dummy = DummyClassifier().fit(y, y)

    expected = sklearn_scores(y, dummy.predict(y), dummy.predict_proba(y))

    assert {key: METRICS[key].dummy_score(y) for key in expected} == pytest.approx(expected)


def test_each_metrics_decision_rule_by_hand():
    # With 900 and 100 rows, the rare class is chosen from 50%, from 25% (1 to 3), or from 10%.
    y_score = np.array([[0.92, 0.08], [0.88, 0.12], [0.7, 0.3], [0.4, 0.6]])

    def labels(key):
        return list((y_score * METRICS[key].class_weights(np.array([900, 100]))).argmax(axis=1))

    assert labels("accuracy") == [0, 0, 0, 1]
    assert labels("f1_macro") == [0, 0, 1, 1]
    for key in ("balanced_accuracy", "roc_auc", "average_precision", "log_loss"):
        assert labels(key) == [0, 1, 1, 1]


def test_a_stray_class_is_not_favoured():
    weights = METRICS["balanced_accuracy"].class_weights(np.array([400, 100, 1]))

    assert list(weights) == [0.25, 1, 0.25]


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([299, 100], "accuracy"),
        ([300, 100], "balanced_accuracy"),
        ([500, 400, 3], "accuracy"),
        ([500, 400, 40], "balanced_accuracy"),
        ([500, 40, 2], "balanced_accuracy"),
        ([500, 6], "balanced_accuracy"),
    ],
)
def test_the_automatic_metric(sizes, expected):
    metric, why = choose_metric("auto", pd.Series(sizes))

    assert metric.key == expected
    assert metric.in_sentence in why
