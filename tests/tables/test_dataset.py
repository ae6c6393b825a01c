import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.datasets import load_iris

from metarec import InputError, read_table
from metarec.tables.preparing import prepare
from metarec.tables.target import guess_target

ROWS = np.arange(120)
SHUFFLED = np.random.default_rng(1).permutation(120)


def found(dataset):
    return {finding.kind: finding.columns for finding in dataset.findings}


def test_an_ordinary_table_has_no_findings_and_is_not_changed(loans):
    before = loans.copy()

    dataset = prepare(loans, "outcome")

    assert dataset.findings == ()
    assert dataset.columns == {
        "income": "numeric",
        "age": "numeric",
        "rate": "numeric",
        "town": "categorical",
    }
    assert_frame_equal(loans, before)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("x", np.nan, "empty"),
        ("x", "same", "constant"),
        ("x", np.where(ROWS == 5, np.nan, 230), "constant"),
        ("x", SHUFFLED + 1001, "row_number"),
        ("x", [f"K-{n * 37}" for n in SHUFFLED], "identifier"),
        ("customerID", SHUFFLED * 7919, "identifier"),
        ("patientid", SHUFFLED * 7919, "identifier"),
        ("Order no.", SHUFFLED * 13, "identifier"),
        ("x", lambda t: (t.outcome == "repaid") * 7.5, "label_copy"),
        ("x", lambda t: t.outcome.str.upper().where(ROWS % 9 > 0), "label_copy"),
        ("x", lambda t: np.where(t.outcome == "repaid", "x", None), "label_copy"),
    ],
)
def test_set_aside_and_put_back(loans, name, values, kind):
    table = loans.assign(**{name: values})

    dataset = prepare(table, "outcome")

    assert found(dataset) == {kind: (name,)}
    assert dataset.columns[name] == "set_aside"
    assert name not in dataset.features
    assert prepare(table, "outcome", keep=[name]).columns[name] != "set_aside"


@pytest.mark.parametrize("drop_first", [False, True])
def test_the_label_as_dummy_columns_is_a_copy(loans, drop_first):
    dummies = pd.get_dummies(loans[["town"]], drop_first=drop_first)

    assert set(found(prepare(loans.join(dummies), "town"))["label_copy"]) == set(dummies)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("price", SHUFFLED * 997),
        ("amount paid", SHUFFLED * 997),
        ("number of visitors", SHUFFLED * 31),
        ("flag", np.where(ROWS % 7, None, "x")),
    ],
)
def test_real_features_stay(loans, name, values):
    assert name in prepare(loans.assign(**{name: values}), "outcome").features


@pytest.mark.parametrize(
    "values",
    [
        lambda t: (t.outcome == "repaid") + t.rate / 2,
        lambda t: t.outcome.where(ROWS != 0, "repaid" if t.outcome[0] != "repaid" else "défaut"),
        lambda t: t.outcome + t.town,
        lambda t: t.income.where(t.outcome == "repaid"),
    ],
)
def test_a_near_perfect_predictor_stays_and_is_named(loans, values):
    dataset = prepare(loans.assign(x=values), "outcome")

    assert found(dataset) == {"suspicious": ("x",)}
    assert "x" in dataset.features


def test_a_file_sorted_by_class_makes_nothing_suspicious(loans):
    assert prepare(loans.sort_values("outcome"), "outcome").findings == ()


def test_labels_that_differ_in_case_or_spaces_are_one_class(loans):
    dataset = prepare(loans.assign(outcome=["Y", " Y ", "y", "N"] * 30), "outcome")

    assert dataset.class_counts.to_dict() == {"Y": 90, "N": 30}
    assert "merged_spellings" in found(dataset)


def test_case_can_carry_meaning(loans):
    vowels, genes = ["hid", "hId", "had", "hAd"] * 30, ["AA", "Aa", "aa"] * 40

    assert prepare(loans.assign(y=vowels), "y").labels.nunique() == 4
    assert prepare(loans.assign(y=genes), "y", kinds={"y": "categorical"}).labels.nunique() == 3


@pytest.mark.parametrize(
    "labels", [["10%", "25%"], ["$5", "$9"], ["1", "2"], ["01", "02"], ["TRUE", "FALSE"]]
)
def test_labels_keep_their_spelling(loans, labels):
    table = read_table(loans.assign(y=labels * 60).to_csv(index=False).encode())

    assert set(prepare(table, "y").labels) == set(labels)


