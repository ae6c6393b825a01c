"""From a file to a DataFrame."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from metarec.tables.formats.result import Reading
from metarec.tables.formats.source import Source, read_cells
from metarec.tables.kinds import Settled, settle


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
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, xls, ods, ARFF or Parquet file. Every option is guessed if left out.

    Parameters
    ----------
    source : a path, a file opened in binary mode, or bytes.
    sheet : the name of a workbook's sheet.
    header_row : the row with the columns' names, counted from 1, or 0 if there is none.
    separator : one character, or ``"comma"``, ``"semicolon"``, ``"tab"``, ``"bar"``, ``"space"``.
    encoding : such as ``"utf-8"`` or ``"cp1250"``.
    decimal : ``"."`` or ``","``, for numbers such as 1,234 that could be read either way.
    day_first : for dates such as 01/02/2024 that could be read either way.
    kinds : ``"numeric"``, ``"categorical"`` or ``"date"``, by column.

    Raises
    ------
    InputError : if the file cannot be used, with the cause and the way out.
    """
    reading = read_cells(
        source, sheet=sheet, header_row=header_row, separator=separator, encoding=encoding
    )
    return to_table(reading, decimal=decimal, day_first=day_first, kinds=kinds)


def to_table(reading: Reading, **options: Any) -> pd.DataFrame:
    """Settle a reading. What was noticed travels with the DataFrame."""
    read = settle_reading(reading, **options)
    table = pd.DataFrame(
        {name: _whole_if_possible(c) for name, c in read.table.items()}, copy=False
    )
    return replace(read, table=table).remembering()


def settle_reading(reading: Reading, *, decimal: str | None = None, **options: Any) -> Settled:
    """Settle a reading's columns, with `settle`'s options and what its format implies."""
    read = settle(
        reading.cells,
        decimal=decimal or (None if reading.separator else "."),
        usual_decimal="," if reading.separator == ";" else ".",
        **options,
    )
    return replace(read, findings=[*reading.findings, *read.findings])


def _whole_if_possible(column: pd.Series) -> pd.Series:
    if column.dtype != float:
        return column
    values = column.to_numpy()
    return (
        column.astype(int)
        if ((np.abs(values) < 2**53) & (values == values.round())).all()
        else column
    )
