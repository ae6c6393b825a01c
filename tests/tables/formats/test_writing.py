import csv
import datetime as dt
import io
import re

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from metarec import InputError
from metarec.escaping import for_spreadsheet
from metarec.tables.formats.source import read_cells
from metarec.tables.formats.writing import to_file


def returned(content, name="out.csv"):
    reading = read_cells(content.encode())
    return to_file(reading.cells.assign(p=0.25), name, reading)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a;b\n1,5;x\n", "a;b;p\r\n1,5;x;0,25\r\n"),
        ("a;b\n1.5;x\n", "a;b;p\r\n1.5;x;0.25\r\n"),
        ("a;b\n1;x\n", "a;b;p\r\n1;x;0,25\r\n"),
        ("a\tb\n1,5\tx\n", "a\tb\tp\r\n1,5\tx\t0,25\r\n"),
        ('a,b\n"1,4",x\n', 'a,b,p\r\n"1,4",x,0.25\r\n'),
        ('a,b\n"0,4",x\n', 'a,b,p\r\n"0,4",x,"0,25"\r\n'),
    ],
)
def test_a_csv_keeps_the_separator_and_the_decimal_mark(given, expected):
    assert returned(given).decode() == expected


@pytest.mark.parametrize(
    "text",
    [
        "+44 20 7946 0000",
        "+1 (555) 010-9999 x12",
        "-1.234,5",
        "-$3",
        "+41 44 000 00 00; +41 44 000 00 01",
        "-",
        "a-b",
        "a - b",
        "a@b.org",
    ],
)
def test_harmless_text_comes_back_unchanged(text):
    content = for_spreadsheet(pd.DataFrame({"a": [text]}))

    assert list(csv.reader(io.StringIO(content.decode())))[1] == [text]


@given(st.text('=+@-,;\t\n\r" A', max_size=8), st.sampled_from(",;\t"), st.sampled_from(",;\t"))
@example("x;=", ",", ";")
@example('x;"=', ",", ";")
@example("x,@", ";", ",")
@example("-2+3+", ",", ",")
@example("+44 20 7946 0000+", ",", ",")
@example("x\n=", ",", ";")
def test_no_formula_whatever_separator_a_spreadsheet_splits_on(start, ours, theirs):
    text = f"{start}SUM(1)"
    content = for_spreadsheet(pd.DataFrame({"n": [1], text: [text]}), ours).decode()

    for row in csv.reader(io.StringIO(content, newline=""), delimiter=theirs):
        assert not any(re.match(r" *[=+@-].*SUM", cell) for cell in row)


def test_a_workbook_has_numbers_dates_and_text_that_stays_text():
    content = returned(
        "=n;zip;key;day;phone;note\n"
        "1,5;01234;1234567890123456789;2024-02-01;+44 20 7946 0000;=1+1\n"
        ";20095;1;2024-02-02;http://example.org;<r>&</r>\n",
        "out.xlsx",
    )
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active

    assert list(sheet.values) == [
        ("=n", "zip", "key", "day", "phone", "note", "p"),
        (
            1.5,
            "01234",
            "1234567890123456789",
            dt.datetime(2024, 2, 1),
            "+44 20 7946 0000",
            "=1+1",
            0.25,
        ),
        (None, "20095", "1", dt.datetime(2024, 2, 2), "http://example.org", "<r>&</r>", 0.25),
    ]
    assert not any(cell.data_type == "f" for row in sheet for cell in row)


def test_what_cannot_be_written_whole_is_refused():
    with pytest.raises(InputError, match=r"\.csv or \.xlsx"):
        returned("a,b\n1,x\n", "out.ods")
    with pytest.raises(InputError, match="Choose CSV"):
        returned(f"a,b\n1,{'x' * 40_000}\n", "out.xlsx")
