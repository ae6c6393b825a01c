"""What the cleaner knows about one column. Each kind of column has a subclass."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from metarec.portable import Step
from metarec.tables.findings import Finding
from metarec.tables.kinds import Kind
from metarec.tables.steps import (
    UNCHANGED,
)


@dataclass(frozen=True)
class Hints:
    """How to read ``1,234`` and ``01/02/2024`` where a column's own cells leave it open.

    ``decimal`` and ``day_first`` are the caller's choice, or what the other columns prove.
    ``usual_decimal`` is the last resort.
    """

    decimal: str | None = None
    day_first: bool | None = None
    usual_decimal: str = "."


@dataclass(frozen=True)
class ColumnFormat:
    """A column goes from cells to values (numbers, dates or text), and from values to features.

    The fields of a subclass are stored in model files, as JSON.
    """

    kind: ClassVar[Kind]

    def fitted(self, values: pd.Series) -> tuple[Self, list[Finding]]:
        """Add what the training rows' values show, such as their range or their categories."""
        return self, []

    def parts(self, name: str) -> dict[str, Step]:
        """Name the features that the column becomes, each with the step from values to it."""
        return {name: UNCHANGED}

    def exported(self) -> Step:
        """Return the step from the column as pandas reads it to its values, or to a ValueError."""
        raise NotImplementedError

    def made_up(self, random: np.random.Generator, rows: int) -> np.ndarray:
        """Return cells such as the column might hold."""
        raise NotImplementedError
