"""The door: a file, a reading, a frame or an array becomes a table of typed values."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from metarec.errors import InputError
from metarec.tables.categories import Category
from metarec.tables.column_format import ColumnFormat, Hints
from metarec.tables.dates import Date
from metarec.tables.findings import Finding
from metarec.tables.formats.result import Reading
from metarec.tables.formats.source import read_cells
from metarec.tables.inference import Typed, read_values
from metarec.tables.kinds import checked_kinds, kind_of
from metarec.tables.limits import check_shape
from metarec.tables.names import unique_names
from metarec.tables.number_format import Number

_EVERY_DIGIT = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
_NOTHING_TO_TELL = (Number(), Number(decimal="."), Date(), Category())


class Table(pd.DataFrame):
    """What `read_table` returns: a DataFrame that knows how its file was written.

    A model that is trained on it can then read new files that are written in the same way.
    Selecting, sorting and joining keep that knowledge. It lapses for a column that gets a value
    which was not read from the file, so it never describes values that are gone.
    """

    _metadata: ClassVar[list[str]] = ["_read"]
    _read: Typed | None = None

    @classmethod
    def of(cls, typed: Typed) -> "Table":
        """Show whole numbers as integers, and remember the columns that have anything to tell."""
        table = cls({name: _whole_if_possible(c) for name, c in typed.values.items()}, copy=False)
        formats = {name: f for name, f in typed.formats.items() if f not in _NOTHING_TO_TELL}
        told = {*formats, *typed.written, *(name for f in typed.findings for name in f.columns)}
        values = typed.values[[name for name in typed.values if name in told]]
        table._read = replace(typed, values=values, formats=formats)
        return table

    @property
    def formats(self) -> dict[str, ColumnFormat]:
        """How columns were written, where their dtypes don't show it."""
        return self.as_read().formats

    @property
    def findings(self) -> list[Finding]:
        """What was noticed when the file was read."""
        return self.as_read().findings

    def as_read(self) -> Typed:
        """Return what is still true of the file."""
        read = self._read or Typed(pd.DataFrame(), {}, [], {})
        single = set(self.columns[~self.columns.duplicated(keep=False)])
        same = {n for n, old in read.values.items() if n in single and _is_from(self[n], old)}
        return Typed(
            self,
            {name: known for name, known in read.formats.items() if name in same},
            [finding for finding in read.findings if same.issuperset(finding.columns)],
            {name: spelled for name, spelled in read.written.items() if name in same},
        )

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> Self:
        joined = [part for part in getattr(other, "input_objs", ()) if isinstance(part, Table)]
        if joined:
            self._read = joined[0]._read
        return super().__finalize__(other, method, **options)


def _is_from(column: pd.Series, read: pd.Series) -> bool:
    if kind_of(column) != kind_of(read) or (column.dtype == "category") != (
        read.dtype == "category"
    ):
        return False
    return bool(column.equals(read) or column.dropna().isin(read.unique()).all())


def _whole_if_possible(column: pd.Series) -> pd.Series:
    if column.dtype != float:
        return column
    values = column.to_numpy()
    for part in (values[:50], values):
        if not ((np.abs(part) < 2**53) & (part == part.round())).all():
            return column
    return column.astype(int)


def as_frame(rows: Any) -> pd.DataFrame:
    """Make a polars or Arrow frame, an array or a list of rows into a pandas DataFrame.

    An array's columns are called by their positions, from 0.
    """
    if isinstance(rows, pd.DataFrame):
        return rows
    if hasattr(rows, "__arrow_c_stream__") and hasattr(rows, "columns"):
        arrow = pa.table(rows)
        has_gaps = any(pa.types.is_integer(c.type) and c.null_count for c in arrow.columns)
        return arrow.to_pandas(types_mapper=_EVERY_DIGIT.get if has_gaps else None)
    if isinstance(rows, list) or (
        isinstance(rows, np.ndarray) and rows.ndim == (1 if rows.dtype.names else 2)
    ):
        return pd.DataFrame(rows)
    raise InputError(
        "The table must be a DataFrame or an array of rows and columns, not "
        f"{type(rows).__name__}. Open a file with read_table."
    )


def as_reading(rows: Any) -> Reading:
    """Take a reading, a file's path, or anything that `as_frame` takes."""
    if isinstance(rows, Reading):
        return rows
    return (
        read_cells(rows)
        if isinstance(rows, str | PathLike)
        else Reading(as_frame(rows), "DataFrame")
    )


def hints_for(reading: Reading, decimal: str | None, day_first: bool | None) -> Hints:
    """Add what the file's format implies: only a text file has a decimal mark of its own."""
    typed = not reading.separator and reading.format != "DataFrame"
    return Hints(
        decimal or ("." if typed else None), day_first, "," if reading.separator == ";" else "."
    )


def infer_types(
    rows: Any,
    kinds: Mapping[str, str] | None = None,
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Typed:
    """Give every column a name of its own, and infer its format unless `read_table` has."""
    reading = as_reading(rows)
    table = reading.cells
    check_shape(*table.shape)
    earlier = table.as_read() if isinstance(table, Table) else Typed(table, {}, [], {})
    names, about_names = unique_names(table.columns)
    given: dict[str, ColumnFormat | str] = {**earlier.formats}
    for name, kind in checked_kinds(kinds, names).items():
        known = earlier.formats.get(name)
        if isinstance(known, Number) and kind == "numeric":
            given[name] = replace(known, missing=[])
        elif known is None or kind not in (known.kind, "set_aside"):
            given[name] = kind
    named = pd.DataFrame(table).set_axis(names, axis="columns").reset_index(drop=True)
    read = read_values(named, given, hints_for(reading, decimal, day_first), training=True)
    still_true = [
        finding
        for finding in earlier.findings
        if not any(isinstance(given.get(name), str) for name in finding.columns)
    ]
    return replace(
        read,
        findings=[*reading.findings, *about_names, *still_true, *read.findings],
        written=earlier.written | read.written,
    )
