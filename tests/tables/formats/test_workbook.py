import datetime as dt
import io
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableColumn, TableRow
from odf.text import P

from metarec import InputError
from metarec.tables.formats.source import read_cells
from metarec.tables.preparing import prepare
from metarec.tables.reading import to_table

NAMES = ["id", "mass", "age", "state"]


def saved(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


def xlsx(rows, merges=(), at=(0, 0)):
    book = openpyxl.Workbook()
    for i, row in enumerate(rows, at[0] + 1):
        for j, value in enumerate(row, at[1] + 1):
            book.active.cell(i, j, value or None)
    for top, bottom, first, last in merges:
        book.active.merge_cells(
            None, top + at[0] + 1, first + at[1] + 1, bottom + at[0] + 1, last + at[1] + 1
        )
    return book


def xls(rows, merges):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data", cell_overwrite_ok=True)
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            sheet.write(i, j, value or None)
    for top, bottom, first, last in merges:
        sheet.merge(top, bottom, first, last)
    return book


def ods(rows, merges=()):
    book, table = OpenDocumentSpreadsheet(), Table(name="R&D")
    table.addElement(TableColumn())
    for i, row in enumerate(rows):
        table.addElement(line := TableRow())
        for j, value in enumerate(row):
            line.addElement(cell := text_cell(value) if value else CoveredTableCell())
            for top, bottom, first, last in merges:
                if (top, first) == (i, j):
                    cell.setAttribute("numberrowsspanned", bottom - top + 1)
                    cell.setAttribute("numbercolumnsspanned", last - first + 1)
    book.spreadsheet.addElement(table)
    return book


def text_cell(text, **attributes):
    cell = TableCell(valuetype="string", **attributes)
    cell.addElement(P(text=text))
    return cell


def findings(reading):
    return {finding.kind: finding for finding in reading.findings}


@pytest.mark.parametrize("make", [xlsx, xls, ods, lambda *a: xlsx(*a, at=(2, 3))])
@pytest.mark.parametrize("rows", [20, 2])
def test_merged_cells(cases, make, rows):
    expected = [[*row[:3], "aaa" if i < rows / 2 else "bbb"] for i, row in enumerate(cases(rows))]
    body = [[*row[:3], row[3] * (i % (rows // 2) == 0)] for i, row in enumerate(expected)]
    top = [["Trial of 2024", "", "", ""], ["id", "Before", "", "state"], ["", "mass", "age", ""]]
    merges = [(0, 0, 0, 3), (1, 2, 0, 0), (1, 1, 1, 2), (1, 2, 3, 3)]
    merges += [(3, 12, 3, 3), (13, 22, 3, 3)] * (rows == 20)

    cells = read_cells(saved(make(top + body, merges))).cells

    assert list(cells) == ["id", "Before mass", "Before age", "state"]
    assert cells.to_numpy().tolist() == expected


def test_a_header_of_three_merged_rows():
    top = [["id", "Left", "", "", "", "state"], ["", "Near", "", "Far", "", ""], ["", *"xyxy", ""]]
    merges = [(0, 2, 0, 0), (0, 0, 1, 4), (1, 1, 1, 2), (1, 1, 3, 4), (0, 2, 5, 5)]
    body = [[f"S{i}", i + 1, 2, 3, 4, "ok"] for i in range(20)]

    cells = read_cells(saved(xlsx(top + body, merges))).cells

    assert list(cells)[:3] == ["id", "Left Near x", "Left Near y"]
    assert cells.shape == (20, 6)


@pytest.mark.parametrize("style", ["[h]:mm", "h:mm"])
def test_durations_of_a_day_or_more(style):
    book = xlsx([["id", "took"], ["a", 0.25], ["b", 1], ["c", 1.51042], ["d", 70.5]])
    for (cell,) in book.active["B2:B5"]:
        cell.number_format = style
    book.active["B4"] = 36.25 / 24

    took = read_cells(saved(book)).cells.took

    assert list(took) == ["06:00:00", "24:00:00", "36:15:00", "1692:00:00"]


def test_durations_formulas_and_hidden_parts_of_an_ods(cases):
    book = ods([[*NAMES, "took", "double"], *cases(3)])
    table = book.spreadsheet.firstChild
    table.insertBefore(TableColumn(visibility="collapse"), table.childNodes[1])
    lines = table.getElementsByType(TableRow)[1:]
    for line, took in zip(lines, ["PT06H15M00S", "PT36H15M00S", "-PT01H30M00S"], strict=True):
        line.addElement(TableCell(valuetype="time", timevalue=took))
        line.addElement(TableCell(formula="of:=2*[.B2]"))
    lines[1].setAttribute("visibility", "filter")

    reading = read_cells(saved(book))

    assert list(reading.cells.took) == ["06:15:00", "36:15:00", "-01:30:00"]
    assert findings(reading)["unsaved_formulas"].columns == ("double",)
    assert findings(reading)["hidden_columns"].columns == ("mass",)
    assert "1 row " in findings(reading)["hidden_rows"].message


def test_formulas_and_hidden_parts_of_an_xlsx(cases):
    book = xlsx([[*NAMES, "double"], *[[*row, "=2*C2"] for row in cases()]], at=(1, 1))
    book.active.column_dimensions["C"].hidden = True
    for row in (1, 5, 6, 99):
        book.active.row_dimensions[row].hidden = True

    reading = read_cells(saved(book))

    assert len(reading.cells) == 40
    assert set(reading.findings) <= set(prepare(to_table(reading), "state").findings)
    assert findings(reading)["unsaved_formulas"].columns == ("double",)
    assert findings(reading)["hidden_columns"].columns == ("mass",)
    assert "2 rows" in findings(reading)["hidden_rows"].message


@pytest.mark.parametrize(("result", "named"), [(0, True), (7, False)])
def test_formulas_that_were_saved_as_zero(result, named):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b"])
        for i in range(1, 5):
            sheet.write(i, 0, dt.date(2024, 1, i).isoformat())
            sheet.write_formula(i, 1, "=3+4", None, result)

    assert ("unsaved_formulas" in findings(read_cells(content.getvalue()))) == named


def add_stray(table, row, column):
    table.addElement(TableRow(numberrowsrepeated=row - len(table.getElementsByType(TableRow)) - 1))
    table.addElement(line := TableRow())
    line.addElement(TableCell(numbercolumnsrepeated=column - 1))
    line.addElement(text_cell("x"))


def test_a_far_stray_cell_in_an_ods_is_named(cases):
    book = ods([NAMES, *cases()])
    add_stray(book.spreadsheet.firstChild, 90_000, 1024)

    with pytest.raises(InputError, match="“R&D” reaches to AMJ90000"):
        read_cells(saved(book))


def test_a_near_stray_cell_is_left_out(cases):
    book = ods([NAMES, *cases()])
    add_stray(book.spreadsheet.firstChild, 900, 50)
    reading = read_cells(saved(book))

    assert reading.cells.to_numpy().tolist() == cases()
    assert list(findings(reading)) == ["skipped_cells"]


@pytest.mark.parametrize("asked", [False, True])
def test_a_stray_cell_on_another_sheet_does_no_harm(cases, asked):
    excel, open_document = xlsx([NAMES, *cases()]), ods([NAMES, *cases()])
    excel.active.title = "R&D"
    other = excel.create_sheet("Other", 0)
    other["A1"] = other["XFD1048576"] = 1
    open_document.spreadsheet.addElement(other := Table(name="Other"))
    add_stray(other, 90_000, 1024)

    for book in (excel, open_document):
        reading = read_cells(saved(book), sheet="R&D" if asked else None)
        assert reading.cells.to_numpy().tolist() == cases()
        assert set(reading.sheets) == {"R&D", "Other"}


def test_one_long_text_that_stands_in_many_cells():
    open_document = ods([NAMES])
    open_document.spreadsheet.firstChild.addElement(line := TableRow(numberrowsrepeated=100_000))
    line.addElement(text_cell("x" * 30_000))
    with xlsxwriter.Workbook(excel := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 15_000)

    for content in (saved(open_document), excel.getvalue()):
        with pytest.raises(InputError, match="unpacks"):
            read_cells(content)


def test_a_sheet_that_understates_its_size():
    book = xlsx([NAMES])
    book.active["XFD1048576"] = 1
    with (
        zipfile.ZipFile(io.BytesIO(saved(book))) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, re.sub(rb'ref="A1:\w+"', b'ref="A1:D1"', old.read(name)))

    with pytest.raises(InputError, match="XFD1048576"):
        read_cells(out.getvalue())


def test_stray_cells_on_several_sheets_of_an_xls():
    book = xls([NAMES], [])
    for name in "ab":
        sheet = book.add_sheet(name)
        sheet.write(0, 0, 1)
        sheet.write(65_535, 255, 1)

    with pytest.raises(InputError, match="stray cells"):
        read_cells(saved(book))
