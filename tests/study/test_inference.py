import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

from metarec.study import inference
from metarec.study.paper.regressors import GaussianNeighbours
from metarec.study.standings import record_of, standings, winners


@pytest.fixture
def blocks():
    random = np.random.default_rng(0)
    values = random.normal(size=(15, 4)) + 5 * random.normal(size=(15, 1)) + [0, 0.3, 0.6, 1.2]
    return pd.DataFrame(values, columns=list("abcd")).rename_axis(index="block", columns="method")


def long(table):
    return table.stack().reset_index(name="y")


def test_blocked_anova_agrees_with_statsmodels(blocks):
    expected = anova_lm(smf.ols("y ~ C(block) + method", long(blocks)).fit()).loc["method"]

    assert inference.blocked_anova(blocks) == pytest.approx((expected["F"], expected["PR(>F)"]))


def test_dunnett_uses_the_blocked_models_t_values(blocks):
    expected = smf.ols("y ~ C(block) + method", long(blocks)).fit().tvalues.filter(like="method")

    assert list(inference.blocked_dunnett(blocks, "a").statistic) == pytest.approx(list(expected))


def test_dunnett_p_agrees_with_scipy_on_independent_samples():
    control, *others = np.random.default_rng(0).normal([[0], [0.5], [1], [1.5]], size=(4, 8))
    expected = stats.dunnett(*others, control=control, rng=0)

    assert [inference.dunnett_p(t, 3, 28) for t in expected.statistic] == pytest.approx(
        expected.pvalue, abs=5e-4
    )


@pytest.mark.parametrize(("t", "freedom"), [(0.5, 10), (2, 40), (8, 6000), (20, 6000)])
def test_one_comparison_is_students_t_even_far_in_the_tail(t, freedom):
    assert inference.dunnett_p(t, 1, freedom) == pytest.approx(
        2 * stats.t.sf(t, freedom), rel=1e-4, abs=0
    )


def test_rank_anova_agrees_with_statsmodels(blocks):
    ranks = long(blocks.rank(axis=1))
    ranks = ranks.assign(first=ranks.method.isin(["a", "b"]), second=ranks.method.isin(["b", "d"]))
    expected = anova_lm(smf.ols("y ~ C(block) + first * second", ranks).fit()).loc["second"]

    assert inference.rank_anova(blocks, ["b", "d"])[1:] == pytest.approx(
        (expected["F"], expected["PR(>F)"])
    )


def test_copies_within_a_family_add_no_certainty():
    values = pd.Series(np.random.default_rng(0).normal(size=200))
    copies = pd.concat([values] * 4)

    assert inference.family_error(copies, copies.index) == pytest.approx(values.sem())
    expected = values.mean() + np.array([-1.96, 1.96]) * values.sem()
    assert inference.family_interval(copies, copies.index) == pytest.approx(expected, abs=0.015)


def test_gaussian_neighbours_by_hand():
    model = GaussianNeighbours().fit(np.array([[0.0], [1], [2], [4]]), np.array([1.0, 0, 0, 9]))

    assert model.predict([[0.0]]) == pytest.approx(1 / (1 + np.exp(-1 / 32) + np.exp(-4 / 32)))


def test_ties_are_shared():
    scores = pd.DataFrame({"a": [0.9, 0.1 + 0.2, 0.5], "b": [0.8, 0.3, 0.4], "c": [0.1, 0.2, 0.6]})

    assert standings(scores).wins.to_dict() == {"a": 1.5, "c": 1, "b": 0.5}
    assert list(winners(scores)) == [("a",), ("a", "b"), ("c",)]
    assert list(record_of(scores, "a").loc["b"]) == pytest.approx([2 / 3, 1 / 3, 0])
