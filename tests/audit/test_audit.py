import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from metarec.audit import leaks, probe
from metarec.audit.auditing import audit
from metarec.audit.questions import above_range
from metarec.classifiers.record import UnavailableError
from metarec.tables.preparing import prepare

ROWS = 900
DAYS = pd.Series(pd.date_range("2021-01-01", periods=ROWS))


@pytest.fixture
def table(make_loans):
    return make_loans(ROWS)


@pytest.fixture
def drifting(table):
    """Each month has a rate of its own, which earlier months cannot tell."""
    random = np.random.default_rng(1)
    risk = random.normal(0, 2, 30)[np.arange(ROWS) // 30] + random.logistic(size=ROWS)
    return table.assign(outcome=risk > 0)


@pytest.mark.parametrize("seed", range(4))
def test_a_clean_table_raises_nothing_and_fits_nothing(make_loans, monkeypatch, seed):
    monkeypatch.delattr(probe.Probe, "score")

    found = audit(prepare(make_loans(150 * 3**seed, seed), "outcome"))

    assert repr(found) == "Audit: Splitting(pasted=False), with nothing to ask"


@pytest.mark.parametrize(
    ("columns", "time"),
    [
        ({"x": DAYS}, "x"),
        ({"x": DAYS.dt.strftime("%d/%m/%Y")}, "x"),
        ({"Year": DAYS.dt.year, "Month": DAYS.dt.month, "Day": DAYS.dt.day}, "Year"),
        ({"timestamp": 1_600_000_000 + DAYS.index * 86_400}, "timestamp"),
        ({"date of birth": DAYS}, None),
    ],
)
def test_a_drift_makes_the_folds_go_by_time(drifting, columns, time):
    dataset = prepare(drifting.assign(**columns).sample(frac=1, random_state=0), "outcome")

    assert audit(dataset).validation == {"group": None, "time": time}
    assert not audit(dataset, time=False).questions


def test_a_year_in_no_order_is_only_asked_about(drifting):
    table = drifting.assign(year=1990 + DAYS.index // 30).sample(frac=1, random_state=0)

    found = audit(prepare(table, "outcome"))

    assert found.splitting.time is None
    assert [q.answers[1].options for q in found.questions] == [{"time": "year"}]


def test_a_date_without_drift_changes_nothing(table):
    assert not audit(prepare(table.assign(day=DAYS), "outcome")).questions


def hhmm(minutes):
    return minutes // 60 % 24 * 100 + minutes % 60


def _leaks():
    random = np.random.default_rng(2)
    late, third = random.random(ROWS) < 0.25, random.integers(3, size=ROWS)
    noise, due = random.normal(size=(3, ROWS)), random.uniform(0, 1_000, ROWS).round()
    days = np.where(late, random.integers(1, 9, ROWS), -random.integers(0, 4, ROWS))
    words = np.array([f"item {n}" for n in range(30)])
    item, side = random.integers(30, size=ROWS), random.random(ROWS) < 0.5
    cases = {
        "difference": {"arrived": due + days, "scheduled": due},
        "dates": {"due": DAYS, "arrived": DAYS + pd.to_timedelta(days, unit="D")},
        "clock": {"scheduled": hhmm(due + 420), "arrived": hhmm(due + 420 + days * 9 + 30)},
        "distance": {"a": due, "arrived": due + np.where(side, 1, -1) * (days + 3)},
        "ratio": {"a": due + 1, "arrived": (due + 1) * (1.5 + days / 20)},
        "match": {"a": words[item], "arrived": words[(item + late * (1 + third)) % 30]},
        "combination": {"a": np.where(side, "l", "r"), "arrived": np.where(side ^ late, "u", "d")},
        "value": {"arrived": np.where(late ^ (noise[1] > 1.9), noise[0], 0)},
        "value of most": {"arrived": np.where(late & (third > 0), -999, due)},
        "empty": {"arrived": np.where(late, np.nan, noise[0])},
    }
    found = {name: (columns, late, ["arrived"]) for name, columns in cases.items()}
    gaps = {f"q{n}": np.where(late & (third == n), np.nan, noise[n]) for n in range(3)}
    return found | {"gaps": (gaps, late, list(gaps))}


@pytest.mark.parametrize("kind", _leaks())
def test_a_leak_is_named_with_the_score_without_it_and_either_answer_settles_it(table, kind):
    columns, late, blamed = _leaks()[kind]
    table = table.assign(**columns, outcome=late)
    dataset = prepare(table, "outcome")

    [question] = audit(dataset).questions

    keep, leave = question.answers
    assert set(question.columns) == set(columns)
    assert sorted(leave.options["leave_out"]) == blamed
    assert keep.score > 0.8 and leave.score < 0.6
    assert not audit(dataset, **keep.options).questions
    assert not audit(prepare(table, "outcome", **leave.options)).questions


def test_two_leaks_do_not_hide_each_other(table):
    bad = table.outcome != "repaid"
    table = table.assign(fee=table.income.where(bad, 0), reminded=table.age.where(bad))

    found = audit(prepare(table, "outcome"))

    assert [question.columns for question in found.questions] == [("fee",), ("reminded",)]
    assert "without “fee” and “reminded”" in found.findings[0].message


def test_merely_strong_columns_stay_unquestioned(table):
    random = np.random.default_rng(3)
    rare = random.random(ROWS) < 0.03
    strong = (table.outcome == "repaid") * 2.5 + random.normal(size=ROWS)
    flag = rare | (random.random(ROWS) < 0.05)  # finds every rare row, but is mostly wrong

    assert not audit(prepare(table.assign(strong=strong), "outcome")).questions
    assert not audit(prepare(table.assign(flag=flag, outcome=rare), "outcome")).questions


def test_without_the_booster_a_leak_is_still_named(table, monkeypatch):
    def refuse(name):
        raise UnavailableError(name)

    monkeypatch.setattr(probe, "load_estimator", refuse)
    fee = table.income.where(table.outcome == "repaid", 0)

    [finding] = audit(prepare(table.assign(fee=fee), "outcome")).findings

    assert finding.message == "Whether “fee” is 0 nearly gives the answer away."


@pytest.mark.parametrize("seed", range(3))
def test_the_statistics_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    marked = random.random(60) < 0.3
    values = (marked + random.normal(size=60)).round()
    best = max(abs(matthews_corrcoef(marked, values > cut)) for cut in np.unique(values))

    assert probe._auc(marked, values)[0] == pytest.approx(roc_auc_score(marked, values))
    assert leaks._best_cuts(values[None], marked[None]) == pytest.approx(best)


@pytest.mark.parametrize(
    ("score", "high", "warned"),
    [(0.97, 0.8, True), (0.84, 0.8, False), (1, 0.97, False), (np.nan, 0.8, False)],
)
def test_a_score_far_above_its_range(score, high, warned):
    assert bool(above_range(score, high, "accuracy")) == warned
