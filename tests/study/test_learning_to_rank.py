import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, ndcg_score

from metarec.study.benchmark.annealing import NeighbourScore, anneal, distinct, elbow
from metarec.study.benchmark.ranking_quality import grades_of, ranking_quality


@given(st.lists(st.integers(0, 4), min_size=5, max_size=14).filter(any))
def test_measures_agree_with_scikit_learn(grades):
    grades, order = np.array(grades), -np.arange(len(grades))

    found = ranking_quality(grades)

    assert found["ndcg_3"] == pytest.approx(ndcg_score([2**grades - 1], [order], k=3))
    assert found["map"] == pytest.approx(average_precision_score(grades > 0, order))
    assert found["precision_5"] == np.count_nonzero(grades[:5]) / 5


def test_grades():
    assert grades_of(pd.DataFrame([[0.9, 0.897, 0.89, 0.885, 0.5]])).iloc[0].tolist() == [
        4,
        3,
        2,
        1,
        0,
    ]


def test_annealing_finds_the_two_features_that_matter():
    X = np.random.default_rng(0).normal(size=(200, 15))
    score = NeighbourScore(X, X[:, 3] + X[:, 11], np.arange(200))

    assert list(np.flatnonzero(anneal(score, 15, steps=400))) == [3, 11]
    assert anneal(score, 15, steps=100, most=1).sum() == 1


def test_the_elbow_and_repeated_features():
    X = np.random.default_rng(0).normal(size=(50, 2))

    assert elbow(np.array([10, 5, 2, 1.8, 1.7, 1.6])) == 2
    assert list(distinct(np.column_stack([X, -2 * X[:, 0], np.zeros(50)]))) == [
        True,
        True,
        False,
        False,
    ]
