"""Bands, the cheat sheet and the comparisons with rivals, on cases that can be worked by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metarec.metabase.store import MetaBase
from metarec.study import atlas, headlines
from metarec.study.bands import Bands
from metarec.study.benchmark import cheat_sheet, rivals
from metarec.study.benchmark.judging import judge
from metarec.study.benchmark.targets import by_method
from metarec.study.standings import standings
from metarec.study.subsets import UNSEEN
from metarec.study.views import who_won


def base_of(accuracy):
    scores = accuracy.rename_axis(index="dataset", columns="classifier").stack()
    about = {"family": accuracy.index, "origin": "here", "rows": 9, "features": 2, "classes": 2}
    return replace(
        MetaBase.empty(),
        tables=pd.DataFrame(about, accuracy.index),
        scores=scores.reset_index(name="accuracy"),
    )


@given(st.lists(st.integers(0, 3) | st.floats(-1e6, 1e6), min_size=1, max_size=60))
def test_bands_are_in_order_and_none_is_empty(numbers):
    values = pd.Series(numbers, dtype=float)

    bands = Bands(values)

    assert len(bands.sizes) == len(set(bands.names)) <= 5
    assert bands.of_tables[values.sort_values().index].is_monotonic_increasing
    assert [*map(bands.place_of, values)] == list(bands.of_tables)


def test_bands_by_hand():
    bands = Bands(pd.Series([2, 2, 2, 2, 2, 2, 3, 3, 5, 9, np.nan]))
    scores = pd.DataFrame({"a": [0.9] * 6 + [0.5] * 5, "b": [0.5] * 8 + [0.7] * 3})

    assert bands.sizes.to_dict() == {"2": 6, "3": 2, "Over 3": 2}
    assert list(bands.wins(scores).a) == [1, 0.5, 0]
    assert list(bands.leads(scores).a) == pytest.approx([20, 0, -10])


def test_a_cheat_sheet_asks_only_what_changes_the_answer():
    answered = pd.DataFrame({"large": [True, False] * 20, "wide": [True] * 20 + [False] * 20})
    lead = np.where(answered.large, 0.05, -0.05) * (1 + answered.wide)
    scores = pd.DataFrame({"svm": 0.7 + lead, "knn": 0.7})

    sheet = cheat_sheet.learn(answered, scores)

    assert sheet.fillna("").to_numpy().tolist() == [
        ["/", "large", "", 40],
        ["/y", "", "svm knn", 20],
        ["/n", "", "knn svm", 20],
    ]
    assert cheat_sheet.preferences(sheet, answered).idxmax(axis=1).equals(scores.idxmax(axis=1))


def test_leads_are_on_the_tables_that_a_rival_ran_on():
    accuracy = {"random_forest": [0.8, 0.7, 0.9], "svm": [0.9, 0.6, 0.86]}
    base = base_of(pd.DataFrame(accuracy, ["a", "b", "c"]))
    firsts = {"default": ["svm", "random_forest", "svm"], "best_fixed": ["svm"] * 3}
    predictions = pd.DataFrame(
        {"method": method, "dataset": table, "classifier": key, "rank": 1 if key == first else 2}
        for method, picks in firsts.items()
        for table, first in zip("abc", picks, strict=True)
        for key in accuracy
    ).assign(metric="accuracy", low=np.nan)
    flaml = pd.DataFrame({"dataset": ["a", "c"], "accuracy": [0.85, 0.87]})

    judged = judge(base, base, predictions, ["a"], flaml)

    ours, rival = by_method(judged).loc["default"], by_method(judged).loc["flaml_zero_shot"]
    assert (ours.regret, ours.over_forest, ours.over_fixed) == pytest.approx((4 / 3, 2, 10 / 3))
    assert (rival.tables, rival.over_ours, rival.over_ours_error) == pytest.approx((2, -2, 3))
    assert by_method(judged, subset=UNSEEN).over_forest["default"] == pytest.approx(-2)


def test_leads_over_other_tools():
    runs = pd.DataFrame(
        {
            "dataset": list("aabbc"),
            "contender": ["metarec", "autogluon"] * 2 + ["metarec"],
            "roc_auc": [0.9, 0.88, 0.7, 0.7, 0.1],
            "brier": [0.1, 0.2, 0.3, 0.3, 0.9],
            "cpu_seconds": [1, 10, 5, 20, 99],
        }
    ).assign(corpus="business", accuracy=0.5, balanced_accuracy=0.5)

    leads = rivals.leads(runs, pd.Series(dtype="str"))

    by_score = leads.set_index("score")[["tables", "lead", "error", "time"]]
    assert list(by_score.loc["roc_auc"]) == pytest.approx([2, 1, 1, 0.2])
    assert by_score.lead["brier"] == pytest.approx(5)
    assert "about the same (+1.0 points) as AutoGluon on 2" in headlines.about_rivals(leads)


def test_a_tie_goes_to_no_one():
    accuracy = {"extra_trees": [1, 0.9, 0.5], "random_forest": [1, 0.9, 0.5], "svm": [1, 0.8, 0.6]}
    accuracy = pd.DataFrame(accuracy, ["a", "b", "c"])

    tables = atlas.with_details(
        pd.DataFrame({"dataset": list("abc"), "region": 1}), base_of(accuracy)
    )

    assert list(tables.winners.map(who_won)) == [
        "A tie of 3",
        "A tie of 2",
        "Support vector machine",
    ]
    assert list(tables.kind) == [atlas.TIE, "Forest", "Support vectors"]
    assert "Extra trees and Random forest tie" in headlines.about_classifiers(
        standings(accuracy[:2])
    )
