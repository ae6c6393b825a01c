import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from metarec import CLASSIFIERS, Encoder


def towns(rows, many, seed=0):
    numbers = np.random.default_rng(seed).integers(many, size=rows)
    return numbers, pd.DataFrame({"town": [f"t{n:03}" for n in numbers]})


@pytest.mark.parametrize("many", [3, 32, 50])
def test_the_0_1_columns_are_scikit_learns(many):
    X, new = towns(600, many)[1], towns(50, many + 5, seed=1)[1]
    X.iloc[::7], new.iloc[0] = None, None
    theirs = OneHotEncoder(max_categories=32, handle_unknown="infrequent_if_exist").fit(X)

    assert Encoder().fit(X).transform(new) == pytest.approx(theirs.transform(new).toarray())


def test_the_shares_are_scikit_learns_on_another_scale():
    X, y = towns(900, 50)[1], np.random.default_rng(1).random(900) < 0.3
    theirs = TargetEncoder(smooth=10).fit(X, y).transform(X)[:, 0]

    ours = Encoder().fit(X, y).transform(X)[:, 32]

    assert ours == pytest.approx(2 * (theirs - y.mean()) / y.std())


def test_a_training_rows_share_does_not_give_its_label_away():
    X, y = towns(3_000, 1_500)[1], np.random.default_rng(1).random(3_000) < 0.5

    assert roc_auc_score(y, Encoder().fit_transform(X, y)[:, 32]) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("key", ["logistic", "bagged_boosting"])
def test_hundreds_of_categories_are_told_apart(key):
    numbers, X = towns(3_000, 200)

    model = CLASSIFIERS[key].pipeline().fit(X[:2_000], numbers[:2_000] % 2)

    assert model.score(X[2_000:], numbers[2_000:] % 2) > 0.95
