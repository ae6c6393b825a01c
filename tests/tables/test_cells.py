"""Cells that are not what they first seem: codes, limits, lists, zones and lengths of time."""

import itertools

import numpy as np
import pandas as pd
import pytest

from metarec import InputError, prepare, read_table

PH = [6.1, 6.5, 7.0, 7.4, 5.9]


def prepared(cells, name="x", **options):
    cells = list(cells) * (40 // len(cells) + 1)
    rows = np.arange(len(cells))
    table = pd.DataFrame({name: cells, "other": np.sin(rows), "y": rows * 7 // 5 % 2})
    return prepare(read_table(table.to_csv(index=False).encode()), "y", **options)


def told(dataset):
    return {finding.kind: str(finding) for finding in dataset.findings}


@pytest.mark.parametrize(
    ("values", "codes"),
    [(PH, [-999]), (PH, [9999]), ([1, 2, 3, 4, 5], [98, 99]), ([9e3, 4e4, 8e4], [-99])],
)
def test_missing_codes_are_empty_until_the_column_is_declared(values, codes):
    dataset = prepared(values + codes)

    assert set(dataset.features.x.dropna()) == set(values)
    assert str(codes[0]) in told(dataset)["missing_codes"]
    assert set(prepared(values + codes, kinds={"x": "numeric"}).features.x) == {*values, *codes}


@pytest.mark.parametrize(
    "values", [[18, 40, 75, 99], [9, 19, 29, 99], [-2000, -999, 5], [1.5, 2.5] * 20 + [999]]
)
def test_nines_that_are_near_the_rest_or_prices_or_alone_are_values(values):
    assert set(prepared(values).features.x) == set(values)


def test_limits_are_numbers_unless_they_name_ranges():
    assert set(prepared(["<0.5", "1.2", "3", "17", "45+"]).features.x) == {0.5, 1.2, 3, 17, 45}
    assert prepared(["<5", "3", "4", "5", ">5"]).columns["x"] == "categorical"
    assert prepared(["<18", "65+"]).columns["x"] == "categorical"


def subsets(options, separator, sizes=(1, 2, 3)):
    return [separator.join(some) for n in sizes for some in itertools.combinations(options, n)]


@pytest.mark.parametrize(
    ("options", "separator", "sizes"),
    [
        ("12345", ",", (1, 2, 3)),
        ("12345", ",", (1, 2)),
        (["FR", "CH", "DE"], ",", (1, 2)),
        (["Email", "Phone", "Post, by hand"], "; ", (1, 2, 3)),
    ],
)
def test_a_list_gives_a_feature_for_each_option(options, separator, sizes):
    cells = subsets(options, separator, sizes)
    features = prepared(cells).features[: len(cells)].drop(columns="other")

    assert features.to_dict("list") == {
        f"x ({option})": [float(option in cell) for cell in cells] for option in options
    }


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "1,3", "1,7", "2", "2,3", "2,7", "3", "3,3", "3,7", "4"], "numeric"),
        (["1", "1,5", "2", "2,5", "3", "3,5", "4", "4,5", "5"], "numeric"),
        (["1,25", "1,5", "1,75", "2", "2,25", "2,5", "2,75", "3", "5"], "numeric"),
        (["1,200", "200", "300", "1,300", "2,200,300", "1,300,200"], "numeric"),
        (["Paris, France", "Lyon, France", "Bern, Switzerland", "Monaco"], "categorical"),
    ],
)
def test_not_every_comma_makes_a_list(cells, kind):
    assert prepared(cells).columns["x"] == kind


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *itertools.product(
            ["zip", "Postal Code", "PLZ", "store_id", "regionCode"], ["categorical"]
        ),
        *itertools.product(["price", "AvgLineCode", "lOCode", "month_id", "paid"], ["numeric"]),
    ],
)
def test_whole_numbers_are_codes_if_their_heading_says_so(name, kind):
    codes = [82061, 59530, 23616, 98039]

    assert prepared(codes, name).columns[name] == kind
    assert prepared(codes, name, kinds={name: "numeric"}).features[name][0] == 82061


