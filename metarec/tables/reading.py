"""From a file to a DataFrame."""

from collections.abc import Mapping
from typing import Any

from metarec.tables.formats.result import Reading
from metarec.tables.formats.source import Source, read_cells
from metarec.tables.table import Table, infer_types


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    kinds: Mapping[str, str] | None = None,
) -> Table:
    """Read a CSV, Excel, OpenDocument, SPSS, Stata, JSON, Parquet or ARFF file, zipped or not.

    Every option is guessed if left out.

    Parameters
    ----------
    source : a path, a file opened in binary mode, or bytes.
    sheet : the name of a workbook's sheet, or of a table in a zip.
    header_row : the row with the columns' names, counted from 1, or 0 if there is none.
    separator : one character, or ``"comma"``, ``"semicolon"``, ``"tab"``, ``"bar"``, ``"space"``.
    encoding : such as ``"utf-8"`` or ``"cp1250"``.
    decimal : ``"."`` or ``","``, for numbers such as 1,234 that could be read either way.
    day_first : for dates such as 01/02/2024 that could be read either way.
    kinds : ``"numeric"``, ``"categorical"``, ``"date"``, ``"text"`` or ``"list"``, by column.

    Returns
    -------
    A DataFrame that also has the file's ``formats``, and the ``findings`` about it.

    Raises
    ------
    InputError : if the file cannot be used, with the cause and the way out.
    """
    reading = read_cells(
        source, sheet=sheet, header_row=header_row, separator=separator, encoding=encoding
    )
    return to_table(reading, decimal=decimal, day_first=day_first, kinds=kinds)


def to_table(reading: Reading, **options: Any) -> Table:
    """Infer the types of a reading's columns, with `read_table`'s last three options."""
    return Table.of(infer_types(reading, **options))
