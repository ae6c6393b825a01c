"""A folder of tables, with what its optional manifest says about each."""

from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from metarec.errors import InputError
from metarec.tables.formats.source import SUFFIXES, read_cells
from metarec.wording import quote, quote_all

MANIFEST = "manifest.csv"
_CREDIT = [
    "family",
    "origin",
    "source",
    "openml_id",
    "synthetic",
    "target_column",
    "target_chosen_by",
]


def table_files(folder: Path) -> dict[str, Path]:
    """Return the folder's tables, each named by its file's name without the ending."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {quote(folder)}. Give a folder that holds tables.")
    files = [
        path
        for path in sorted(folder.iterdir())
        if path.is_file() and path.suffix.lower() in SUFFIXES
        if path.name != MANIFEST and not path.name.startswith((".", "~$"))
        if path.stem.upper() not in ("README", "LICENSE", "LICENCE")
    ]
    if not files:
        raise InputError(f"{quote(folder)} holds no table. These are read: {', '.join(SUFFIXES)}.")
    if clashing := [stem for stem, times in Counter(p.stem for p in files).items() if times > 1]:
        raise InputError(f"More than one file is called {quote_all(clashing)}. Rename or move one.")
    return {path.stem: path for path in files}


def credits(folder: Path, names: list[str]) -> dict[str, dict[str, Any]]:
    """Return each table's family and credit. Unless listed, a table is a family of its own."""
    found: dict[str, dict[str, Any]] = {name: {"family": name, "origin": "own"} for name in names}
    if (folder / MANIFEST).is_file():
        manifest = read_cells(folder / MANIFEST, header_row=1).cells
        if "name" not in manifest:
            raise InputError(
                f"{MANIFEST} needs a column “name”: each file's name without its ending."
            )
        for row in manifest.to_dict("records"):
            told = {key: row[key] for key in _CREDIT if pd.notna(row.get(key)) and row[key] != ""}
            found.get(row["name"], {}).update(told)
    return found
