import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from sklearn.base import clone
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import LeaveOneOut, StratifiedKFold, cross_val_predict
from sklearn.model_selection import cross_validate as sklearn_cross_validate

from metarec import CLASSIFIERS, InputError, make_classifier
from metarec.classifiers.bagged_network import _forward, _gradients
from metarec.classifiers.boosted_forest import PUBLISHED, BoostedForest
from metarec.classifiers.kernel_ridge import _choose
from metarec.classifiers.metrics import METRICS
from metarec.classifiers.self_tuning import SELF_TUNING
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
    X, y, plain = loans.drop(columns="outcome"), loans.outcome, ["accuracy", "roc_auc"]
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    expected = sklearn_cross_validate(make_classifier(key), X, y, cv=folds, scoring=plain)

    found = cross_validate(CLASSIFIERS[key], prepare(loans, "outcome"))

    for metric in plain:
        assert list(found[metric]) == pytest.approx(expected[f"test_{metric}"])


@pytest.mark.parametrize("key", ["c45", "svm"])
def test_a_class_that_a_fold_never_trains_on(loans, key):
    loans.loc[0, "outcome"] = "middle"

    found = cross_validate(CLASSIFIERS[key], prepare(loans, "outcome"))

    assert found[list(METRICS)].drop(columns="log_loss").stack().between(0, 1).all()
    assert found.log_loss.max() < 2


@pytest.mark.parametrize("key", [candidate.key for candidate in SELF_TUNING])
@pytest.mark.parametrize("y", [[0, 1], [0, 0, 0, 1], [0, 1, 2, 2, 2]])
def test_those_that_tune_themselves_cope_with_a_handful_of_rows(key, y):
    X = pd.DataFrame({"a": np.arange(len(y)) * 1.5, "same": 1.0})

    found = make_classifier(key).fit(X, y).predict_proba(X)

    assert found.sum(axis=1) == pytest.approx(np.ones(len(y)), abs=1e-5)


@pytest.mark.parametrize("key", ["svm_smooth", "kernel_ridge", "splines"])
def test_a_table_with_far_more_columns_than_rows(key):
    random, y = np.random.default_rng(0), np.arange(90) % 3
    X = random.normal(size=(90, 1_500)) + 0.3 * random.normal(size=(3, 1_500))[y]

    model = CLASSIFIERS[key].pipeline().fit(pd.DataFrame(X[:45]), y[:45])

    assert model.score(pd.DataFrame(X[45:]), y[45:]) > 0.9


def test_kernel_ridges_leave_one_out_equals_refitting():
    random = np.random.default_rng(0)
    X, marks = random.normal(size=(25, 3)), random.normal(size=(25, 2))

    gamma, penalty, left_out = _choose(X, marks)

    ridge = KernelRidge(alpha=penalty, kernel="rbf", gamma=gamma)
    assert left_out == pytest.approx(cross_val_predict(ridge, X, marks, cv=LeaveOneOut()))


def test_the_networks_gradients_equal_finite_differences():
    random = np.random.default_rng(0)
    shapes = [(1, 3, 4), (1, 1, 4), (1, 4, 4), (1, 1, 4), (1, 4, 2), (1, 1, 2)]
    params, X = [random.normal(size=s) for s in shapes], random.normal(size=(1, 6, 3))
    marks = np.eye(2)[[[0, 1, 1, 0, 1, 0]]]

    def loss(first):
        chances = _forward([first.reshape(shapes[0]), *params[1:]], X)[-1]
        return -np.log((chances * marks).sum(axis=2)).mean()

    expected = approx_fprime(params[0].ravel(), loss)
    assert _gradients(params, X, marks)[0].ravel() == pytest.approx(expected, abs=1e-5)


def test_the_hybrids_published_values_reach_xgboost():
    settings = BoostedForest(**PUBLISHED).booster(n_columns=13).get_params()
    names = ["num_parallel_tree", "n_estimators", "learning_rate", "reg_lambda", "reg_alpha"]

    assert [settings[name] for name in names] == [300, 500, 0.001, 1, 0]
    assert int(13 * settings["colsample_bynode"]) == 2
