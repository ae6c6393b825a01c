"""Standings, reasons and borders: what tells a user why."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import metarec
from metarec.advice import placement
from metarec.advice.borders import contenders, find_plane
from metarec.advice.reasons import trial_sentences
from metarec.classifiers.metrics import METRICS
from metarec.features.column_summary import summarise
from metarec.tables.preparing import prepare


@pytest.fixture(scope="module")
def dated(make_loans):
    table = make_loans()
    days = np.random.default_rng(0).integers(0, 900, len(table))
    table["opened"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    return metarec.profile(table, "outcome")


@pytest.mark.parametrize(
    ("stored", "standing"),
    [
        ([2] * 71 + [3] * 29, "The same as in 71% of stored tables."),
        ([2] * 3 + [3] * 90 + [1] * 7, "Lower than in 90% of stored tables."),
        ([1] * 60 + [3] * 40 + [np.nan] * 50, "Higher than in 60% of stored tables."),
        ([1] * 5, "Higher than in all stored tables."),
        ([np.nan], "No stored table has it."),
    ],
)
def test_equal_values_are_not_counted_as_beaten(dated, stored, standing):
    base = SimpleNamespace(profiles=pd.DataFrame({"nr_class": stored}))

    assert placement.placed(dated, base).set_index("key").standing["nr_class"] == standing


def test_the_count_of_columns_says_that_a_date_has_parts(dated):
    base = SimpleNamespace(profiles=pd.DataFrame({"nr_attr": [3]}))

    row = placement.placed(dated, base).set_index("key").loc["nr_attr"]

    assert (row["name"], row.value) == ("Parts of your 5 columns", 8)
    assert "“opened”" in row.description


def test_a_trial_is_told_by_its_place_and_by_the_rankings_name():
    scores = pd.Series({"forest": 0.9, "deep": 0.8, "shallow": 0.8, "linear": 0.7, "tight": 0.6})

    told = trial_sentences(scores, "random_forest")

    assert told["forest"] == (
        "In a quick trial on your rows, a small version of Extra trees came first of 5 methods. "
        "Random forest works in much the same way."
    )
    assert "Deep boosted trees came joint second of 5" in told["deep"]
    assert "Tight support vectors came last of 5 methods. Where it struggles" in told["tight"]
    assert "tight" not in trial_sentences(scores, "svm")
    assert trial_sentences(scores * 0, "svm") == {}


def plane_of(table, metric="accuracy"):
    dataset = prepare(table, "y")
    return find_plane(dataset, summarise(dataset), METRICS[metric])


def share_answered(plane, classifier, label):
    return (plane.border(classifier) == plane.classes.index(label)).mean()


def test_borders_show_a_ring_on_the_two_columns_that_make_it():
    table = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (900, 4)), columns=list("abcd"))
    plane = plane_of(table.assign(y=np.where(table.b**2 + table.d**2 < 0.4, "in", "out")))
    across, up = np.meshgrid(plane.across.values, plane.up.values)

    assert {plane.across.name, plane.up.name} == {"b", "d"}
    inside = plane.border("svm") == plane.classes.index("in")
    assert (inside == (across**2 + up**2 < 0.4)).mean() > 0.95
    assert share_answered(plane, "logistic", "in") < 0.05


def test_a_rare_class_gets_the_ground_that_its_metric_gives_it():
    random = np.random.default_rng(0)
    rare = np.arange(2000) < 100
    table = pd.DataFrame(
        {
            "a": np.where(random.random(2000) < 0.1, np.nan, random.normal(rare)),
            "town": random.choice(["Bern", "Chur", None], 2000),
            "y": np.where(rare, "rare", "usual"),
        }
    )
    plain, balanced = plane_of(table), plane_of(table, "balanced_accuracy")

    assert balanced.up.categories == ["Bern", "Chur"]
    assert share_answered(plain, "logistic", "rare") < 0.1
    assert 0.35 < share_answered(balanced, "logistic", "rare") < 0.6
    assert plane_of(table.drop(columns="town")) is None


def test_relatives_are_drawn_once():
    ranked = ["xgboost", "xgboost_deep", "extra_trees", "random_forest", "knn", "svm"]

    assert contenders(ranked) == ["xgboost", "extra_trees", "knn"]
