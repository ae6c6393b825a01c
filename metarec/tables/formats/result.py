"""What comes out of a file, before the kinds of its columns are settled."""

from dataclasses import dataclass

import pandas as pd

from metarec.tables.findings import Finding


@dataclass(frozen=True)
class Reading:
    """A file's cells as they were written, and how they were found.

    What does not apply to the format is None. ``header_row`` counts from 1, and is 0 if there is
    no header.
    """

    cells: pd.DataFrame
    format: str
    findings: tuple[Finding, ...] = ()
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
