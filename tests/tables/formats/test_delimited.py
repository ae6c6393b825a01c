import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metarec import InputError
from metarec.tables.formats import delimited, grid
from metarec.tables.formats.source import read_cells

CELLS = st.sampled_from(["1", "2.5", "x", "", " y", 'a "b"', "c,d", "e\nf", "é", "-"])
ODD_LINES = st.sampled_from(
    ["", ",,", "a,b,c", "1,2", "--,--,--", "1,2,3,", '1,5" nail,x', '1, "p,q",x']
)


@given(st.lists(st.one_of(st.tuples(CELLS, CELLS, CELLS), ODD_LINES), max_size=30))
def test_blocks_read_as_single_rows_do(rows):
    text = io.StringIO("a,b,c\n" + "1,2,x\n" * 9)
    text.seek(0, io.SEEK_END)
    for row in [*rows, ("1", "2", "x")]:
        text.write(f"{row}\n") if isinstance(row, str) else csv.writer(text).writerow(row)
    content = text.getvalue().encode()
    expected = read_cells(content)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grid, "TOP_ROWS", 10)
        patch.setattr(delimited, "_BLOCK_BYTES", 25)
        patch.setattr(delimited, "_BLOCK_BYTES_A_COLUMN", 0)
        found = read_cells(content)

    assert found.cells.to_numpy().tolist() == expected.cells.to_numpy().tolist()
    assert found.empty_rows == expected.empty_rows


def test_a_long_file_reads_as_pandas_reads_it(make_loans):
    content = make_loans(40_000).to_csv(index=False).encode()

    assert read_cells(content).cells.equals(pd.read_csv(io.BytesIO(content), dtype="str"))


@pytest.mark.parametrize(
    ("end", "cause"),
    [
        (b"1,2,3,4\n" + b"1,2,x\n" * 300, "Row 1,002 has 4 cells"),
        (b'1,2,"x\n1,2,x\n', "opens in row 1,002"),
        (b"1,2", "cut short"),
    ],
    ids=["long row", "open quote", "cut"],
)
def test_faults_far_down_are_placed(end, cause):
    with pytest.raises(InputError, match=cause):
        read_cells(b"a,b,c\n" + b"1,2,x\n" * 1000 + end)


@pytest.mark.parametrize(
    ("header", "lines", "expected"),
    [
        ("a b c", ["1 2.5 x", "3 4.5 y"], [["1", "2.5", "x"], ["3", "4.5", "y"]]),
        ("a b c", ["1 2,5 x ", "3 4,5 y "], [["1", "2,5", "x"], ["3", "4,5", "y"]]),
        ('"a" "b" "c"', ['1 2 "x y"', '3 4 "z"'], [["1", "2", "x y"], ["3", "4", "z"]]),
        ("  a    b  c", ["  1  2.5  x", " 13   14  y"], [["1", "2.5", "x"], ["13", "14", "y"]]),
        ("a   b\tc", ['1   2\t"x y"', '3   4\t"z"'], [["1", "2", "x y"], ["3", "4", "z"]]),
        (
            "a  b         c",
            ["1  New York  x", "3  Bern      y"],
            [["1", "New York", "x"], ["3", "Bern", "y"]],
        ),
        ("a    b  c", ["1  2.5  x", "3       y"], [["1", "2.5", "x"], ["3", "", "y"]]),
        ("a, b, c", ["1, 2, x y", "3, 4, z w"], [["1", "2", "x y"], ["3", "4", "z w"]]),
    ],
)
@pytest.mark.parametrize("times", [1, 150])
def test_columns_parted_by_spaces(header, lines, expected, times):
    cells = read_cells("\n".join([header, *lines * times, ""]).encode()).cells

    assert list(cells) == ["a", "b", "c"]
    assert cells.to_numpy().tolist() == expected * times


@pytest.mark.parametrize(
    "lines",
    [["size", "3 km", "4 km"], ["review", "it is very good", "so is this one"], ["a b", "c d e"]],
)
def test_a_single_column_is_not_split_at_its_spaces(lines):
    assert list(read_cells("\n".join([*lines, ""]).encode()).cells[lines[0]]) == lines[1:]
