"""The tops of exports, as survey tools, statistics programs and instruments write them."""

import pytest

from metarec.tables.formats.source import read_cells

NAMES = ["id", "mass", "age", "state"]
HEADER = "id,mass,age,state\n"
IMPORT_IDS = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in NAMES)
GROUPED = ["id", "Before mass", "Before age", "state"]
TOPS = {
    "Qualtrics": (f"{HEADER}Response ID,Your mass?,Your age?,Are you well?\n{IMPORT_IDS}\n", NAMES),
    "questions": (f"{HEADER}Response ID,Your mass?,Your age?,Are you well?\n", NAMES),
    "repeated question numbers": (
        f"id,Q1,Q1,Q2\nResponse ID,mass,age,well\n{IMPORT_IDS}\n",
        ["id", "Q1 mass", "Q1 age", "Q2"],
    ),
    "SurveyMonkey": (
        "Respondent ID,How much?,,Well?\n,In kg,In years,Response\n",
        ["Respondent ID", "How much? In kg", "How much? In years", "Well?"],
    ),
    "SurveyMonkey without a grid": (f"{HEADER},Open-Ended Response,Response,Response\n", NAMES),
    "Orange": (f"{HEADER}string,continuous,continuous,discrete\nmeta,,,class\n", NAMES),
    "Orange in short": (f"{HEADER}s,c,c,aaa bbb\nm,,,c\n", NAMES),
    "Orange without roles": (f"{HEADER}string,continuous,continuous,discrete\n,,,\n", NAMES),
    "units": (f"{HEADER},kg,years,\n", NAMES),
    "a logger's units and statistics": (f"{HEADER}TS,kg,yr,\n,Avg,Smp,Smp\n", NAMES),
    "merged cells saved as CSV": ("id,Before,,state\n,mass,age,\n", GROUPED),
    "years under a group": (
        "id,Sales,,state\n,2023,2024,\n",
        ["id", "Sales 2023", "Sales 2024", "state"],
    ),
    "groups over whole names": (f"Sample,Body,,Outcome\n{HEADER}", NAMES),
    "groups over repeated names": (
        ",Before,After,\nid,mass,mass,state\n",
        ["id", "Before mass", "After mass", "state"],
    ),
    "comments": (f'# Rig 2, 5" jaw\n# Units: none, kg, years, none\n{HEADER}', NAMES),
    "starred comments": (
        f"* Block = 96\n* Date = 2024, Jan, 3, noon\n\n[Results]\n{HEADER}",
        NAMES,
    ),
    "a logger's own line": (f"TOA5,Station,CR1000,1234,Std.32,x.CR1,5678\n{HEADER}", NAMES),
    "a column called % fat": ("% fat,mass,age,state\n", ["% fat", *NAMES[1:]]),
    "many comments": ("# a; b; c\n" * 300 + HEADER, NAMES),
    "a comment under the header": (f"{HEADER}# second batch\n", NAMES),
    "NumPy's header": (f"# Made today\n# {HEADER}", ["# id", *NAMES[1:]]),
    "a column called #": ("#,mass,age,state\n", ["#", *NAMES[1:]]),
    "a column called # of": ("# of sample,mass,age,state\n", ["# of sample", *NAMES[1:]]),
    "Excel's hint": (f"sep=,\n{HEADER}", NAMES),
    "settings": (
        "[Header]\n" + "".join(f"Setting {i},{i},mm\n" for i in range(14)) + f"\n[Data]\n{HEADER}",
        NAMES,
    ),
    "a title over row names": ("Made,today,,\n,mass,age,state\n", ["", *NAMES[1:]]),
}


def as_csv(rows):
    return "".join(f"{','.join(row)}\n" for row in rows)


@pytest.mark.parametrize("rows", [40, 3, 1])
@pytest.mark.parametrize("top", TOPS)
def test_the_names_and_the_cases_are_found_however_few_follow(cases, top, rows):
    text, names = TOPS[top]
    reading = read_cells((text + as_csv(cases(rows))).encode()).with_empty_rows()

    assert list(reading.cells) == names
    assert reading.cells.to_numpy().tolist() == cases(rows)


@pytest.mark.parametrize("rows", [40, 2, 1])
@pytest.mark.parametrize("first", ["S,not known,,ccc", "S,,,", "S,<0.5,31,aaa", "#7,1.5,31,aaa"])
def test_an_odd_first_case_stays(cases, first, rows):
    if rows == 40:
        first = first.replace("ccc", "aaa")
    reading = read_cells(f"{HEADER}{first}\n{as_csv(cases(rows))}".encode())

    assert reading.cells.to_numpy().tolist() == [first.split(","), *cases(rows)]


def test_an_instruments_settings_above_two_columns():
    settings = "Instrument,UV-1800\nDate,2024-03-01\nSlit,1.0\n"
    body = "".join(f"{200 + i},0.{i + 10}\n" for i in range(30))

    for gap in ("", "\n"):
        cells = read_cells(f"{settings}{gap}nm,absorbance\n{body}".encode()).cells
        assert (list(cells), len(cells)) == (["nm", "absorbance"], 30)


def test_comments_above_a_table_without_a_header(cases):
    reading = read_cells(f"# Rig export\n# version 2\n{as_csv(cases())}".encode())

    assert reading.cells.to_numpy().tolist() == cases()


def test_a_pasted_survey_export_repeats_all_its_header_rows(cases):
    export = TOPS["Qualtrics"][0] + as_csv(cases())

    assert read_cells((export * 2).encode()).cells.to_numpy().tolist() == cases() * 2


def test_a_note_may_have_more_commas_than_the_table(cases):
    note = "\nNote: weighed by Ann, Bo, Cy, Di, Ed, and Flo"

    assert len(read_cells((HEADER + as_csv(cases()) + note).encode()).cells) == 40


def test_a_key_beside_the_table_is_left_out(cases):
    rows = [[*row, "", ""] for row in [NAMES, *cases()]]
    rows[2][-1], rows[3][-1] = "aaa = well", "bbb = ill"
    reading = read_cells(as_csv(rows).encode())

    assert reading.cells.to_numpy().tolist() == cases()
    assert "“aaa = well”" in reading.findings[0].message


def test_questions_above_answers_that_are_all_words():
    content = "Q1,Q2\nWhere do you live?,Would you come again?\n" + "Town,Yes\nFarm,No\n" * 5

    assert len(read_cells(content.encode()).cells) == 10


def test_a_name_may_also_be_one_of_the_few_values_below_it():
    content = b"province,gender,urban\nNB,Male,urban\nNS,Female,urban\n"

    assert list(read_cells(content).cells) == ["province", "gender", "urban"]
