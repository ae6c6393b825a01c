"""What comes out of a file, before the kinds of its columns are settled."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from metarec.tables.findings import Finding
from metarec.tables.formats.decoding import looks
from metarec.wording import count, quote


@dataclass(frozen=True)
class Reading:
    """A file's cells as they were written, and how they were found.

    What does not apply to the format is None. ``header_row`` counts from 1, and is 0 if there is
    no header. ``empty_rows`` are the places in ``cells`` where a row of empty cells was skipped.
    ``foot`` has the rows under the table that were taken for totals or notes. ``sheets``
    are a workbook's sheets, or the tables in a zip. ``doubtful`` cells depend on the encoding.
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
    foot: pd.DataFrame = field(default_factory=pd.DataFrame)
    doubtful: tuple[bytes, ...] = ()

    def other_encodings(self) -> dict[str, str]:
        """Return a few of the file's words as each encoding has them, the one that was used first.

        It is empty where there is no doubt: for Unicode, plain English, and what is not text.
        """
        return looks(self.doubtful, self.encoding or "utf-8")

    def with_foot(self, rows: int) -> "Reading":
        """Put the first rows of the foot back, since they are known to be cases."""
        if not rows:
            return self
        cells = pd.concat([self.cells, self.foot.iloc[:rows]], ignore_index=True)
        foot, told = self.foot.iloc[rows:], about_foot(self.foot)
        findings = (*(f for f in self.findings if f not in told), *about_foot(foot))
        return replace(self, cells=cells, foot=foot, findings=findings)

    def with_empty_rows(self) -> "Reading":
        """Put the skipped rows back, so that the rows line up with the file's."""
        if not self.empty_rows:
            return self
        order = np.insert(np.arange(len(self.cells)), self.empty_rows, -1)
        cells = self.cells.reset_index(drop=True).reindex(order, fill_value="")
        return replace(self, cells=cells.reset_index(drop=True), empty_rows=())


def about_foot(foot: pd.DataFrame) -> list[Finding]:
    """Tell what was left out under the table, if anything was."""
    if not len(foot):
        return []
    start = next((cell.strip() for cell in foot.iloc[0] if cell.strip()), "")
    message = (
        f"Left out: {count(len(foot), 'row')} of totals or notes under the table, "
        f"starting with {quote(start, 40)}."
    )
    return [Finding("skipped_rows", "info", (), message, "Such rows are not cases.")]
