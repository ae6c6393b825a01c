import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_series_equal

import metarec
from metarec import META_FEATURES
from metarec.features import workbench
from metarec.features.profile import measure
from metarec.features.registry import search_measures
from metarec.tables.preparing import prepare

UNIT_FREE = [key for key, feature in META_FEATURES.items() if feature.unit_free]
AWKWARD = {
    "one column": lambda t: t[["income", "outcome"]],
    "words only": lambda t: t[["town", "outcome"]],
    "gaps": lambda t: t.mask(np.random.default_rng(0).random(t.shape) < 0.3),
    "a class of one row": lambda t: t.assign(outcome=["rare", *t.outcome[1:]]),
    "ten rows": lambda t: t.head(10),
    "a column twice": lambda t: t.assign(again=t.income),
    "one value among gaps": lambda t: t.assign(x=[5.0] + [np.nan] * 119)[["x", "outcome"]],
    "huge and tiny": lambda t: t.assign(income=t.income * 1e33, rate=t.rate * 1e-200),
    "wide": lambda t: t.head(20).join(pd.DataFrame(np.random.default_rng(0).normal(size=(20, 60)))),
}


def test_the_registry_is_complete_and_explained():
    groups = Counter(feature.group for feature in META_FEATURES.values())

    assert groups == {
        "general": 12,
        "statistical": 48,
        "info-theory": 13,
        "model-based": 24,
        "landmarking": 14,
        "clustering": 18,
    }
    assert len({feature.name for feature in META_FEATURES.values()}) == 129
    assert all(f.description.endswith(".") and "(" in f.source for f in META_FEATURES.values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_every_value_is_finite_or_says_why_not(loans, name):
    profile = metarec.profile(AWKWARD[name](loans), "outcome")
    values = profile.meta_features

    assert set(values.index) == set(META_FEATURES)
    assert set(values.index[~np.isfinite(values)]) == set(profile.undefined)
    assert not np.isinf(values).any()
    assert values.filter(regex="node.mean|_nn.mean|discr.mean|bayes.mean").between(0, 1).all()


def test_what_is_undefined_for_a_wide_table(loans):
    undefined = metarec.profile(AWKWARD["wide"](loans), "outcome").undefined

    assert {"lh_trace", "roy_root", "aic", "bic", "sd_ratio"} <= set(undefined)


def test_a_table_worked_by_hand():
    table = pd.DataFrame(
        {
            "x": [1, 1, 1, 1, 1, 4, 4, 4, 4, 4, None, None],
            "c": list("abcabcabcabc"),
            "y": list("pppqqqqqqppq"),
        }
    )

    values = metarec.profile(table, "y").meta_features

    assert values[["nr_num", "nr_cat", "nr_bin"]].tolist() == [1, 1, 1]
    assert values["mean.mean"] == pytest.approx((2.5 + 3 * 1 / 3) / 4)  # x, and a mark a category
    assert values["attr_ent.mean"] == pytest.approx(
        (np.log2(3) + 5 / 6 * np.log2(2.4) + np.log2(6) / 6) / 2
    )


def disguise(table, random):
    """Shuffle rows and columns, rename everything, and change every unit."""
    table = table.iloc[random.permutation(len(table)), random.permutation(table.shape[1])].copy()
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            table[name] = column * random.uniform(0.01, 100) + random.uniform(-50, 50)
        else:
            words = column.dropna().unique()
            table[name] = column.map(
                {w: f"v{n}" for w, n in zip(words, random.permutation(len(words)), strict=True)}
            )
    return table.rename(columns=lambda name: name if name == "outcome" else f"c{random.random()}")


def designed_experiment():
    table = pd.DataFrame(itertools.product("abc", repeat=4), columns=list("wxyz"))
    return table.assign(outcome=np.where((table.w == table.x) | (table.y == "a"), "yes", "no"))


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_order_names_and_units_change_nothing(make_loans, seed):
    random, loans = np.random.default_rng(seed), make_loans(90, seed)
    balanced = loans.assign(
        outcome=list("abc") * 30, log=np.log(loans.age), rate=loans.rate.mask(loans.age > 70)
    )

    for table in (loans, balanced, designed_experiment()):
        first, second = (
            metarec.profile(t, "outcome").meta_features for t in (table, disguise(table, random))
        )
        assert_series_equal(first[UNIT_FREE], second[UNIT_FREE], rtol=1e-6, atol=1e-7)


def test_samples_are_stratified_declared_and_free_of_order(make_loans, monkeypatch):
    monkeypatch.setattr(workbench, "MAX_ROWS", 200)
    table = make_loans(1_000).assign(outcome=["rare"] * 4 + ["a", "a", "a", "b"] * 249)

    profile = metarec.profile(table, "outcome")
    again = metarec.profile(disguise(table, np.random.default_rng(0)), "outcome")

    assert list(np.bincount(workbench.Workbench.of(profile.dataset).y)) == [147, 49, 4]
    assert profile.meta_features["nr_inst"] == 1_000
    assert "sample of 200 of the 1,000 rows" in profile.notes[-1]
    assert_series_equal(profile.meta_features[UNIT_FREE], again.meta_features[UNIT_FREE], rtol=1e-6)


def test_a_very_wide_table_says_that_columns_were_sampled():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 520))).assign(y=[0, 1] * 15)

    assert "sample of 500 of the 520 columns" in metarec.profile(table, "y").notes[-1]


def test_pasted_rows_do_not_inflate_the_landmarks(loans):
    once, twice = (
        metarec.profile(t, "outcome").meta_features for t in (loans, pd.concat([loans] * 2))
    )

    assert_series_equal(once, twice)


def test_threads_and_subsets_give_the_same_values(make_loans):
    datasets = [prepare(make_loans(seed=seed), "outcome") for seed in range(4)]
    alone = [measure(dataset).meta_features for dataset in datasets]

    with ThreadPoolExecutor(4) as pool:
        together = list(
            pool.map(lambda dataset: measure(dataset, threads=2).meta_features, datasets)
        )

    assert_series_equal(pd.concat(alone), pd.concat(together))
    assert measure(datasets[0], ["one_nn.mean"]).meta_features.item() == alone[0]["one_nn.mean"]


def test_a_profile_of_some_groups(loans):
    whole = metarec.profile(loans, "outcome").to_frame()

    some = metarec.profile(loans, "outcome", groups=["general", "landmarking"]).meta_features

    assert some.to_dict() == whole.value[whole.group.isin(["general", "landmarking"])].to_dict()
    with pytest.raises(metarec.InputError, match="Did you mean “clustering”"):
        metarec.profile(loans, "outcome", groups="clusters")


def test_a_profile_shows_as_a_short_summary(loans):
    profile = metarec.profile(loans.rename(columns={"outcome": "<b>"}), "<b>")

    assert "Class entropy" in repr(profile)
    assert len(repr(profile)) < 1000
    assert "&lt;b&gt;" in profile._repr_html_()


@pytest.mark.parametrize(
    ("query", "key"),
    [("entropy", "class_ent"), ("Class balance", "nre"), ("number of rows", "nr_inst")],
)
def test_a_measure_is_found_by_its_usual_name(query, key):
    assert key in [feature.key for feature in search_measures(query)]
