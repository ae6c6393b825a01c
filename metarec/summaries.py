"""Results that show as a few lines in a terminal, and as a little HTML in a notebook."""

from collections.abc import Iterable

import pandas as pd

from metarec.escaping import for_html
from metarec.tables.findings import Finding


class Summarised:
    """For a dataclass with ``repr=False``."""

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        """Return a few sentences, and perhaps a small table."""
        raise NotImplementedError

    def __repr__(self) -> str:
        lines, table = self._summary()
        return "\n".join(
            lines if table is None else [*lines, table.round(3).to_string(index=False)]
        )

    def _repr_html_(self) -> str:
        lines, table = self._summary()
        html = "" if table is None else table.round(3).to_html(index=False)
        return "".join(f"<p>{for_html(line)}</p>" for line in lines) + html


def warnings_in(findings: Iterable[Finding]) -> list[str]:
    """Return the serious findings, for a summary."""
    return [f"Warning: {f.message}" for f in findings if f.severity == "warning"]
