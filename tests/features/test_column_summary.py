from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, entropy
from sklearn.metrics import mutual_info_score

from metarec.features.column_summary import NO_SIGN, coded, headline, information, shape, summarise
from metarec.tables.preparing import prepare


def test_information_is_theils_u_less_chance_with_the_g_test():
    random = np.random.default_rng(0)
    y = random.integers(0, 3, 400)
    codes = np.where(random.random(400) < 0.3, y, random.integers(0, 5, 400))
    chance = (5 - 1) * (3 - 1) / (2 * 400)

    share, p_value = information(codes, y)

    doubt = entropy(np.bincount(y))
    assert share == pytest.approx((mutual_info_score(codes, y) - chance) / (doubt - chance))
    g_test = chi2_contingency(pd.crosstab(codes, y), lambda_="log-likelihood")
    assert p_value == pytest.approx(g_test.pvalue)


@given(st.lists(st.tuples(st.floats(-1e30, 1e30) | st.just(np.nan), st.integers(0, 3)), min_size=1))
def test_what_any_column_says_lies_between_nothing_and_all(rows):
    values, y = zip(*rows, strict=True)

    share, p_value = information(coded(pd.Series(values, dtype=float)), np.array(y))

    assert 0 <= share <= 1
    assert 0 <= p_value <= 1


@pytest.fixture(scope="module")
def claims():
    """One row in twenty is fraud. Only “noise” has nothing to do with that."""
    random, n = np.random.default_rng(0), 1500
    fraud = random.random(n) < 0.05
    mondays = pd.Timestamp("2020-01-06") + pd.to_timedelta(random.integers(0, 150, n) * 7, "D")
    days = np.where(fraud, random.integers(4, 7, n), random.integers(0, 6, n))
    words = [*map("".join, product("bcdfg", "aeiou"))]
    table = pd.DataFrame(
        {
            "noise": np.where(np.arange(n) % 4, random.normal(size=n), np.nan),
            "amount": random.normal(2 * fraud).round(3),
            "filed": mondays + pd.to_timedelta(days, "D"),
            "channel": np.where(random.random(n) < 0.1 + 0.5 * fraud, "phone", "web"),
            "story": [
                " ".join([*random.choice(words, 12), *["stolen"] * (f and random.random() < 0.8)])
                for f in fraud.tolist()
            ],
            "fraud": np.where(fraud, "yes", "no"),
        }
    )
    return prepare(table, "fraud", keep=["story"])


def test_every_kind_of_column_is_judged_by_a_rare_class(claims):
    summary = summarise(claims).set_index("column")

    assert list(summary.index[summary.verdict == NO_SIGN]) == ["noise"] == [summary.index[-1]]
    assert summary.says["amount"] > 0.3
    assert summary.missing.to_dict() == dict.fromkeys(summary.index, 0) | {"noise": 0.25}
    assert "weekday" in summary.feature["filed"]
    assert headline(summary.reset_index()[-1:], "y") == "No column says much about “y” by itself."


def test_a_picture_counts_the_rows_of_each_class(claims):
    shapes = {r.column: shape(claims, r.column, r.feature) for r in summarise(claims).itertuples()}
    by_channel = pd.crosstab(claims.features.channel, claims.labels)

    assert shapes["channel"].counts.to_dict() == by_channel.to_dict()
    assert shapes["amount"].counts.sum().to_dict() == claims.class_counts.to_dict()
    assert shapes["noise"].counts.sum(axis=None) == 1125
    assert (shapes["filed"].part, len(shapes["filed"].counts)) == ("weekday", 7)
    assert shapes["story"].counts.index[0] == "stolen"
    over_time = shape(claims, "filed", claims.feature_names["filed"][0]).counts
    assert over_time.index[0].year == 2020


def test_amounts_of_very_different_sizes_are_drawn_on_a_log_scale():
    amounts = np.exp(np.random.default_rng(0).normal(5, 2, 2000)).round(2)
    dataset = prepare(pd.DataFrame({"amount": amounts, "y": ["a", "b"] * 1000}), "y")

    drawn = shape(dataset, "amount", "amount")

    assert drawn.is_log
    assert drawn.counts.sum(axis=None) == 2000
    assert 50 < drawn.counts.sum(axis=1).idxmax() < 450
