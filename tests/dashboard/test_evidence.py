"""The evidence pages. Each headline is held to figures that are worked out here from the files."""

import base64
import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from metarec import CLASSIFIERS, recommend
from metarec.dashboard import ui
from metarec.metabase.store import MetaBase
from metarec.paths import DATA
from metarec.study.costs import costs_of

VIEWS = {
    "classifiers": ("view", ["Who wins where", "Two classifiers", "Cheat sheet", "Every score"]),
    "does_it_work": ("test", ["metarec's advice", "The paper's experiment"]),
    "importance": ("of", ["metarec's advice", "The paper's view", "How few are enough?"]),
    "runtime": ("", [""]),
    "dataset_map": ("", [""]),
}


def mean_accuracy(folder):
    scores = pd.read_parquet(folder / "scores.parquet")
    return scores.pivot_table("accuracy", "dataset", "classifier").round(10)


@pytest.fixture(scope="module")
def accuracy():
    return mean_accuracy(DATA)


@pytest.fixture(scope="module")
def firsts():
    """Each method's first pick by accuracy, by scheme and table."""
    rows = pd.read_parquet(DATA / "study/predictions.parquet")
    rows = rows[(rows["rank"] == 1) & (rows.metric == "accuracy")]
    return rows.set_index(["method", "scheme", "dataset"]).classifier.sort_index()


def score_of(picks, accuracy):
    accuracy = accuracy.dropna()
    return 100 * np.mean([accuracy.at[table, picks[table]] for table in accuracy.index])


@pytest.fixture
def show(open_app, go):
    """Open a page with these choices, and return its text. ``show.app`` is the visitor's app."""

    def show(page, **choices):
        for key, value in choices.items():
            show.app.session_state[key] = value
        return go(show.app, page)

    show.app = open_app()
    return show


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def numbers(values):
    if isinstance(values, dict):
        return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"])
    return np.array(values)


def stars(app):
    return [t for chart in charts(app) for t in chart["data"] if t.get("name") == "Your table"]


def test_wins_and_pairs(show, accuracy):
    scores = accuracy.dropna()
    best = scores.eq(scores.max(axis=1), axis=0)
    wins = best.div(best.sum(axis=1), axis=0).mean()
    lead = scores.knn - scores.svm

    text = show("classifiers")
    assert CLASSIFIERS[wins.idxmax()].name in text
    assert f"on {wins.max():.0%} of {len(scores)} tables" in text
    assert (
        f"on {(lead > 0).mean():.0%} of the tables, ties on {(lead == 0).mean():.0%} and loses on "
        f"{(lead < 0).mean():.0%}"
    ) in show("classifiers", view="Two classifiers", first="knn", second="svm")


def test_the_advice_is_judged_on_the_held_back_rows_of_all_tables(show, firsts):
    held_back = mean_accuracy(DATA / "fresh")
    lead = score_of(firsts["default", "holdout"], held_back)
    lead -= 100 * held_back.dropna().random_forest.mean()

    assert (
        f"held-back rows of {len(held_back.dropna())} tables that it had not seen, metarec's "
        f"first pick scored {lead:.1f} points better than a random forest"
    ) in show("does_it_work")


def test_the_cheat_sheet_gives_its_own_regret(show, accuracy, firsts):
    best = 100 * accuracy.dropna().max(axis=1).mean()
    sheet, full = (
        best - score_of(firsts[m, "family"], accuracy) for m in ("cheat_sheet", "default")
    )

    text = show("classifiers", view="Cheat sheet")

    assert (
        f"ends {sheet:.1f} points behind the best classifier. The full advice ends {full:.1f}"
        in text
    )


def test_the_cost_of_the_whole_advice(show):
    base = MetaBase.shipped()
    costs = base.costs.set_index("dataset")
    advice = costs.standard_seconds + costs.clustering_seconds + base.trials.cpu_seconds
    ratio = base.scores.groupby("dataset").cpu_seconds.sum() / advice

    assert f"typically {ratio.median():,.0f} times quicker" in show("runtime")


