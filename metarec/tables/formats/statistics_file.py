"""SPSS and Stata files, with their value labels and declared missing codes."""

import io
import warnings
from typing import Any

import pandas as pd

from metarec.errors import InputError
from metarec.tables.cells import cell_text
from metarec.tables.formats.result import Reading
from metarec.tables.formats.signatures import SPSS
from metarec.tables.limits import MAX_ROWS, MAX_SHEET_CELLS, check_shape, check_unpacked

_FEW_ROWS = 30
_BAD_VALUES = (ValueError, OverflowError, LookupError, TypeError)


def read_statistics(content: bytes, program: str, *, encoding: str | None) -> Reading:
    """Read a file of that ``program``. Codes that it declares to be missing are empty cells."""
    import pyreadstat

    read = pyreadstat.read_sav if program == SPSS else pyreadstat.read_dta
    try:
        with warnings.catch_warnings(action="ignore"):
            _, about = read(io.BytesIO(content), metadataonly=True, encoding=encoding)
            rows, columns = about.number_rows or 0, about.number_columns or 1
            check_shape(rows, columns, MAX_SHEET_CELLS)
            if content.startswith(b"$FL3"):  # compressed as a zip is
                check_unpacked(rows * sum(about.variable_storage_width.values()), "SPSS file")
            most = min(MAX_ROWS, MAX_SHEET_CELLS // columns) + 1  # a file need not say how many
            cells, about = read(io.BytesIO(content), encoding=encoding, row_limit=most)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, *_BAD_VALUES) as error:
        raise InputError(
            f"The {program} file is damaged, cut short, or in another encoding than it says. Save "
            "or download it again, or choose its encoding."
        ) from error
    check_shape(len(cells), columns, MAX_SHEET_CELLS)
    for name, labels in about.variable_value_labels.items():
        if name in cells and _names_categories(labels, cells[name]):
            named = {
                code: labels.get(code) or cell_text(code) for code in cells[name].dropna().unique()
            }
            cells[name] = cells[name].map(named).astype("str").astype("category")
    return Reading(cells, program)


def _names_categories(labels: dict[Any, str], column: pd.Series) -> bool:
    """Tell labels for every value from those for the ends of a scale, or for a code such as 99."""
    values = column.dropna()
    labelled = values.isin(list(labels))
    if len(values) >= _FEW_ROWS:
        return bool(labelled.mean() > 0.95 and values[~labelled].nunique() <= len(labels) / 2)
    # A few rows to predict may all lie at the ends of a scale, so go by the labels themselves.
    codes = {code for code in labels if isinstance(code, str) or 0 <= code < 90}
    in_a_run = any(isinstance(code, str) or code + 1 in codes for code in codes)
    return bool(labelled.mean() > 0.5 and (in_a_run or len(labels) > 4))
