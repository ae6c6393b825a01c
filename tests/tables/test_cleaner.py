import io
import json
import pickle
import pickletools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from sklearn.base import clone

from metarec import InputError, prepare, read_table
from metarec.tables.cleaner import Cleaner
from metarec.tables.formats.source import read_cells


def file_of(cells, separator=";"):
    return pd.DataFrame({"x": cells, "other": 1}).to_csv(index=False, sep=separator).encode()


def reading(cells):
    return read_cells(file_of(cells), header_row=1, separator=";")


def by_pandas(cells, **options):
    return pd.read_csv(io.BytesIO(file_of(cells)), sep=";", **options)


def first(features):
    return features.drop(columns="other").iloc[:, 0].tolist()


def days(*dates):
    return [(pd.Timestamp(date) - pd.Timestamp(0)).days for date in dates]


AS_IN_TRAINING = [
    (["03/25/2023", "01/02/2023"], ["03/04/2023"], days("2023-03-04")),
    (["25/03/2023", "01/02/2023"], ["03/04/2023", "2023-04-05"], days("2023-04-03", "2023-04-05")),
    (["03.25.2023", "01.02.2023"], ["03.04.2023"], days("2023-03-04")),
    (["03/25/2023"], ["45497", "20240102"], days("2024-07-24", "2024-01-02")),
    (["Paris", "Paris", "paris", "Rome"], ["PARIS", "rome.", "?"], ["Paris", "Rome", np.nan]),
    (["7%", "12%", "20%"], ["7", "15"], [0.07, 0.15]),
    (["7.5%", "12%", "20%"], ["0.07", "9%"], [0.07, 0.09]),
    (["TRUE", "FALSE"], ["1", "0", ""], ["TRUE", "FALSE", np.nan]),
    (["Yes", "No"], ["True", "False"], ["Yes", "No"]),
    (["0", "1"], ["TRUE", "FALSE"], [1, 0]),
    (["02134", "94110"], ["2134.0", "94110", ""], ["02134", "94110", np.nan]),
    (["None", "Minor", "Major"], ["None", "Minor"], ["None", "Minor"]),
    (["1.5", "2"], ["?", "-", "inf", "3"], [np.nan, np.nan, np.nan, 3]),
    ([*map(str, range(20)), "ask Bob"], ["18 months"], [np.nan]),
    (["3,5", "12"], ["4", ""], [4, np.nan]),
    (["$1,200.50", "$3"], ["$2,000", "5"], [2000, 5]),
    (["3 km", "12 km"], ["5 km", "6"], [5, 6]),
    (["2 h 38 min", "45 min"], ["50 min", "1h", "0:30"], [50, 60, 30]),
    (["1", "2", "3", "4", "<0.5", "45+"], ["<0.5", "45+"], [0.5, 45]),
    (["6.5", "7", "8", "-999", "-999"], ["-999", "7"], [np.nan, 7]),
]


@pytest.mark.parametrize(("training", "later", "expected"), AS_IN_TRAINING)
def test_later_cells_are_read_as_in_training(training, later, expected):
    cleaner = Cleaner().fit(reading(training))
    features = cleaner.clean(reading(later))[0]

    assert first(features) == pytest.approx(expected, nan_ok=True)
    assert_frame_equal(cleaner.export().transform(by_pandas(later)), features)


@pytest.mark.parametrize(
    ("training", "later", "expected"),
    [
        (["7.250", "1.080,5"], ["8.868"], [8868]),
        (["7.250", "1.080,5"], ["8.868", "2.5"], [8.868, 2.5]),
        (["1.670", "0.98"], ["1,012"], [1.012]),
        (["0,98", "1,67"], ["1.012"], [1.012]),
        (["800", "950.5"], ["1,012"], [1012]),
        (["25/03/2023"], ["03/04/2023", "03/25/2023"], days("2023-03-04", "2023-03-25")),
        (["7", "12.5"], ["9%"], [9]),
        (["0.07", "0.12"], ["9%"], [0.09]),
        (["7", "12.5"], ["not known"], [np.nan]),
        (["1.1", "1.10", "x"], ["1.10"], ["1.10"]),
        (["None", "Minor", ""], ["None", ""], ["None", np.nan]),
        (["12345678901234567890", "7"], ["12345678901234567890.5"], ["12345678901234567890.5"]),
    ],
)
def test_the_export_is_right_or_fails_where_pandas_misreads(training, later, expected):
    cleaner = Cleaner().fit(reading(training))

    assert first(cleaner.clean(reading(later))[0]) == pytest.approx(expected, nan_ok=True)
    try:
        exported = first(cleaner.export().transform(by_pandas(later)))
    except ValueError:
        return
    assert exported == pytest.approx(expected, nan_ok=True)


def test_a_refusal_of_the_export_names_the_column_and_a_way_out_that_works():
    export = Cleaner().fit(reading(["7.250", "1.080,5"])).export()

    with pytest.raises(ValueError, match=r"“x”.*dtype=str"):
        export.transform(by_pandas(["8.868"]))
    assert first(export.transform(by_pandas(["8.868"], dtype=str))) == [8868]


STYLES = {
    "plain": lambda n: f"{n / 8}",
    "whole": str,
    "money": lambda n: f"${n * 37.5:,.2f}",
    "percent": lambda n: f"{n / 2}%",
    "month first": lambda n: f"{pd.Timestamp('2023') + pd.Timedelta(days=n):%m/%d/%Y}",
    "stamp": lambda n: f"{pd.Timestamp('2023') + pd.Timedelta(hours=n):%d %b %Y %H:%M} CET",
    "truth": lambda n: ["TRUE", "FALSE"][n % 2],
    "code": lambda n: f"{n % 7 * 1500:05}",
    "town": lambda n: ["Paris", "paris", "Rome", "Besançon"][n % 4],
    "ticks": lambda n: ",".join(str(bit + 1) for bit in range(5) if (n + 1) >> bit & 1),
    "review": lambda n: f"the parcel number {n} came late and was very wet",
}


