"""The file that comes back: a table as a workbook, or as CSV in the style of the user's own."""

import io
import re
from pathlib import PurePath

import numpy as np
import pandas as pd
from pandas.api import types

from metarec.errors import InputError
from metarec.escaping import for_spreadsheet
from metarec.tables.formats.result import Reading
from metarec.tables.limits import MAX_WRITTEN_CELLS
from metarec.tables.numbers import NumberTexts
from metarec.wording import quote

XLSX_MIME = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ENDINGS = (".csv", ".xlsx", ".tsv", ".txt", "")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LETTERS, _EXACT_DIGITS = 1_048_576, 16_384, 32_767, 15
_ISO_DATE = r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?"


def check_ending(name: str | PurePath) -> str:
    """Return a file's ending, unless it names a format that is not written."""
    ending = PurePath(name).suffix.lower()
    if ending not in _ENDINGS:
        raise InputError(
            f"A table cannot be written as {quote(ending)}. Give a name that ends in .csv or .xlsx."
        )
    return ending


def to_file(
    table: pd.DataFrame, name: str | PurePath, like: Reading, decimal: str | None = None
) -> bytes:
    """Write a table in the format that a file's name asks for."""
    ending = check_ending(name)
    if ending == ".xlsx":
        return to_xlsx(table, like, decimal)
    if ending == ".tsv":
        return for_spreadsheet(table, "\t", decimal or decimal_mark(like))
    return to_csv(table, like, decimal)


def to_csv(table: pd.DataFrame, like: Reading, decimal: str | None = None) -> bytes:
    """Write CSV with the separator and the decimal mark of the file that the rows came from."""
    separator = like.separator if like.separator and like.separator != " " else ","
    return for_spreadsheet(table, separator, decimal or decimal_mark(like))


def decimal_mark(reading: Reading) -> str:
    """Return the mark that most of a text file's columns prove, or else the usual one."""
    if not reading.separator:
        return "."
    votes = []
    for _, column in reading.cells.iloc[:500, :100].items():
        texts = column.astype("str").fillna("").str.strip()
        if not texts.str.contains("[.,]").any():
            continue
        numbers = NumberTexts.of(texts)
        mark = numbers.proven_decimal()
        # Between commas, 1,4 is more often two ticked options than a number.
        listed = reading.separator == mark == "," and not texts.str.contains(r"\b0,|,\d*0").any()
        if mark and not listed and numbers.fits[mark].sum() > (texts != "").sum() / 2:
            votes.append(mark)
    usual = "," if reading.separator == ";" else "."
    return max([usual, ".", ","], key=votes.count)


def fits_workbook(table: pd.DataFrame) -> bool:
    """Tell whether `to_xlsx` takes a table of this size."""
    rows, columns = table.shape
    return bool(
        rows < _SHEET_ROWS and columns <= _SHEET_COLUMNS and table.size <= MAX_WRITTEN_CELLS
    )


def to_xlsx(table: pd.DataFrame, like: Reading, decimal: str | None = None) -> bytes:
    """Write a workbook, in which numbers and dates are such, and text is never a formula."""
    import xlsxwriter

    if not fits_workbook(table):
        raise InputError(
            f"A workbook is written up to {_SHEET_ROWS - 1:,} rows, {_SHEET_COLUMNS:,} columns and "
            f"{MAX_WRITTEN_CELLS:,} cells, and this table is larger. Choose CSV."
        )
    decimal, content = decimal or decimal_mark(like), io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{t}"}) for t in ("", " hh:mm:ss"))

        def write_text(i: int, j: int, text: str) -> None:
            if len(text) > _CELL_LETTERS:
                raise InputError(
                    f"Row {i:,} has a text of more than {_CELL_LETTERS:,} letters, which a "
                    "workbook cannot hold. Choose CSV."
                )
            if text.startswith("<r>"):  # XlsxWriter would take this for its own markup
                sheet.write_rich_string(i, j, text[0], text[1], text[2:])
            elif text:
                sheet.write_string(i, j, text)

        for j, (name, column) in enumerate(table.items()):
            write_text(0, j, str(name))
            values = _typed(column.reset_index(drop=True), decimal).dropna()
            write, style, width = write_text, [], 10
            if types.is_bool_dtype(values):
                write = sheet.write_boolean
            elif types.is_numeric_dtype(values):
                write = sheet.write_number
            elif types.is_datetime64_any_dtype(values):
                write, width = sheet.write_datetime, 19
                style = [day if (values == values.dt.normalize()).all() else moment]
            elif len(values):
                width = values.str.len().max() + 1
            sheet.set_column(j, j, min(max(width, len(str(name)) + 2), 40))
            for i, value in zip(values.index.tolist(), values.tolist(), strict=True):
                write(i + 1, j, value, *style)
    return content.getvalue()


def _typed(column: pd.Series, decimal: str) -> pd.Series:
    """Make a column into numbers or dates if a spreadsheet keeps them whole, and else into text."""
    if types.is_bool_dtype(column) or (types.is_float_dtype(column) and not np.isinf(column).any()):
        return column
    texts = column.astype("str")
    texts = texts[texts.notna() & (texts != "")]
    plain = rf"-?(0|[1-9][0-9]{{0,{_EXACT_DIGITS - 1}}})({re.escape(decimal)}[0-9]+)?"
    if texts.str.fullmatch(plain).all():
        return texts.str.replace(",", ".").astype(float)
    if texts.str.fullmatch(_ISO_DATE).all():
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce")
        if (dates > "1900-03-01").all():  # where Excel's calendar starts to be right
            return dates
    return texts
