"""The kinds of column.

Once its type is inferred, a column is one of three things: ``float64``, ``datetime64`` or text,
with NaN for its missing values. Text that was declared categorical is ``category``, so that codes
such as 1, 2, 3 stay categories.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, get_args

import pandas as pd
from pandas.api import types

from metarec.errors import InputError
from metarec.tables.names import find_column
from metarec.wording import quote, suggest

Kind = Literal["numeric", "categorical", "date", "text", "list", "set_aside"]
KINDS: tuple[Kind, ...] = get_args(Kind)


def kind_of(column: pd.Series) -> Kind:
    """Name a column's kind by its dtype, in which free text and lists look categorical."""
    if column.dtype == "float64":
        return "numeric"
    if types.is_datetime64_any_dtype(column):
        return "date"
    return "numeric" if types.is_numeric_dtype(column) else "categorical"


def plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """Give all the categorical columns the one dtype, ``str``."""
    declared = [name for name, dtype in table.dtypes.items() if dtype.name == "category"]
    return table.astype(dict.fromkeys(declared, "str")) if declared else table


def checked_kinds(kinds: Mapping[str, str] | None, columns: Iterable[str]) -> dict[str, Kind]:
    """Refuse a choice of kinds that names an unknown column or kind."""
    names = list(columns)
    checked: dict[str, Kind] = {}
    for name, kind in (kinds or {}).items():
        if kind not in KINDS:
            raise InputError(f"{quote(kind)} is not a kind of column. {suggest(kind, KINDS)}")
        checked[find_column(name, names)] = kind
    return checked
