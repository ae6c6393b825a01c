"""pymfe is the oracle, on its own folds and unscaled columns."""

import warnings
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pymfe.mfe import MFE
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from metarec.features import cart, landmarking, model_based
from metarec.features.columns import Column
from metarec.features.profile import measure_bench
from metarec.features.registry import META_FEATURES
from metarec.features.workbench import Workbench

TABLES = ["iris", "wine", "breast_cancer"]
LOOSER = dict.fromkeys(["can_cor", "w_lambda", "p_trace", "lh_trace", "roy_root"], 1e-3)
LOOSER |= dict.fromkeys(["joint_ent", "mut_inf", "eq_num_attr", "ns_ratio", "attr_conc"], 1e-5)


@cache
def load(name):
    """Classes are numbered from the commonest and grouped, as a workbench has them."""
    if name == "no_ties":
        X, y = datasets.make_classification(400, 6, n_informative=4, n_classes=3, random_state=1)
    else:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    y = np.argsort(np.argsort(-np.bincount(y), kind="stable"))[y]
    order = np.argsort(y, kind="stable")
    return X[order], y[order]


def workbench(name):
    X, y = load(name)
    folds = np.empty(len(y), dtype=int)
    for fold, (_, test) in enumerate(StratifiedKFold(10).split(X, y)):
        folds[test] = fold
    columns = [Column.of(pd.Series(values)) for values in X.T]
    return Workbench(columns, y, np.arange(len(y)), folds=folds, standardise=False)


def oracle(name, group):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        extractor = MFE(groups=[group], random_state=0).fit(*load(name))
        keys, values = extractor.extract(attr_conc={"max_attr_num": None})
    assert set(keys) == {key for key, f in META_FEATURES.items() if f.group == group}
    return pd.Series(values, index=keys, dtype=float)


def assert_agree(bench, expected):
    found, _ = measure_bench(bench, list(expected.index))
    for key, value in expected.items():
        tolerance = LOOSER.get(key.split(".")[0], 1e-6)
        if key in ("num_to_cat", "can_cor.sd") and np.isnan(value):
            assert np.isnan(found[key])
        else:
            assert found[key] == pytest.approx(value, rel=tolerance, abs=tolerance), key


def sklearn_tree(X, y):
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    tree = model.tree_
    depth, majority = tree.compute_node_depths() - 1, tree.value[:, 0].argmax(axis=1)
    return cart.Tree(tree.feature, depth, tree.n_node_samples, majority, model.feature_importances_)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("group", ["general", "statistical", "info-theory"])
def test_values_that_need_no_seed(name, group):
    assert_agree(workbench(name), oracle(name, group).drop("sd_ratio", errors="ignore"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("iris", 1.270866644), ("wine", 1.350869704), ("breast_cancer", 1.513240634)],
)
def test_sd_ratio_follows_the_formula_not_pymfe(name, expected):
    assert_agree(workbench(name), pd.Series({"sd_ratio": expected}))


def test_canonical_correlations_are_exact():
    found, _ = measure_bench(workbench("wine"), ["can_cor.mean", "can_cor.sd", "w_lambda"])

    assert list(found) == pytest.approx([0.923167014, 0.036689649, 0.019340905], abs=1e-8)


@pytest.mark.parametrize("name", TABLES)
def test_our_tree_has_the_shape_of_scikit_learns(name):
    expected = oracle(name, "model-based")
    decided_by_ties = expected.index.str.match("nodes_repeated|var_importance")

    assert_agree(workbench(name), expected[~decided_by_ties])


@pytest.mark.parametrize("name", TABLES)
def test_all_tree_measures_given_the_same_tree(name, monkeypatch):
    monkeypatch.setattr(model_based, "grow", lambda *_: sklearn_tree(*load(name)))

    assert_agree(workbench(name), oracle(name, "model-based"))


@pytest.mark.parametrize("name", TABLES)
def test_landmarks_that_need_no_seed(name):
    expected = oracle(name, "landmarking").filter(regex="linear_discr|naive_bayes|one_nn")

    assert_agree(workbench(name), expected)


def test_all_landmarks_given_the_same_trees_and_random_column(monkeypatch):
    X, y = load("no_ties")
    monkeypatch.setattr(landmarking, "grow", lambda _, rows: sklearn_tree(X[rows], y[rows]))
    monkeypatch.setattr(
        landmarking, "sample", lambda n, _: np.random.RandomState(0).randint(0, n, 1)
    )

    assert_agree(workbench("no_ties"), oracle("no_ties", "landmarking"))


def test_our_trees_choose_the_same_best_columns():
    assert_agree(
        workbench("no_ties"), oracle("no_ties", "landmarking").filter(regex="best_node|elite")
    )
