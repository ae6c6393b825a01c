import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from metarec import ICNBCF, InputError
from metarec.groups.closeness import closeness, positive

CENTRES = [[0, 0, 0], [10, 0, 5], [0, 10, 10]]


def test_closeness_worked_by_hand():
    """T = (4, 16) and p = 1/2, so c = (2 - 1) / 1 and (8 - 9) / 2, with weights 2 and 4."""
    assert closeness(np.array([1.0, 9]), np.array([3.0, 7])) == pytest.approx((2 + 4 / 4) / 6)


@given(st.integers(0, 10**6))
def test_closeness_is_symmetric_and_sees_size_only_with_complements(seed):
    first, second = np.random.default_rng(seed).uniform(0.1, 5, (2, 6))

    assert closeness(first, second) == pytest.approx(closeness(second, first))
    assert closeness(first, 2 * first) == pytest.approx(0)
    assert closeness(positive(first), positive(2 * first)) > 1e-4


@pytest.mark.parametrize("n_components", [None, 2])
def test_finds_blobs_whatever_the_units(n_components):
    X, y = make_blobs(300, centers=CENTRES, random_state=0)

    model = ICNBCF(n_components=n_components).fit(X * [1, 1e6, 1e-3] - 50)

    assert adjusted_rand_score(y, model.labels_) == 1


def test_later_rows_join_or_start_a_group_and_no_earlier_row_moves():
    X, y = make_blobs(600, centers=CENTRES, random_state=0)
    model = ICNBCF().partial_fit(X[:200])
    first, threshold = model.labels_, model.threshold_

    later = model.partial_fit(X[200:]).labels_
    assert adjusted_rand_score(y, np.append(first, later)) == 1
    assert list(ICNBCF(first_rows=200).fit(X).labels_) == [*first, *later]

    model.partial_fit([[30, 30, -30], [30, 31, -30], X[0] + 1e-4, [0, 0, 0]])
    assert list(model.labels_[:3]) == [3, 3, first[0]]
    assert list(model.outliers_) == [True, False, False, False]
    assert list(model.near_duplicates_) == [False, False, True, False]
    assert model.threshold_ == threshold


def test_naive_bayes_gives_a_row_between_two_groups_to_the_wider():
    random = np.random.default_rng(0)
    X = np.append(random.normal(0, 0.01, 100), random.normal(10, 2, 100))[:, None]
    model = ICNBCF(threshold=0.03).fit(X)
    narrow, wide = model.labels_[[0, -1]]

    assert model.predict([[4]]) == narrow != wide
    assert model.partial_fit([[4]]).labels_ == wide


def test_a_given_threshold_decides_the_number_of_groups():
    X, _ = make_blobs(90, centers=CENTRES, random_state=0)

    assert [ICNBCF(t).fit(X).n_clusters_ for t in (10, 1e-12)] == [1, 90]
    with pytest.raises(InputError, match="above zero"):
        ICNBCF(0).fit(X)


@pytest.mark.filterwarnings("ignore")
def test_passes_the_checks_of_scikit_learn():
    results = check_estimator(ICNBCF(), on_fail=None)

    assert [r["check_name"] for r in results if r["status"] == "failed"] == []
