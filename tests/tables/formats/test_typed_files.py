"""Parquet, ARFF, SPSS, Stata and JSON: the formats that say what their columns are."""

import datetime as dt
import io
import json
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from pandas.testing import assert_frame_equal

from metarec import InputError, read_table
from metarec.tables.formats import statistics_file
from metarec.tables.formats.source import named_file, read_cells


def parquet(columns, **options):
    pq.write_table(pa.table(columns), content := io.BytesIO(), **options)
    return content.getvalue()


def test_parquet_keeps_digits_categories_and_far_dates():
    table = pd.DataFrame(
        {
            "key": pd.array([1234567890123456789, None], dtype="Int64"),
            "grade": pd.Categorical([1, 2]),
            "until": [dt.datetime(9999, 12, 31), dt.datetime(2024, 1, 1)],
            "day": [dt.date(9999, 12, 31), None],
            "tags": [["a", "b"], []],
            "home": [{"town": "Bern"}, None],
        }
    )

    cells = read_cells(parquet(table, use_deprecated_int96_timestamps=True)).cells

    far = pd.Timestamp("9999-12-31")
    assert list(cells.iloc[0]) == [1234567890123456789, 1, far, far, "a; b", "Bern"]
    assert cells.grade.dtype == "category"


@pytest.mark.parametrize("nest", [False, True])
def test_a_small_parquet_file_that_decodes_to_gigabytes(nest):
    texts = pa.DictionaryArray.from_arrays(np.zeros(60_000, np.int32), ["x" * 100_000])
    column = pa.ListArray.from_arrays([0, 60_000], texts) if nest else texts
    content = parquet({"a": column}, store_schema=False, compression="zstd")

    assert len(content) < 20_000
    with pytest.raises(InputError, match="unpacks to more than"):
        read_cells(content)


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("yy-MM-dd", "13-02-01", "2013-02-01"),
        ('"MM/dd/yyyy HH:mm"', '"01/02/2024 10:30"', "2024-01-02 10:30"),
        ("yyyyMMdd", "20240201", "2024-02-01"),
        ('"d MMM yyyy h:mm a"', "'3 Feb 2024 1:05 PM'", "2024-02-03 13:05"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2024-02-01T10:30:00.500+0100", "2024-02-01 10:30:00.5"),
    ],
)
def test_arff_dates_follow_their_pattern(pattern, text, expected):
    header = f"@relation r\n@attribute d date {pattern} % when\n@attribute n real\n"
    content = f"{header}@data\n{text},1\n?,2\n"

    assert list(read_cells(content.encode()).cells.d) == [pd.Timestamp(expected), pd.NaT]


@pytest.mark.parametrize(
    "row",
    [
        "1.5\t'a, 5% b'\tx",
        "1.5,\t'a, 5% b' ,\tx",
        "1.5  'a, 5% b' x",
        "1.5,'a, 5% b',x % it's the first",
        "1.5,'a, 5% b',x, {3}",
        "{0 1.5,\t1\t'a, 5% b', 2 x}, {3} % sparse",
    ],
)
def test_arff_as_weka_allows_it(row):
    header = (
        "@relation\tr\n@attribute\tn\treal % cm\n@attribute s string\n@attribute c {y\tx} % {z}\n"
    )
    reading = read_cells(f"{header}@data % rows\n{row}\n".encode())

    assert reading.cells.to_numpy().tolist() == [["1.5", "a, 5% b", "x"]]
    assert [finding.kind for finding in reading.findings] == ["row_weights"] * ("{3}" in row)


ANSWERS = pd.DataFrame(
    {
        "sex": [1, 2, 2, 1, 9] * 8,
        "liking": [1, 5, 3, 4, 2] * 8,
        "age": [31.0, 45, 99, 27, 52] * 8,
        "day": [dt.date(2024, 2, 1)] * 40,
    }
)
LABELS = {"sex": {1: "männlich", 2: "weiblich", 9: "refused"}, "liking": {1: "none", 5: "much"}}


