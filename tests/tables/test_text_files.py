import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from metarec import InputError, read_table
from metarec.tables.preparing import prepare

SPELLINGS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "marks": st.sampled_from(
            [("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", ".")]
        ),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "ending": st.sampled_from(["\n", "\r\n", "\r"]),
        "title": st.sampled_from(
            [[], [["Loans, first quarter"], []], [["Made", "today"], ["By", "us"]]]
        ),
        "footer": st.sampled_from([[], [[], ["Source: the bank"]], [["Total", "1", "2"]]]),
        "margin": st.booleans(),
        "trailing": st.booleans(),
        "padding": st.sampled_from(["", " "]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "header": st.booleans(),
    }
)


def spell(table, how):
    thousands, decimal = how["marks"]

    def cell(value):
        if isinstance(value, float):
            value = f"{value:,.2f}".translate({ord(","): thousands, ord("."): decimal})
        return f"{how['padding']}{value}{how['padding']}"

    rows = [list(table)] * how["header"] + [list(map(cell, row)) for row in table.to_numpy()]
    rows = [[""] * how["margin"] + row + [""] * how["trailing"] for row in rows]
    rows[9:9] = [[], [""] * len(rows[0])]
    footer = [[""] * how["margin"] + row for row in how["footer"]]
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=how["separator"], lineterminator=how["ending"], quoting=how["quoting"]
    )
    writer.writerows(how["title"] + rows + footer)
    return text.getvalue().encode(how["encoding"])


@given(SPELLINGS, st.integers(0, 100))
def test_every_spelling_reads_back_the_same(make_loans, how, seed):
    table = make_loans(40, seed)
    names = table.columns if how["header"] else [f"column {j}" for j in range(1, 6)]

    assert_frame_equal(read_table(spell(table, how)), table.set_axis(names, axis="columns"))


@given(st.one_of(st.binary(max_size=300), st.text('ab1.,;"\n\r -', max_size=200).map(str.encode)))
def test_any_bytes_give_a_table_or_an_input_error(content):
    for start in (b"", b"PK\x03\x04", b"PAR1\x15", b"@relation r\n@attribute a real\n@data\n"):
        try:
            table = read_table(start + content)
            assert len(prepare(table, table.columns[-1]).labels) >= 10
        except InputError as error:
            assert str(error).endswith((".", "?"))


def column(cells, **options):
    text = "\n".join(["value;other", *(f"{cell};x" for cell in cells), ""])
    return read_table(text.encode(), separator=";", header_row=1, **options).value


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "7"], [1234.5, 7]),
        (["1,234.5", "1,00,000"], [1234.5, 100_000]),
        (["$1,200.50", "-$3", "(4.5)"], [1200.5, -3, -4.5]),
        (["12 %", "7,5%"], [0.12, 0.075]),
        (["3.5 km", "12 km"], [3.5, 12]),
        (["−2", "１２", "1e-3", "+.5"], [-2, 12, 0.001, 0.5]),
        (["1", "?", "None", "-", "#DIV/0!", "NA"], [1, *[np.nan] * 5]),
        (["9:30 PM", "12:15 am", "07:00:36"], [21.5, 0.25, 7.01]),
        (["2h 38m", "45m", "3h", "1h05min", "1.5h"], [158, 45, 180, 65, 90]),
        (["-inf", "2"], [-np.inf, 2]),
    ],
)
def test_numbers(cells, expected):
    assert list(column(cells)) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "cells",
    [
        ["01234", "20095"],
        ["3 km", "4 mi"],
        ["None", "Minor"],
        ["NA", "EU", "APAC"],
        ["null", "effect"],
        ["1st", "21st"],
    ],
)
def test_words_and_codes_stay_as_written(cells):
    assert list(column(cells)) == cells


def test_gaps_among_words():
    assert column(["yes", "no", "NA", "?", "N/A", ""]).count() == 2


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%Y/%m/%d",
        "%d-%b-%y",
        "%B %d, %Y",
        "%m/%d/%y",
        "%a, %d %b %Y",
    ],
)
@pytest.mark.parametrize("clock", ["", " %H:%M", " %I:%M:%S %p", " %H:%M:%S+02:00"])
def test_dates(spelling, clock):
    dates = pd.to_datetime(["2024-02-01 15:30", "2023-11-25 09:05"])
    expected = dates if clock else dates.normalize()

    assert list(column(dates.strftime(spelling + clock))) == list(expected)


def notes(table):
    return {finding.kind: str(finding) for finding in prepare(table, "outcome").findings}


def test_an_ambiguous_date_is_named_and_can_be_settled(loans):
    content = (
        loans.assign(day=["01/02/2024", "03/04/2024", "03/04/2024"] * 40)
        .to_csv(index=False)
        .encode()
    )

    assert "“01/02/2024”" in notes(read_table(content))["ambiguous_dates"]
    assert read_table(content, day_first=False).day[0] == pd.Timestamp("2024-01-02")
    assert "ambiguous_dates" not in notes(read_table(content, day_first=False))