def test_dates_become_parts(loans):
    features = prepare(
        loans.assign(day=pd.date_range("1970-01-02", periods=120)), "outcome"
    ).features

    assert features.filter(like="day").iloc[0].to_dict() == {
        "day (days since 1970)": 1,
        "day (month)": 1,
        "day (day of month)": 2,
        "day (weekday)": 4,
    }


def test_any_dtype_is_taken(loans):
    table = loans.assign(
        nullable=pd.array([1, None, 3] * 40, dtype="Int64"),
        truth=pd.array([True, None, False] * 40, dtype="boolean"),
        mixed=[1, "one", None, 2.5] * 30,
        lists=[[1], [2]] * 60,
        zoned=pd.date_range("2024", periods=120, tz="Europe/Paris"),
        wait=pd.to_timedelta(ROWS % 7, unit="D"),
    ).rename(columns={"age": 7})

    kinds = prepare(table.set_axis([0] * 120), "outcome").columns

    assert [kinds[name] for name in ("7", "nullable", "wait", "zoned")] == ["numeric"] * 3 + [
        "date"
    ]
    assert {kinds[name] for name in ("truth", "mixed", "lists")} == {"categorical"}


@pytest.mark.parametrize("pasted", [120, 30])
def test_pasted_rows_count_once(loans, pasted):
    loans["key"] = [f"K{n}" for n in ROWS]

    dataset = prepare(pd.concat([loans, loans.head(pasted)]), "outcome")

    assert len(dataset.labels) == 120 + pasted
    assert len(dataset.without_duplicates().labels) == 120
    assert set(found(dataset)) == {"identifier", "repeated_rows"}


def test_natural_repeats_are_left_alone_even_when_pasted_whole():
    few = pd.DataFrame(
        np.random.default_rng(0).choice(["a", "b", "c"], (500, 4)), columns=list("wxyz")
    )

    assert not prepare(few, "z").duplicates.any()
    assert not prepare(load_iris(as_frame=True).frame, "target").duplicates.any()
    assert prepare(pd.concat([few, few]), "z").duplicates.sum() == 500


@pytest.mark.parametrize(
    ("change", "target", "cause"),
    [
        (lambda t: t, "Outcom", "Did you mean “outcome”"),
        (lambda t: t, "income", "measurement"),
        (lambda t: pd.concat([t] * 9), "age", "measurement"),
        (lambda t: t.assign(y=[f"K{n}" for n in ROWS]), "y", "identifier"),
        (lambda t: t.assign(y="same"), "y", "only one class"),
        (lambda t: t.head(9), "outcome", "too few rows"),
        (lambda t: t.assign(y=None), "y", "too few rows"),
        (lambda t: t[["outcome"]], "outcome", "no usable column"),
        (lambda t: t[["outcome"]].assign(copy=t.outcome), "outcome", "no usable column.*“copy”"),
        (lambda t: pd.concat([t.assign(y=[f"c{n}" for n in ROWS])] * 5), "y", "100 classes"),
        (lambda t: t.outcome, "outcome", "DataFrame"),
    ],
)
def test_refusals(loans, change, target, cause):
    with pytest.raises(InputError, match=cause):
        prepare(change(loans), target)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["income", "town", "answer"], "answer"),
        (["answer", "town", "income"], "answer"),
        (["income", "Class", "town"], "Class"),
    ],
)
def test_guess_at_the_target(loans, names, expected):
    assert guess_target(loans.assign(answer=loans.outcome, Class=loans.outcome)[names]) == expected


def test_says_nothing_of_the_spelling_in_a_column_that_it_sets_aside(loans):
    names = ["Smith", "SMITH", *(f"Jones{n}" for n in range(len(loans) - 2))]

    found = prepare(loans.assign(name=names), "outcome").findings

    assert [finding.kind for finding in found if "name" in finding.columns] == ["identifier"]


@pytest.mark.parametrize("pasted", [15, 25, 35, 45, 60])
def test_the_order_of_rows_and_columns_has_no_say_in_what_counts_as_pasted(pasted):
    table = pd.DataFrame(np.random.default_rng(0).integers(5, size=(300, 5))).add_prefix("c")
    table = table.assign(y=np.arange(300) % 2).iloc[[*range(300), *range(pasted)]]

    shuffles = (
        table.sample(frac=1, random_state=n).sample(frac=1, axis=1, random_state=n)
        for n in range(6)
    )

    assert len({prepare(shuffled, "y").duplicates.sum() for shuffled in shuffles}) == 1