@pytest.mark.parametrize(("rows", "compress"), [(40, False), (2, True)])
def test_spss_labels_and_missing_codes(tmp_path, rows, compress):
    pyreadstat.write_sav(
        ANSWERS[:rows],
        path := tmp_path / "t.sav",
        compress=compress,
        variable_value_labels=LABELS,
        missing_ranges={"sex": [9], "age": [{"lo": 97, "hi": 99}]},
    )

    table = read_table(path)[:5]

    assert (
        list(table.sex.astype("str").fillna(""))
        == ["männlich", "weiblich", "weiblich", "männlich", ""][:rows]
    )
    assert list(table.liking) == [1, 5, 3, 4, 2][:rows]
    assert list(table.age.fillna(0)) == [31, 45, 0, 27, 52][:rows]
    assert table.day[0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize("version", [114, 118])
def test_stata_labels(tmp_path, version):
    labels = {"sex": {1: "male", 2: "female", 9: "refused"}, "liking": LABELS["liking"]}
    ANSWERS.drop(columns="day").to_stata(
        path := tmp_path / "t.dta", write_index=False, value_labels=labels, version=version
    )

    assert list(read_table(path).iloc[1]) == ["female", 5, 45]


def test_stata_missing_codes(tmp_path):
    table = pd.DataFrame({"age": [31, "a", 27]})
    pyreadstat.write_dta(table, path := tmp_path / "t.dta", missing_user_values={"age": ["a"]})

    assert list(read_table(path).age.fillna(0)) == [31, 0, 27]


@pytest.mark.parametrize(
    "name", ["staff.sav", "staff.dta", "staff.json", "train.csv.gz", "train.csv.zip"]
)
@pytest.mark.parametrize("share", [0.1, 0.9])
def test_a_file_that_is_cut_short_is_refused(root, name, share):
    content = (root / "tests/fixtures/awkward-more" / name).read_bytes()

    with pytest.raises(InputError, match="cut short"):
        read_cells(named_file(name, content[: int(share * len(content))]))


@pytest.mark.parametrize(
    "options",
    [
        {"orient": "records"},
        {"orient": "records", "indent": 2},
        {"orient": "records", "lines": True},
        {"orient": "columns"},
        {"orient": "index"},
        {"orient": "split"},
        {"orient": "table", "index": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("rows", [30, 1])
def test_json_as_pandas_writes_it(loans, options, rows):
    content = loans[:rows].to_json(**options).encode()

    assert_frame_equal(read_table(content), loans[:rows])


def test_json_from_a_web_service():
    records = [
        {"id": 12345678901234567890, "home": {"town": "Bern"}, "uses": ["mail", "phone"]},
        {"id": 2, "home": None, "uses": [], "member": True},
    ]
    content = json.dumps({"count": 2, "result": {"items": records}}).encode("utf-16")

    assert read_cells(content).cells.to_dict("list") == {
        "id": ["12345678901234567890", "2"],
        "home.town": ["Bern", ""],
        "uses": ["mail; phone", ""],
        "member": ["", "true"],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"a": 1}\n{"a": 2}\n{"a": }\n', "line 3"),
        (b"[1, 2]", "no record"),
        (b"[]", "empty"),
        (b"[" * 100_000, "nested"),
    ],
    ids=["damaged", "numbers", "empty", "deep"],
)
def test_json_that_is_no_table(content, cause):
    with pytest.raises(InputError, match=cause):
        read_cells(named_file("t.json", content))


def test_a_crash_of_the_spss_reader_is_a_refusal(root, monkeypatch):
    monkeypatch.setattr(
        statistics_file, "_COMMAND", [sys.executable, "-c", "import os; os.abort()"]
    )

    with pytest.raises(InputError, match="SPSS file is damaged"):
        read_cells(root / "tests/fixtures/awkward-more/staff.sav")


def test_parquet_text_that_is_stored_by_prefixes():
    content = parquet({"s": ["aa", "ab"]}, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY")

    assert list(read_cells(content).cells.s) == ["aa", "ab"]


def test_a_damaged_parquet_footer_never_aborts():
    whole = parquet({"n": [1, 2], "s": ["x", "y"]}, store_schema=False)
    refused = 0
    for at in range(len(whole) - int.from_bytes(whole[-8:-4], "little") - 8, len(whole) - 8):
        try:
            read_cells(whole[:at] + b"\0" + whole[at + 1 :])
        except InputError:
            refused += 1

    assert refused > 50
