"""What comes out of a file, before the kinds of its columns are settled."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from metarec.tables.findings import Finding


@dataclass(frozen=True)
class Reading:
    """A file's cells as they were written, and how they were found.

    What does not apply to the format is None. ``header_row`` counts from 1, and is 0 if there is
    no header. ``empty_rows`` are the places in ``cells`` where a row of empty cells was skipped.
    """

    cells: pd.DataFrame
    format: str
    findings: tuple[Finding, ...] = ()
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    empty_rows: tuple[int, ...] = ()

    def with_empty_rows(self) -> "Reading":
        """Put the skipped rows back, so that the rows line up with the file's."""
        if not self.empty_rows:
            return self
        order = np.insert(np.arange(len(self.cells)), self.empty_rows, -1)
        cells = self.cells.reset_index(drop=True).reindex(order, fill_value="")
        return replace(self, cells=cells.reset_index(drop=True), empty_rows=())