@pytest.mark.parametrize(
    "stamp",
    [
        "2024/10/25 4:32:02 PM GMT+1",
        "2024-10-25 16:32:02 CEST",
        "2024-10-25T16:32:02+02:00[Europe/Paris]",
        "2024-10-25 16:32:02 America/New_York",
        "2024-10-25 16:32:02 +0000 UTC",
        "10/25/2024 4:32:02 pm EDT",
        "Fri Oct 25 16:32:02 EST 2024",
        "Fri Oct 25 2024 16:32:02 GMT+0200 (Central European Summer Time)",
    ],
)
def test_a_time_stamp_with_a_zone_is_the_time_on_the_wall(stamp):
    table = read_table(f"at;n\n{stamp};1\n".encode(), separator=";", header_row=1)

    assert table["at"][0] == pd.Timestamp("2024-10-25 16:32:02")


def test_the_last_day_of_9999_stays():
    assert prepared(["9999-12-31", "1970-01-03", "1970-01-03"]).features.iloc[0, 1] == 2_932_896


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2 h 38 min", "45 min", "1 hour 5 minutes", "1h30"], [158, 45, 65, 90]),
        (["3m 30s", "1m 15s", "30s"], [3.5, 1.25, 0.5]),
        (["136:15:00", "-1:30:00", "1 day, 2:30:00"], [136.25, -1.5, 26.5]),
        (["3 days", "10 days", "7 days"] * 4 + ["1 day"], [3, 10, 7] * 4 + [1]),
        (["3 days", "1 day", "1 day", "7 days"], [3, 1, 1, 7]),
        (["5 m", "12 m", "7 m"], [5, 12, 7]),
    ],
)
def test_lengths_of_time(cells, expected):
    assert list(prepared(cells).features.x[: len(cells)]) == expected


def test_long_whole_numbers_keep_every_digit(loans):
    keys = pd.array([1234567890123456789, 1234567890123456788, None] * 40, dtype="Int64")

    assert set(prepare(loans.assign(x=keys), "outcome").features.x.dropna()) == {
        "1234567890123456789",
        "1234567890123456788",
    }


def test_y_and_yes_are_one_class(loans):
    dataset = prepare(loans.assign(y=["Y", "Yes", "Yes", "N", "No", "No"] * 20), "y")

    assert dataset.class_counts.to_dict() == {"Yes": 60, "No": 60}
    assert "“Y”" in told(dataset)["merged_spellings"]


def test_leaving_out_every_column_is_named_as_the_cause(loans):
    with pytest.raises(InputError, match="all of them were left out"):
        prepare(loans, "outcome", leave_out=loans.columns.drop("outcome"))


def test_a_schedule_that_repeats_with_either_outcome_is_not_pasted():
    random = np.random.default_rng(0)
    schedule = pd.DataFrame(random.integers(500, size=(100, 3)), columns=["flight", "time", "km"])
    flights = schedule.sample(1_000, replace=True, random_state=0)

    assert not prepare(flights.assign(late=random.random(1_000) < 0.25), "late").duplicates.any()


@pytest.mark.parametrize("cells", [["1234-56-78", "2345-67-89"], ["007", "12"], ["0x1F", "12"]])
def test_codes_in_the_shape_of_dates_or_numbers_stay_as_written(cells):
    assert set(prepared(cells).features.x) == set(cells)


@pytest.mark.parametrize(("other", "expected"), [("2,5", 1001), ("2.5", 1.001)])
def test_many_numbers_with_three_digits_after_a_point_follow_the_other_columns(other, expected):
    content = "a\tb\n" + "".join(f"1.{n:03}\t{other}\n" for n in range(1, 41)) + f"NA\t{other}\n"

    assert list(read_table(content.encode()).a[::40]) == pytest.approx(
        [expected, np.nan], nan_ok=True
    )


def test_a_thousands_dot_far_down_a_column_of_decimal_commas_is_seen():
    content = "a;b\n" + "".join(f"{n},25;x\n" for n in range(300)) + "1.234;x\n"

    assert list(read_table(content.encode()).a[-2:]) == [299.25, 1234]