def table_of(numbers):
    return pd.DataFrame(
        {
            name: [style(n) if isinstance(n, int) else n for n in numbers]
            for name, style in STYLES.items()
        }
    ).to_csv(index=False)


@pytest.fixture(scope="module")
def cleaner():
    return Cleaner().fit(read_cells(table_of([*range(60), "?"]).encode()))


def test_features_are_told_apart_by_their_dtypes(cleaner):
    features = cleaner.transform(cleaner.made_up_rows(8))

    assert features.dtypes.astype(str).value_counts().to_dict() == {
        "float64": 4 + 2 * 5 + 5,
        "str": 3,
        "object": 1,
    }
    assert list(features) == list(cleaner.get_feature_names_out())


@settings(max_examples=6)
@given(st.lists(st.integers(0, 300) | st.sampled_from(["?", "NA"]), min_size=1, max_size=5))
def test_the_export_agrees_and_no_row_depends_on_its_company(cleaner, numbers):
    content = table_of(numbers)
    cells = pd.read_csv(io.StringIO(content), dtype=str, keep_default_na=False)
    features = cleaner.transform(cells.iloc[:, ::-1].rename(columns=str.upper))

    assert_frame_equal(cleaner.export().transform(pd.read_csv(io.StringIO(content))), features)
    assert_frame_equal(cleaner.transform(cells[:1]), features[:1])


def test_the_export_needs_nothing_of_metarec(cleaner):
    pickled, rows = pickle.dumps(cleaner.export()), cleaner.made_up_rows(6)

    assert not [text for _, text, _ in pickletools.genops(pickled) if "metarec." in str(text)]
    assert_frame_equal(pickle.loads(pickled).transform(rows), cleaner.transform(rows))


def test_a_description_in_json_gives_the_same_cleaner(cleaner):
    again = Cleaner.from_dict(json.loads(json.dumps(cleaner.to_dict(), allow_nan=False)))

    assert (again.formats_, again.features_) == (cleaner.formats_, cleaner.features_)
    assert "parcel" not in str(cleaner.to_dict())


def test_a_datasets_cleaner_gives_its_features():
    table = pd.read_csv(io.StringIO(table_of(range(60))), dtype=str).assign(y=["a", "b", "c"] * 20)
    dataset = prepare(table, "y").without_column("money")

    assert "money" not in dataset.cleaner.kinds_
    assert_frame_equal(dataset.cleaner.transform(table), dataset.features)
    assert_frame_equal(dataset.cleaner.transform(dataset.source), dataset.features)
    assert_frame_equal(dataset.cleaner.export().transform(dataset.source), dataset.features)


def test_a_missing_column_and_a_column_of_words_are_refused(cleaner):
    rows = cleaner.made_up_rows(5)

    with pytest.raises(InputError, match=r"lacks “money”.*“mony”"):
        cleaner.clean(rows.rename(columns={"money": "mony"}))
    with pytest.raises(InputError, match="“money” should hold numbers"):
        cleaner.clean(rows.assign(money="much"))


@pytest.mark.parametrize(("last", "rows"), [("Average,,", 7), ("Total,,21", 6)])
def test_a_last_row_that_starts_with_a_known_category_is_a_case(last, rows):
    training = pd.DataFrame({"rating": ["Good", "Average"], "town": ["a", "b"], "n": [1, 2]})
    content = "rating,town,n\n" + "".join(f"Good,a,{n}\n" for n in range(1, 7)) + last + "\n"

    assert len(Cleaner().fit(training).rows_to_predict(read_cells(content.encode())).cells) == rows


def test_arrays_and_polars_frames_are_tables_too(loans):
    expected = prepare(loans, "outcome").features

    assert_frame_equal(prepare(pl.from_pandas(loans), "outcome").features, expected)
    assert prepare(loans.to_numpy(), -1).digest == prepare(loans, "outcome").digest
    assert_frame_equal(
        clone(Cleaner()).fit(expected).transform(loans.drop(columns="outcome").to_numpy()), expected
    )


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["a", "b"], [10, 2]])
def test_labels_keep_their_type(loans, labels):
    table = loans.assign(y=labels * 60)
    dataset = prepare(table, "y")

    assert list(map(repr, dataset.class_labels[dataset.y].tolist())) == list(map(repr, labels * 60))


def test_a_read_table_keeps_its_formats_until_its_values_change(loans):
    cells = loans.assign(day=["03/25/2023", "01/02/2023", "02/01/2023"] * 40)
    table = read_table(cells.to_csv(index=False).encode())
    some = pd.concat([table[1::3], table[2::3]]).drop(columns="age")

    assert not table.attrs
    assert prepare(some, "outcome").cleaner.formats_["day"].day_first is False
    assert "day" not in table.assign(day=table.day + pd.Timedelta(days=1)).formats


def test_a_schema_of_version_1_gives_the_features_that_its_pipeline_named():
    schema = {
        "kinds": {"day": "date", "town": "categorical", "size": "numeric"},
        "categories": {"town": ["Paris"]},
        "day_first": False,
    }
    cleaner = Cleaner.from_schema(schema, ["town", "size", "day (month)"])

    features = cleaner.transform(pd.DataFrame([{"size": "7%", "day": "03/04/23", "town": "paris"}]))

    assert features.to_dict("records") == [{"town": "Paris", "size": 0.07, "day (month)": 3}]
