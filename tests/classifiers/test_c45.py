"""Expected trees are the published ones: Quinlan (1993), and Weka's J48 in Witten and Frank."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri
from sklearn.datasets import load_iris
from sklearn.utils.estimator_checks import parametrize_with_checks

from metarec.classifiers.c45 import C45Classifier
from metarec.classifiers.c45.tree import pessimistic_errors

WEATHER = pd.DataFrame(
    {
        "outlook": [{"s": "sunny", "o": "overcast", "r": "rainy"}[day] for day in "ssorrrossrsoor"],
        "temperature": [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71],
        "humidity": [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91],
        "windy": [day == "t" for day in "ftfffttfffttft"],
    }
)
PLAY = list("nnyyynynyyyyyn")


def day(outlook, humidity=70, windy=False):
    return pd.DataFrame([[outlook, 70, humidity, windy]], columns=WEATHER.columns)


def test_the_weather_tree():
    tree = C45Classifier().fit(WEATHER, PLAY)
    days = pd.concat(
        [day("sunny", 75), day("sunny", 76), day("overcast"), day("rainy", windy=True)]
    )

    assert tree.get_n_leaves() == 5
    assert list(tree.predict(days)) == ["y", "n", "y", "n"]


@pytest.mark.parametrize("outlook", [None, "never seen"])
def test_a_gap_goes_down_every_branch(outlook):
    tree = C45Classifier().fit(WEATHER, PLAY)

    # Humid and calm: no if sunny (5 days), yes if overcast (4) or rainy (5).
    assert tree.predict_proba(day(outlook, 90))[0] == pytest.approx([5 / 14, 9 / 14])


def test_a_training_row_with_a_gap_is_shared():
    X = pd.DataFrame({"x": ["a"] * 6 + ["b"] * 3 + [None]})

    tree = C45Classifier().fit(X, [0] * 6 + [1] * 4)

    assert tree.predict_proba(X.head(1))[0] == pytest.approx(np.array([6, 2 / 3]) / (6 + 2 / 3))


def test_the_iris_tree():
    X, y = load_iris(return_X_y=True)

    tree = C45Classifier().fit(X, y)

    assert (tree.get_n_leaves(), (tree.predict(X) != y).sum()) == (5, 3)


@pytest.mark.parametrize(("rows", "rate"), [(6, 0.206), (9, 0.143), (1, 0.750)])
def test_pessimistic_error_rates_of_quinlans_example(rows, rate):
    errors = pessimistic_errors(np.array([rows, 0.0]), 0.25, ndtri(0.75))

    assert errors / rows == pytest.approx(rate, abs=5e-4)


def test_quinlans_example_is_pruned_to_a_leaf():
    X = pd.DataFrame({"spending": ["n"] * 6 + ["y"] * 9 + ["u"]})

    assert C45Classifier().fit(X, ["democrat"] * 15 + ["republican"]).get_n_leaves() == 1


@parametrize_with_checks([C45Classifier()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)
