import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from metarec import InputError, read_table
from metarec.tables import limits
from metarec.tables.formats.source import read_cells
from metarec.tables.preparing import prepare


def write(table, path):
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        sheet, day = book.add_sheet("loans"), xlwt.easyxf(num_format_str="YYYY-MM-DD")
        for i, row in enumerate([list(table), *table.to_numpy()]):
            for j, value in enumerate(row):
                sheet.write(i, j, value, *[day] * isinstance(value, pd.Timestamp))
        book.save(path)
    elif path.suffix == ".parquet":
        table.to_parquet(path)
    else:
        table.to_excel(path, index=False)
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods", ".parquet"])
def test_gives_the_same_table(loans, tmp_path, suffix):
    table = loans.assign(day=pd.date_range("2024-01-01", periods=120, unit="us"))

    assert_frame_equal(read_table(write(table, tmp_path / f"loans{suffix}")), table)


@pytest.fixture(scope="module")
def whole_files(make_loans, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return [
        write(make_loans(20), folder / f"t{s}").read_bytes() for s in (".xlsx", ".ods", ".parquet")
    ]


@given(st.floats(0.05, 0.95))
def test_a_file_cut_anywhere_is_refused(whole_files, share):
    for content in whole_files:
        with pytest.raises(InputError, match="cut short"):
            read_table(content[: int(share * len(content))])


def test_the_table_is_found_on_any_sheet_and_at_any_place(loans, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"about": ["Loans of 2024"]}).to_excel(book, sheet_name="Cover", index=False)
        loans.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=2)

    assert_frame_equal(read_table(path), loans)
    assert read_cells(path).header_row == 4
    assert_frame_equal(read_table(path, header_row=4), loans)
    assert list(read_table(path, sheet="Cover")) == ["about"]
    with pytest.raises(InputError, match="Did you mean “Data”"):
        read_table(path, sheet="data")


def test_arff_with_sparse_rows_strings_and_dates():
    table = read_table(
        """% a comment
        @RELATION r
        @attribute 'the size' INTEGER
        @attribute note string
        @attribute day date "yyyy-MM-dd HH:mm"
        @attribute grade {1, 2, 'é, too'}
        @DATA
        {0 1.5, 1 'a b', 2 '2024-02-01 10:30', 3 'é, too'}
        {1 c, 2 ?}
        """.encode()
    )

    assert list(table["the size"]) == [1.5, 0]
    assert list(table.note) == ["a b", "c"]
    assert list(table.day) == [pd.Timestamp("2024-02-01 10:30"), pd.NaT]
    assert list(table.grade) == ["é, too", "1"]


def test_arff_errors_give_the_line():
    with pytest.raises(InputError, match="line 6"):
        read_table(b"@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n1,x\n2\n")


def test_numbered_categories_stay_categories(loans, tmp_path):
    path = write(
        loans.assign(grade=pd.Categorical(np.arange(120) % 3).rename_categories(str)),
        tmp_path / "t.parquet",
    )

    assert prepare(read_table(path), "outcome").columns["grade"] == "categorical"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.xlsx", b"a,b\n1,2\n", "looks like plain text"),
        ("t.csv", b"PK\x03\x04....xl/", "looks like a spreadsheet"),
        ("t.csv", b"%PDF-1.4", "PDF"),
        ("t.xls", b"<html><table>", "web page"),
        ("t.csv", b'[{"a": 1}]', "JSON"),
        ("t.arff", b"a,b\n1,2\n", "@attribute"),
    ],
)
def test_a_mislabelled_file_is_named_for_what_it_is(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / name)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot open"):
            read_table(path)


def too_many_bytes(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)


def unpacks_too_far(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("x", "w") as part,
    ):
        for _ in range(limits.MAX_UNPACKED_MEGABYTES + 1):
            part.write(bytes(2**20))


def one_far_cell(path):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content)
    path.write_bytes(content.getvalue())


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (too_many_bytes, "200 MB"),
        (lambda path: path.write_bytes(b"a,b\n" + b"1,2\n" * 2_100_000), "2,000,000 rows"),
        (lambda path: path.write_bytes((b"1," * 20_000 + b"1\n") * 3), "20,000 columns"),
        (lambda path: pd.DataFrame({"a": np.zeros(2_000_001)}).to_parquet(path), "2,000,000 rows"),
        (unpacks_too_far, "unpacks"),
        (one_far_cell, "XFD1048576"),
    ],
)
def test_limits(tmp_path, make, limit):
    make(tmp_path / "table")

    with pytest.raises(InputError, match=limit):
        read_table(tmp_path / "table")
