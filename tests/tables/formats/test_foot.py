import pytest

from metarec.tables.formats.source import read_cells

RATED = "rating,amount,town\nGood,10,Bern\nPoor,31,Chur\nGood,25,Bern\nPoor,14,Sion\n"
NUMBERS = "rating,amount,years\nGood,10,3\nPoor,31,9\nGood,25,4\nPoor,14,8\n"


@pytest.mark.parametrize(
    ("table", "last"),
    [
        (RATED, "Average,17,Bern"),
        (RATED, "Average,17,Thun"),
        (RATED, "Average,,Bern"),
        (RATED, ",17,"),
        (RATED, "Total Recall,17,Thun"),
        (RATED, "\nFair,17,Thun"),
        (RATED, "\nFair,not known,Bern"),
        (NUMBERS, "Average,17,5"),
        (NUMBERS, "Max,17,5"),
        ("rating,amount\nGood,10\n", "Average,10"),
        ("rating,amount\n", "Average,10"),
    ],
)
def test_a_last_row_that_looks_like_a_case_is_one(table, last):
    reading = read_cells(f"{table}{last}\n".encode())

    assert list(reading.cells.iloc[-1]) == last.strip().split(",")
    assert not reading.findings


@pytest.mark.parametrize(
    ("table", "foot"),
    [
        (RATED, "Average,20,"),
        (RATED, "Total,80,4"),
        (NUMBERS, "Average,20,6"),
        (NUMBERS, "Mean,20.0,6.0\nSD,9.70,2.94"),
        (NUMBERS, "Total,80,24"),
        (RATED, "\nKey,amount in CHF,town of birth\nGood,paid on time,"),
        (RATED, ",80,"),
        (RATED, "Legend,,\namount,in francs,"),
        (RATED, "\nrating,mean,\nGood,17.5,\nPoor,22.5,"),
        (RATED, "Note: amounts,are in CHF,"),
    ],
)
def test_totals_and_notes_are_kept_apart(table, foot):
    reading = read_cells(f"{table}{foot}\n".encode())

    assert len(reading.cells) == 4
    assert [",".join(row) for row in reading.foot.to_numpy()] == foot.strip().split("\n")
    assert [finding.kind for finding in reading.findings] == ["skipped_rows"]


def test_the_foot_can_be_put_back():
    reading = read_cells(f"{RATED}Average,20,\nSource: the bank\n".encode())

    assert list(reading.with_foot(1).cells.rating)[-2:] == ["Poor", "Average"]
    assert "1 row of totals or notes" in reading.with_foot(1).findings[0].message
    assert not reading.with_foot(2).findings
