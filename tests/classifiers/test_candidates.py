import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.model_selection import cross_validate as sklearn_cross_validate

from metarec import CLASSIFIERS, InputError, make_classifier
from metarec.classifiers.boosted_forest import PUBLISHED, BoostedForest
from metarec.classifiers.metrics import METRICS, dummy_score, score
from metarec.classifiers.validation import cross_validate
from metarec.tables.preparing import prepare


@pytest.mark.parametrize("key", CLASSIFIERS)
def test_fits_a_raw_table_and_predicts_a_rougher_one(make_loans, key):
    table = make_loans(400).assign(
        day=pd.date_range("2024", periods=400).strftime("%d.%m.%Y"),
        member=pd.array([True, None, False, True] * 100, dtype="boolean"),
        empty=np.nan,
    )
    table["outcome"] = np.where(table.income > 3000, ">50K", "<=50K")
    table.loc[::9, "rate"] = np.inf
    train, test = table[:300], table[300:]
    rough = (
        test.assign(town=["Oslo", *test.town[1:]], extra=1).drop(columns="outcome").iloc[:, ::-1]
    )

    model = clone(make_classifier(key)).fit(train.drop(columns="outcome"), train.outcome)

    assert (model.predict(rough) == test.outcome).mean() > 0.65
    with pytest.raises(InputError, match="“age”"):
        model.predict(rough.drop(columns="age"))


def test_an_unknown_key_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean “random_forest”"):
        make_classifier("forest_random_forest")


@pytest.mark.parametrize("key", ["c45", "knn", "svm"])
def test_cross_validation_agrees_with_scikit_learn(loans, key):
    X = loans.drop(columns="outcome")
    y = loans.outcome
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    expected = sklearn_cross_validate(make_classifier(key), X, y, cv=folds, scoring=list(METRICS))

    found = cross_validate(CLASSIFIERS[key], prepare(loans, "outcome"))

    for metric in METRICS:
        assert list(found[metric]) == pytest.approx(expected[f"test_{metric}"])


@pytest.mark.parametrize("key", ["c45", "svm"])
def test_a_class_that_a_fold_never_trains_on(loans, key):
    loans.loc[0, "outcome"] = "middle"

    found = cross_validate(CLASSIFIERS[key], prepare(loans, "outcome"))

    assert found[list(METRICS)].stack().between(0, 1).all()


def sklearn_scores(actual, predicted, strength):
    return {
        "accuracy": metrics.accuracy_score(actual, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted),
        "f1_macro": metrics.f1_score(actual, predicted, average="macro"),
        "roc_auc": np.mean(
            [metrics.roc_auc_score(actual == k, strength[:, k]) for k in set(actual)]
        ),
    }


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@given(st.integers(0, 10**6), st.integers(2, 6))
def test_metrics_agree_with_scikit_learn(seed, classes):
    random = np.random.default_rng(seed)
    actual = np.append([0, 1], random.integers(classes, size=10))
    strength = random.random((12, classes)).round(1)

    assert score(actual, strength.argmax(1), strength) == pytest.approx(
        sklearn_scores(actual, strength.argmax(1), strength)
    )


def test_the_score_of_always_guessing():
    y = np.array([0, 1, 1, 1, 2, 2])
    dummy = DummyClassifier().fit(y, y)

    expected = sklearn_scores(y, dummy.predict(y), dummy.predict_proba(y))

    assert {metric: dummy_score(y, metric) for metric in METRICS} == pytest.approx(expected)


def test_the_hybrids_published_values_reach_xgboost():
    settings = BoostedForest(**PUBLISHED).booster(n_columns=13).get_params()
    names = ["num_parallel_tree", "n_estimators", "learning_rate", "reg_lambda", "reg_alpha"]

    assert [settings[name] for name in names] == [300, 500, 0.001, 1, 0]
    assert int(13 * settings["colsample_bynode"]) == 2
