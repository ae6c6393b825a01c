"""Expected scores on tables that teach far more than the trials' sample of them does."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import metarec


def weak_effects(rows, columns, categories, noise=False):
    """Every category has a small effect of its own, and the class is the sign of their sum."""
    random = np.random.default_rng(0)
    codes = random.integers(categories, size=(rows, columns))
    total = random.normal(size=(columns, categories))[np.arange(columns), codes].sum(axis=1)
    table = pd.DataFrame(codes).map("v{}".format).add_prefix("c")
    return table.assign(y=(random.permutation(total) if noise else total) > np.median(total))


@pytest.mark.parametrize(
    "table",
    [weak_effects(6_000, 30, 30), weak_effects(3_000, 2, 200), weak_effects(3_000, 2, 200, True)],
    ids=["more rows", "more categories", "noise"],
)
def test_logistic_regression_is_promised_what_it_scores_on_all_the_table(table):
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
    real = cross_val_score(model, table.drop(columns="y"), table.y).mean()

    ranking = metarec.recommend(table, "y", group=False).ranking.set_index("classifier")

    assert ranking.expected["logistic"] == pytest.approx(real, abs=0.1)


def test_a_table_that_the_trials_see_whole_has_no_more_to_gain():
    trials = metarec.profile(weak_effects(300, 3, 5), "y").trials.results()

    assert trials["whole.accuracy"] == trials["linear.accuracy"] > 0.8
