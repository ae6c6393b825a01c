"""SPSS and Stata files, with their value labels and declared missing codes."""

import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from metarec.errors import InputError
from metarec.tables.cells import cell_text
from metarec.tables.formats.result import Reading
from metarec.tables.formats.signatures import SPSS
from metarec.tables.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_MEGABYTES,
    check_shape,
    check_unpacked,
)

_FEW_ROWS = 30
_SECONDS = 120
_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("readstat_process.py"))]


def read_statistics(content: bytes, program: str, *, encoding: str | None) -> Reading:
    """Read a file of that ``program``. Codes that it declares to be missing are empty cells."""
    function = "read_sav" if program == SPSS else "read_dta"
    orders = pickle.dumps(
        (function, content, encoding, MAX_SHEET_CELLS, MAX_UNPACKED_MEGABYTES * 2**20)
    )
    try:
        done = subprocess.run(
            _COMMAND, input=orders, capture_output=True, check=True, timeout=_SECONDS
        )
    except subprocess.SubprocessError as error:
        if b"ModuleNotFoundError" in (getattr(error, "stderr", None) or b""):
            raise ModuleNotFoundError("pyreadstat is not installed", name="pyreadstat") from error
        raise InputError(
            f"The {program} file is damaged, cut short, or in another encoding than it says. Save "
            "or download it again, or choose its encoding."
        ) from error
    columns, all_labels, rows, size = pickle.loads(done.stdout)
    check_shape(rows, len(columns), MAX_SHEET_CELLS)
    check_unpacked(size, f"{program} file")
    cells = pd.DataFrame(
        {name: pd.Series(columns.pop(name)).infer_objects() for name in list(columns)}, copy=False
    )
    for name, labels in all_labels.items():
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