def test_an_ambiguous_number_follows_the_other_columns_or_is_named(loans):
    table = loans.assign(size=["1,234", "987", "5"] * 40)
    alone = table[["size", "outcome"]].to_csv(index=False).encode()

    assert read_table(table.to_csv(index=False, sep=";").encode())["size"][0] == 1234
    assert "“1,234”" in notes(read_table(alone))["ambiguous_numbers"]
    assert read_table(alone, decimal=",")["size"][0] == 1.234


def test_a_stray_word_among_measurements_is_named(loans):
    loans["income"] = loans.income.astype(object).where(loans.index != 3, "ask Bob")
    table = read_table(loans.to_csv(index=False).encode())

    assert table.income.count() == 119
    assert "“ask Bob”" in notes(table)["stray_cells"]


def test_one_category_in_several_spellings():
    assert set(column(["Café", "Café", "Cafe\u0301", "CAFÉ", "café.", "a", "A"])) == {
        "Café",
        "a",
        "A",
    }


@pytest.mark.parametrize("names", [[0, 1, 2, 3, 4], [2019, 2020, 2021, "town", "outcome"]])
def test_numbers_can_be_names(loans, names):
    table = read_table(loans.set_axis(names, axis="columns").to_csv(index=False).encode())

    assert list(table) == list(map(str, names))


def test_a_table_of_words_with_and_without_a_header(loans):
    words = loans[["town", "outcome"]]

    assert len(read_table(words.to_csv(index=False).encode())) == 120
    assert len(read_table(words.to_csv(index=False, header=False).encode())) == 120


def test_units_and_repeated_headers_are_not_rows(loans):
    header, body = loans.to_csv(index=False).split("\n", 1)
    content = f"{header}\nCHF,years,%,,\n{body}{header}\n{body}"

    assert_frame_equal(read_table(content.encode()), pd.concat([loans, loans], ignore_index=True))


def test_row_names_without_a_heading_do_not_shift_the_columns(loans):
    table = read_table(loans.to_csv(index_label=False).encode())

    assert_frame_equal(table.iloc[:, 1:], loans)


def test_options_override_every_guess():
    content = "a title\nżółć łan\n1 2\n3 4\n".encode("cp1250")

    table = read_table(
        content, separator="space", header_row=2, encoding="cp1250", kinds={"łan": "categorical"}
    )

    assert table.to_dict("list") == {"żółć": [1, 3], "łan": ["2", "4"]}


@pytest.mark.parametrize("encoding", ["cp1251", "cp1253", "cp932", "gb18030"])
def test_other_windows_code_pages(loans, encoding):
    words = {
        "cp1251": ["возврат", "просрочка"],
        "cp1253": ["εξόφληση", "καθυστέρηση"],
        "cp932": ["返済済み", "延滞あり"],
        "gb18030": ["已经还款", "逾期未还"],
    }
    table = loans[["income", "age"]].assign(outcome=words[encoding] * 60)

    assert_frame_equal(read_table(table.to_csv(index=False).encode(encoding)), table)


@pytest.mark.parametrize("word", ["Café", "año", "à voir", "5 €!"])
def test_one_western_word_is_not_taken_for_cyrillic(loans, word):
    table = loans[["income", "age"]].assign(outcome=[word, "other"] * 60)

    assert read_table(table.to_csv(index=False).encode("cp1252")).outcome[0] == word


def test_an_accent_far_down_the_file():
    content = b"a,b\n" + b"1,plain\n" * 50_000 + "2,café\n".encode("cp1252")

    assert read_table(content).b.iloc[-1] == "café"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b"a,b,c\n", {}, "no rows"),
        (b"a,b,c\n1,2,x\n3,4,y\n5,6,x\n7,8", {}, "cut short"),
        (b'a,b\n1,x\n2,"y\n3,z\n', {}, "quotation mark opens in row 3"),
        (b"a,b\n1,x\n2,y,z\n3,x\n", {}, "Row 3 has 3 cells"),
        (b"a,b\n1,x\0\n", {}, "binary"),
        (b"a,b\n1,\xe9\n", {"encoding": "utf-8"}, "encoding"),
        (b"a,b\n1,x\n", {"encoding": "klingon"}, "no encoding"),
        (b"a,b\n1,x\n", {"separator": "::"}, "separator"),
        (b"a,b\n1,x\n", {"header_row": 9}, "Row 9"),
        (b"a,b\n1,x\n", {"kinds": {"b": "numeric"}}, "should hold numbers"),
        (b"a,b\n1,x\n", {"kinds": {"b": "numerical"}}, "Did you mean “numeric”"),
    ],
)
def test_refusals(content, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content, **options)


@pytest.mark.parametrize("time", ["9:30", "2h 38m"])
def test_a_time_has_no_say_in_the_decimal_mark(time):
    table = read_table(f"start;weight\n{time};1,234\n{time};2,500\n".encode())

    assert list(table.weight) == [1.234, 2.5]


def test_a_long_column_of_identifiers_keeps_its_gaps_and_its_few_repeats():
    keys = [f"C-{n:06}x" for n in range(60_000)]
    keys[30_000:30_003] = ["", " C-000007x ", "n/a"]

    table = read_table(("key,n\n" + "".join(f"{key},1\n" for key in keys)).encode())

    assert table.key[29_999:30_004].fillna("gap").tolist() == [
        *("C-029999x", "gap", "C-000007x", "gap", "C-030003x")
    ]
    assert table.key.nunique() == 59_997
