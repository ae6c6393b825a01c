"""The columns that a model needs, until `Cleaner` has replaced it in training."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd

from metarec.tables.cleaner import Cleaner, without_infinities
from metarec.tables.findings import Finding
from metarec.tables.inference import read_values
from metarec.tables.kinds import kind_of
from metarec.tables.table import as_reading, hints_for


@dataclass(frozen=True)
class Schema:
    """Each column's kind, the known categories, and the order of day and month."""

    kinds: dict[str, str]
    categories: dict[str, list[str]]
    day_first: bool | None

    @classmethod
    def of(cls, table: pd.DataFrame, texts: Collection[str], day_first: bool | None) -> "Schema":
        """Describe a typed table."""
        kinds: dict[str, str] = {n: "text" if n in texts else kind_of(c) for n, c in table.items()}
        words = [name for name, kind in kinds.items() if kind == "categorical"]
        return cls(
            kinds, {name: list(table[name].value_counts().index) for name in words}, day_first
        )

    def conform(
        self, rows: Any, decimal: str | None = None, day_first: bool | None = None
    ) -> tuple[pd.DataFrame, list[Finding]]:
        """Return the needed columns' values."""
        parts = [f"{name} (month)" for name in self.kinds]
        cleaner, reading = Cleaner.from_schema(vars(self), [*self.kinds, *parts]), as_reading(rows)
        hints = hints_for(reading, decimal, day_first)
        read = read_values(cleaner._needed(reading.cells), cleaner.formats_, hints, training=False)
        table = without_infinities(read.values)[0]
        texts = {name: "" for name, kind in self.kinds.items() if kind == "text"}
        return table.fillna(texts), [*reading.findings, *read.findings]
