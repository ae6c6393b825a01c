import numpy as np
import pandas as pd
import pytest

from metarec import InputError, find_groups


@pytest.fixture
def shops():
    """Two kinds of shop, which differ in their floor, takings and place, but not their age."""
    random, large = np.random.default_rng(0), np.arange(150) % 3 == 0
    return pd.DataFrame(
        {
            "floor": np.where(large, 900, 100) + random.normal(0, 30, 150),
            "takings": np.where(large, 9e5, 1e5) + random.normal(0, 3e4, 150),
            "age": random.normal(20, 5, 150),
            "place": np.where(large, "ring road", "centre"),
            "kind": np.where(large, "store", "kiosk"),
            "coin": random.choice(["heads", "tails"], 150),
        }
    )


@pytest.mark.parametrize("method", ["kmeans", "icnbcf"])
def test_every_row_gets_a_group_even_without_a_label(shops, method):
    table = shops.drop(columns=["coin", "place"])
    table.loc[:4, "kind"] = None

    found = find_groups(table, "kind", method=method)

    assert list(found.numbers) == list(np.where(shops.kind == "store", 2, 1))
    assert found.agreement == 1
    assert "closely match the classes" in found.summary
    assert list(found.described.classes) == ["100% are “kiosk”", "100% are “store”"]
    assert sorted(m.split(" (")[0] for m in found.described.marks[1]) == [
        "higher “floor”",
        "higher “takings”",
    ]


def test_groups_print_as_a_few_lines(shops):
    found = find_groups(shops)

    assert repr(found).startswith(found.summary)
    assert "array(" not in repr(found)


def test_the_label_and_its_copies_have_no_say(shops):
    found = find_groups(shops.assign(copy=shops.coin.str.upper()), "coin")

    assert list(found.numbers) == list(find_groups(shops.drop(columns="coin")).numbers)
    assert "do not follow the classes" in found.summary
    assert "“place” is “ring road” (100% of rows against 0%)" in found.described.marks[1]


@pytest.mark.parametrize("method", ["kmeans", "icnbcf"])
def test_the_order_of_the_rows_changes_nothing(method):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 6)))

    forwards, backwards = (find_groups(t, method=method) for t in (table, table[::-1]))

    assert list(forwards.numbers) == list(backwards.numbers[::-1])
    assert "no clear groups" in forwards.summary
    assert forwards.agreement is None


def test_points_out_odd_rows_and_makes_no_group_of_gaps(shops):
    shops.loc[7, "age"], shops.loc[[20, 22], ["floor", "takings"]] = 150, np.nan
    shops.loc[10] = shops.loc[11]

    found = find_groups(shops.drop(columns="coin"), "kind")

    assert 7 in found.outliers
    assert {10, 11} <= set(found.near_duplicates)
    assert found.numbers[20] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"method": "kmean"}, "Did you mean “kmeans”"), ({"threshold": 1}, "Only the method icnbcf")],
)
def test_refusals(shops, options, cause):
    with pytest.raises(InputError, match=cause):
        find_groups(shops, **options)


def test_a_group_can_be_marked_by_its_words_or_by_having_none(shops):
    notes = [f"the lift is broken again on day {n}" for n in range(150)]
    table = shops[["floor", "takings"]].assign(note=np.where(shops.kind == "store", notes, None))

    kiosks, stores = (" ".join(marks) for marks in find_groups(table).described.marks[:2])

    assert "“note” is empty (100% of rows" in kiosks
    assert "“lift”" in stores


def test_a_date_marks_a_group_as_a_date(shops):
    opened = np.where(shops.kind == "store", "2021-03-01", "1999-03-01")

    marks = find_groups(shops[["floor"]].assign(opened=opened)).described.marks[0]

    assert "earlier “opened” (1999-03-01 against 2021-03-01 on average)" in marks
