"""The trial methods that go round a library's wrapper give the wrapper's answers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, scale
from sklearn.svm import SVC
from xgboost import XGBClassifier

import metarec
from metarec.classifiers.c45 import C45Classifier
from metarec.features.trial_methods import TRIALS, Fold


@pytest.fixture(params=[load_breast_cancer, load_wine])
def rows(request):
    X, y = request.param(return_X_y=True)
    X, new, y, _ = train_test_split(scale(X).astype(np.float32), y, random_state=0)
    return X, y, new


def as_fold(X, y, new):
    return Fold(X, y, new, (X, new))


@pytest.mark.parametrize(("trial", "gamma"), [("tight", "scale"), ("gentle", 0.01)])
def test_support_vectors_agree_with_libsvms_own_kernel(rows, trial, gamma):
    X, y, new = rows
    expected = SVC(C=10, gamma=gamma, tol=0.03).fit(X, y).decision_function(new)

    found = TRIALS[trial].y_score(as_fold(*rows))

    assert (found[:, 1] if expected.ndim == 1 else found) == pytest.approx(expected, abs=0.05)


def test_boosting_agrees_with_xgboosts_classifier(rows):
    X, y, new = rows
    model = XGBClassifier(n_estimators=25, max_depth=2, learning_rate=0.3, max_bin=32, n_jobs=1)

    assert TRIALS["shallow"].y_score(as_fold(*rows)) == pytest.approx(
        model.fit(X, y).predict_proba(new)
    )


def test_the_curves_come_close_to_scikit_learns_linear_splines(rows):
    X, y, new = rows
    model = make_pipeline(SplineTransformer(degree=1, knots="quantile"), LogisticRegression())

    found = TRIALS["curves"].y_score(as_fold(*rows))

    assert np.mean(found.argmax(axis=1) == model.fit(X, y).predict(new)) > 0.95


@pytest.mark.parametrize("yes_or_no", [False, True])
def test_the_tree_gives_up_where_c45_does(yes_or_no):
    """No first cut tells whether two signs agree. Only a cut in a number has to earn its place."""
    X = np.random.default_rng(0).normal(size=(1_000, 4))
    X, y = (X > 0 if yes_or_no else X).astype(np.float32), (X[:, 0] * X[:, 1] > 0).astype(int)
    expected = C45Classifier().fit(X[:700], y[:700]).score(X[700:], y[700:])

    found = TRIALS["tree"].y_score(as_fold(X[:700], y[:700], X[700:]))

    assert np.mean(found.argmax(axis=1) == y[700:]) == pytest.approx(expected, abs=0.05)


def test_every_candidate_has_a_trial_that_works_like_it():
    assert {key for trial in TRIALS.values() for key in trial.cousins} == set(metarec.CLASSIFIERS)


def test_the_few_trees_come_close_to_a_large_forest(rows):
    X, y, new = rows
    expected = ExtraTreesClassifier(200, random_state=0).fit(X, y).predict_proba(new)

    assert np.abs(TRIALS["forest"].y_score(as_fold(*rows)) - expected).mean() < 0.07


@pytest.mark.parametrize("seed", range(2))
def test_boosting_finds_one_column_among_thousands_but_nothing_in_noise(seed):
    X = np.random.default_rng(seed).normal(size=(240, 5_000))
    table = pd.DataFrame(X[:, 1:])

    hidden, absent = (
        metarec.profile(table.assign(y=X[:, j] > 0), "y", groups="general").trials.results()
        for j in (1, 0)
    )

    assert hidden["shallow.accuracy"] > 0.95
    assert absent["shallow.accuracy"] == pytest.approx(0.5, abs=0.1)
