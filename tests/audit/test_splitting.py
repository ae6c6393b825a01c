import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from metarec.audit.splitting import Splitting, assign_groups, sample_rows, time_folds
from metarec.audit.times import time_order
from metarec.classifiers.validation import stratified_folds
from metarec.errors import InputError
from metarec.tables.preparing import prepare


@pytest.fixture(scope="module")
def visits(make_loans):
    """300 loans to 50 customers on 60 days. A few have no customer, and a few no day."""
    random = np.random.default_rng(0)
    table = make_loans(300).assign(
        customer=[f"C{n}" for n in random.integers(50, size=300)],
        day=pd.Timestamp("2024") + pd.to_timedelta(random.integers(60, size=300), unit="D"),
    )
    table.loc[:9, "customer"], table.loc[10:14, "day"] = None, None
    return prepare(table, "outcome")


def test_plain_folds_are_those_of_the_stored_results(visits):
    np.testing.assert_equal(Splitting().folds(visits), stratified_folds(visits.y))


@pytest.mark.parametrize("n", [3, 5, 10])
@pytest.mark.parametrize(
    ("group", "time"), [("customer", None), (None, "day"), ("customer", "day")]
)
def test_no_fold_sees_its_own_groups_or_its_future(visits, group, time, n):
    splitting = Splitting(group, time)
    sample = splitting.sample(visits)
    customer, day = sample.source.customer, sample.source.day

    folds = splitting.folds(sample, n)

    tested = np.concatenate([test for _, test in folds])
    assert n - 1 <= len(folds) <= n
    assert len(set(tested)) == len(tested) and (time or len(tested) == 300)
    assert ("customer" in sample.features) == (group is None)
    for train, test in [*folds, splitting.holdout(sample)]:
        assert not (group and set(customer.iloc[train].dropna()) & set(customer.iloc[test]))
        assert not time or day.iloc[train].max() < day.iloc[test].min()


def test_pasted_rows_all_stay_and_share_a_fold_unless_overruled(make_loans):
    dataset = prepare(pd.concat([make_loans(100)] * 2), "outcome")

    def twins_met(splitting):
        folds = splitting.folds(splitting.sample(dataset))
        assert sum(len(test) for _, test in folds) == 200
        return sum(len(set(train % 100) & set(test % 100)) for train, test in folds)

    assert twins_met(Splitting()) == 0
    assert twins_met(Splitting(pasted=False)) > 150


@given(st.integers(0, 1_000), st.sampled_from([40, 400, 4_000]), st.integers(2, 10))
def test_groups_stay_whole_and_each_class_is_spread_evenly(seed, n_groups, n):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 6, n_groups)
    groups = np.repeat(np.arange(n_groups), sizes)
    y = (groups % 4 == 0).astype(int)

    fold = assign_groups(groups, y, n, seed)

    assert pd.Series(fold).groupby(groups).nunique().max() == 1
    assert np.ptp(pd.crosstab(fold, y).reindex(range(n), fill_value=0), axis=0).max() <= 10


def test_a_sample_keeps_proportions_and_enough_of_a_rare_class():
    y = np.repeat([0, 1, 2, 3], [75_000, 25_000, 50, 1])

    common, second, rare, lone = np.bincount(y[sample_rows(y, 2_000)])

    assert (common + second, rare, lone) == (1_969, 30, 1)
    assert common / second == pytest.approx(3, abs=0.01)


def test_periods_by_hand():
    folds = time_folds(np.array([9, 8, 7, 6, 5, 4, 3, 2, 1]), 2)
    mostly_last = time_folds(np.array([1, 2, 2, 2, 2]), 5)

    np.testing.assert_equal(folds, [([6, 7, 8], [3, 4, 5]), ([3, 4, 5, 6, 7, 8], [0, 1, 2])])
    np.testing.assert_equal(mostly_last, [([0], [1, 2, 3, 4])])


def test_a_year_brings_its_month_and_day(loans):
    days = pd.Series(pd.date_range("2022-11-01", periods=120, freq="5D")).sample(
        frac=1, random_state=0
    )
    parts = {f"sale_{part}": getattr(days.dt, part).array for part in ("year", "month", "day")}
    dataset = prepare(loans.assign(birth_month=3, **parts), "outcome")

    assert list(time_order(dataset, "sale_year").argsort()) == list(days.to_numpy().argsort())


def test_the_tests_of_a_lead():
    halves = [(np.arange(4), np.arange(2))] * 2
    leads = pd.Series([0.1, 0.04, np.nan, 0.13, -0.02])

    # Mean 2, variance 2, two folds: t = 2 / sqrt((1/2 + 1/2) * 2), on one degree of freedom.
    by_hand = 1 - 2 * np.arctan(2**0.5) / np.pi
    assert Splitting().p_value(pd.Series([1.0, 3.0]), halves) == pytest.approx(by_hand)
    paired = stats.ttest_1samp(leads.dropna(), 0).pvalue
    assert Splitting(time="day").p_value(leads, halves) == pytest.approx(paired)
    assert Splitting().p_value(leads[:1], halves) == 1


def test_a_script_can_rebuild_it_from_its_repr():
    splitting = Splitting('it\'s "odd"\n', "day", False)

    assert eval(repr(splitting)) == splitting
    assert repr(Splitting()) == "Splitting()"


@pytest.mark.parametrize(
    ("splitting", "cause"),
    [
        (Splitting("twon"), "Did you mean “town”"),
        (Splitting(time="town"), "neither dates nor numbers"),
        (Splitting("branch"), "cannot be split by “branch”"),
        (Splitting(time="branch"), "cannot be split by “branch”"),
        (Splitting(time="closed"), "“closed”"),
    ],
)
def test_refusals(loans, splitting, cause):
    dataset = prepare(loans.assign(branch=1, closed=np.nan), "outcome")

    with pytest.raises(InputError, match=cause):
        splitting.folds(splitting.sample(dataset))
