"""What the commands that take a table share."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from metarec.cli.terminal import printable
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.preparing import prepare
from metarec.tables.reading import read_table

FILE_OPTIONS = ("sheet", "header_row", "separator", "encoding")
VALUE_OPTIONS = ("decimal", "day_first")
ADVICE_OPTIONS = ("metric", "fast", "explainable", "metabase", "with_shipped", "group")


def pick(options: Namespace, *names: str) -> dict[str, Any]:
    """Return some of the options by name."""
    return {name: getattr(options, name) for name in names}


def reading_options(options: Namespace) -> dict[str, Any]:
    """The arguments for `read_table`."""
    return {**pick(options, *FILE_OPTIONS, *VALUE_OPTIONS), "kinds": dict(options.kind)}


def preparing_options(options: Namespace) -> dict[str, Any]:
    """The arguments for `prepare`."""
    text = {"text_as": options.text_as} if getattr(options, "text_as", None) else {}
    return {**pick(options, "leave_out", "keep"), "kinds": dict(options.kind), **text}


def table_for(options: Namespace) -> pd.DataFrame:
    """Read the table."""
    return read_table(options.file, **reading_options(options))


def dataset_for(options: Namespace) -> Dataset:
    """Read and prepare the table."""
    return prepare(table_for(options), options.target, **preparing_options(options))


def named(key: str, name: str) -> str:
    """A classifier's key and name, at a fixed width."""
    return printable(f"{key:22} {name:30}")


def about(dataset: Dataset, findings: Sequence[Finding]) -> dict[str, Any]:
    """The part of the JSON that describes the table."""
    return {
        "rows": len(dataset.labels),
        "classes": dataset.class_counts.to_dict(),
        "columns": dataset.columns,
        "notes": [str(finding) for finding in findings],
        "findings": [asdict(finding) for finding in findings],
    }


def print_about(dataset: Dataset | None, findings: Sequence[Finding]) -> None:
    """Print the task, and what is worth knowing."""
    if dataset:
        print(printable(dataset.summary))
    for finding in findings:
        print(printable(f"{'Warning' if finding.severity == 'warning' else 'Note'}: {finding}"))
