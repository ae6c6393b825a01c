"""Reasons for a row, the learning curve, and the report."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

import metarec
from metarec.errors import InputError
from metarec.report.writing import report
from metarec.tables.preparing import prepare
from metarec.training import learning_curve
from metarec.training.checking import plan_for
from metarec.training.explanations import explain, usual_values
from metarec.training.job import Job
from metarec.training.learning_curve import LearningCurve
from metarec.training.model import Model
from metarec.training.training import check_and_train


def trained_on(table, target="outcome", **options):
    plan = plan_for(table, target, **{"classifiers": "logistic", "folds": 3, **options})
    return Job(lambda job: check_and_train(plan, 600, job).with_importance(job), workers=0).wait()


@pytest.fixture(scope="module")
def table(make_loans):
    """Every kind of column, written as people do, with gaps."""
    table, random = make_loans(150), np.random.default_rng(1)
    words = np.array(
        [
            "the",
            "client",
            "rang",
            "about",
            "late",
            "fees",
            "and",
            "asked",
            "for",
            "more",
            "time",
            "today",
        ]
    )
    return table.assign(
        income=[f"{income:.2f}".replace(".", ",") for income in table.income],
        rate=[f"{100 * rate:.0f}%" for rate in table.rate],
        age=table.age.mask(table.index % 3 == 0),
        town=table.town.mask(table.index % 7 == 0),
        opened=pd.date_range("2020-01-13", periods=150, freq="3D")[
            random.permutation(150)
        ].strftime("%d/%m/%Y"),
        channels=random.choice(
            ["Email; Phone", "Email", "Phone", "Post; Phone", "Post; Email; Phone"], 150
        ),
        note=[" ".join(random.choice(words, 9)) for _ in range(150)],
        client=[f"SECRET-{number:04}" for number in range(150)],
    )


@pytest.fixture(scope="module")
def trained(table):
    return trained_on(table)


def test_pushes_are_the_shapley_values_of_a_case_worked_by_hand():
    """For 2a + bc from usual zeros, a gets 2a, and b and c share their product."""
    rows = pd.DataFrame({"a": [1.0, 3.0], "b": [2.0, 0.0], "c": [5.0, 7.0], "unused": 9.0})
    usual = {name: {name: [0.0] * 8} for name in rows}

    found = explain(lambda t: (2 * t.a + t.b * t.c).to_numpy()[:, None], usual, rows, rows)

    assert found.pushes[:, :, 0].tolist() == [[2, 5, 5, 0], [6, 0, 0, 0]]


def test_usual_values_are_spread_over_a_column_and_hold_no_text(table):
    usual = usual_values(prepare(table.assign(age=np.arange(150) * 7 % 150 // 5 + 0.5), "outcome"))

    assert sorted(usual["age"]["age"]) == [1.5, 5.5, 9.5, 13.5, 16.5, 20.5, 24.5, 28.5]
    assert usual["note"] == {"note": [""] * 8}


def test_pushes_add_up_to_each_rows_chance_also_in_a_saved_model(trained, table):
    model, rows = Model.from_bytes(trained.model.to_bytes()), table.head(12)
    assert set(model.cleaner.kinds_.values()) == {"numeric", "categorical", "date", "list", "text"}

    found = model.explain(rows)

    chances = model.predict(rows).filter(like="probability").to_numpy()
    assert found.usual_chances + found.pushes.sum(axis=1) == pytest.approx(chances, abs=1e-5)
    assert found.pushes[3] == pytest.approx(trained.model.explain(rows[3:4]).pushes[0])


def test_reasons_quote_the_cells_and_change_nothing_else(trained, table):
    rows = table.head(2).assign(income=["9000,00", "10,50"], **{"reason 1": "mine"})

    found = trained.model.predict(rows, reasons=True)

    assert list(found.prediction) == ["repaid", "défaut"]
    assert list(found["reason 1"].str.split(r" \(\+").str[0]) == [
        "income is 9000,00",
        "income is 10,50",
    ]
    assert list(found["reason 1 (as given)"]) == ["mine", "mine"]
    with pytest.raises(InputError, match="Train it again"):
        replace(trained.model, usual={}).predict(rows, reasons=True)


def curve_of(checked):
    work = partial(learning_curve.run_learning_curve, checked, None, 600)
    return Job(work, workers=0).wait()


def test_a_curve_rises_where_each_row_teaches_something():
    """Of 60 codes with an answer each, few rows cannot have shown them all."""
    random = np.random.default_rng(0)
    code = random.integers(60, size=300)
    table = pd.DataFrame({"code": [f"c{n}" for n in code], "y": random.random(60)[code] < 0.5})
    checked = trained_on(
        table, "y", classifiers="knn", group=False, pasted=False, keep=["code"]
    ).check

    curve = curve_of(checked)

    assert list(curve.points.rows) == [12, 25, 50, 100, 200]
    assert curve.points.score.iloc[-1] == checked.measured["mean"][0]
    assert curve.answer.startswith("Probably yes: going from 100 to 200 rows")


@pytest.mark.parametrize(
    ("metric", "whole", "start"),
    [
        ("accuracy", [0.70, 0.71, 0.69], "Probably not"),
        ("accuracy", [0.71, 0.71, 0.71], "A little"),
        ("accuracy", [0.80, 0.60, 0.76], "Perhaps"),
        ("log_loss", [0.60, 0.61, 0.59], "Probably yes"),
        ("log_loss", [0.80, 0.81, 0.79], "Probably not"),
    ],
)
def test_the_answer_goes_by_the_last_doubling(trained, metric, whole, start):
    plan = replace(trained.check.plan, metric=metarec.METRICS[metric])

    curve = LearningCurve(plan, "It", pd.DataFrame({50: [0.7] * 3, 100: whole}))

    assert curve.answer.startswith(start)


def test_fewer_rows_are_whole_subjects(loans):
    plan = plan_for(
        loans.assign(who=np.arange(120) // 4), "outcome", classifiers="knn", group="who"
    )
    train = plan.splits[0][0]

    fewer = learning_curve._fewer(plan, train, 0.5)

    assert set(fewer) < set(train)
    assert set(np.unique(fewer // 4, return_counts=True)[1]) == {4}
    assert len(fewer) == pytest.approx(len(train) / 2, abs=4)


def test_the_report_quotes_the_models_score_and_cut_off_and_no_row(trained, table):
    moved = trained.with_cutoff(positive="repaid", cutoff=0.8)

    text = report("<i>.csv", moved).partition("<body>")[2]

    assert moved.model.promise in text
    assert trained.model.promise not in text
    assert moved.outcome.counts_sentence in text
    assert "from a chance of 80%" in text
    assert "&lt;i&gt;.csv" in text
    cells = table[["client", "note", "income", "opened"]].to_numpy().ravel()
    assert [cell for cell in cells if cell in text] == []
    assert moved.model.promise in report("t.csv", trained.check, moved.goal)