def test_the_weightiest_measure_leads_and_a_chosen_one_stays(show):
    rows = pd.read_parquet(DATA / "study/advice_importance.parquet")
    rows = rows.query("metric == 'accuracy' and target == 'knn' and level == 'measure'")
    rows = rows.nlargest(10, "increase")

    text = show("importance", lead="knn")
    ranked = charts(show.app)[0]
    assert list(numbers(ranked["data"][0]["x"])) == list(rows.increase)
    label = ranked["layout"]["annotations"][0]["text"].replace("<br>", " ")
    assert f"#### “{label.rpartition(':')[0]}” says most" in text

    picker = show.app.selectbox(key="measure")
    assert all(any(key in option for option in picker.options) for key in ("one_nn", "c_index"))
    picker.set_value("c_index").run()
    show.app.selectbox(key="lead").set_value("svm").run()
    show("runtime")
    show("importance", of="The paper's view")
    assert show.app.selectbox(key="measure").value == "c_index"


def test_a_card_and_the_map_call_a_tie_a_tie(show, accuracy, firsts):
    tied = (accuracy.loc["mushroom"] == accuracy.loc["mushroom"].max()).sum()

    text = show("dataset_map", table="mushroom")

    assert f"**A tie of {tied}**, at 100.0%" in text
    assert f"advised **{CLASSIFIERS[firsts['default', 'family', 'mushroom']].name}**" in text
    hovers = [h for chart in charts(show.app) for t in chart["data"] for h in t["hovertext"]]
    assert f"A tie of {tied}" in next(h for h in hovers if h.startswith("<b>mushroom</b>"))


def test_advice_that_is_borrowed_is_shown_in_the_score_that_it_comes_from(show):
    stored = set(pd.read_csv(DATA / "study/contest.csv").metric)

    by_loss = show("does_it_work", score="log_loss")
    notes = " ".join(note.value for note in show.app.info)

    borrowed = "log_loss" not in stored
    assert ("these figures are in ROC AUC" in notes) == borrowed
    assert (by_loss == show("does_it_work", score="roc_auc")) == borrowed


def test_every_view_marks_your_table_and_offers_its_numbers_by_name(
    show, open_app, loans, monkeypatch
):
    show.app, offered = open_app(loans), []
    monkeypatch.setattr(ui, "download", lambda table, *_: offered.append(table))
    marked = set()

    for page, (key, views) in VIEWS.items():
        for view in views:
            assert "#### " in show(page, **({key: view} if key else {}))
            lit = any("Your table" in html.proto.body for html in show.app.get("html"))
            marked |= {(page, view)} if lit or stars(show.app) else set()

    every = {(page, view) for page, (_, views) in VIEWS.items() for view in views}
    assert {view for page, view in every - marked if page != "does_it_work"} == {
        "How few are enough?"
    }
    cells = {str(cell) for table in offered for cell in [*table, *table.head(20).to_numpy().flat]}
    assert not cells & {*CLASSIFIERS, "default", "forest_all", "dataset", "sil"}
    assert "loans" not in str(show.app.query_params) and "outcome" not in str(show.app.query_params)


def test_compiling_is_not_counted_as_the_cost_of_advice(loans):
    advice = recommend(loans, "outcome")
    after_installing = replace(advice, profile=replace(advice.profile, seconds=9_999))

    costs = costs_of(after_installing)

    assert 0 < costs["all"] < costs.advice < 9_999
    assert costs.candidates == pytest.approx(10 * advice.ranking.seconds.sum())


def test_your_own_meta_base_is_shown_and_offers_its_study(show, tmp_path, monkeypatch):
    shipped = MetaBase.shipped()
    own = shipped.without(shipped.tables.index[40:])
    replace(own, scores=own.scores[own.scores.classifier.isin(["knn", "svm"])]).save(tmp_path)
    monkeypatch.setenv("METAREC_METABASE", str(tmp_path))

    assert "of 40 tables" in show("classifiers", table=own.tables.index[0])
    for page in ("does_it_work", "importance", "runtime", "dataset_map"):
        assert "It lacks c45 on 40 tables" in show(page, table=None)
        assert show.app.code[0].value == f"metarec study --metabase {tmp_path}"


def test_other_tools_come_first_when_they_have_been_run(show, tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    runs = {"dataset": list("aabb"), "contender": ["metarec", "autogluon"] * 2}
    scores = dict.fromkeys(["accuracy", "balanced_accuracy", "roc_auc", "brier"], [0.7, 0.8] * 2)
    pd.DataFrame(runs | scores).assign(corpus="business", cpu_seconds=1).to_csv(
        tmp_path / "rivals.csv", index=False
    )
    monkeypatch.setenv("METAREC_METABASE", str(tmp_path))

    first = show("does_it_work").split("####")[1]

    assert "10.0 points worse than AutoGluon on 2 business tables (ROC AUC)" in first
