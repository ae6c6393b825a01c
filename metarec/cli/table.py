"""What the commands that take a table share."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from metarec.advice.recommendation import Recommendation, advise
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import check_metric
from metarec.cli.terminal import printable
from metarec.features.profile import profile_of
from metarec.metabase.store import open_metabase
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.preparing import prepare
from metarec.tables.reading import read_table

FILE_OPTIONS = ("sheet", "header_row", "separator", "encoding")
VALUE_OPTIONS = ("decimal", "day_first")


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


def dataset_for(options: Namespace) -> Dataset:
    """Read and prepare the table."""
    table = read_table(options.file, **reading_options(options))
    return prepare(table, options.target, **preparing_options(options))


def advice_for(options: Namespace) -> Recommendation:
    """Read the table, and rank the classifiers."""
    check_metric(options.metric)
    base = open_metabase(options.metabase, with_shipped=options.with_shipped)
    return advise(
        profile_of(dataset_for(options)), base, **pick(options, "metric", "fast", "explainable")
    )


def named(key: str) -> str:
    """A classifier's key and name, at a fixed width."""
    return f"{key:16} {CLASSIFIERS[key].name:28}"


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
