"""Guess which column someone wants to predict."""

import re

import pandas as pd

from metarec.tables.kinds import kind_of

_TELLING_NAME = re.compile(
    r"(?i)^y$|(^|[^a-z])(target|label|class|klasse|classe|outcome)($|[^a-z])"
)
_LIKELY_NAME = re.compile(
    r"(?i)result|status|diagnos|species|churn|surviv|default|fraud|spam|approv|decision|verdict|response"
)
_FEW_CLASSES = 20
_SAMPLE_ROWS = 5_000


def guess_target(table: pd.DataFrame) -> str:
    """Prefer a column with a few repeated values, a telling name, and a place at either end."""
    sample = table.iloc[:: max(len(table) // _SAMPLE_ROWS, 1)]

    def merit(position: int) -> tuple[bool, float, int]:
        column = sample.iloc[:, position]
        name, classes, rows = str(column.name), column.nunique(), column.count()
        usable = 2 <= classes <= min(_FEW_CLASSES, rows / 2) and kind_of(column) != "date"
        points = 6 * bool(_TELLING_NAME.search(name)) + 2 * bool(_LIKELY_NAME.search(name))
        points += 3 * (position == table.shape[1] - 1) + 1.5 * (position == 0)
        points += (classes <= 5) + 0.5 * (not pd.api.types.is_numeric_dtype(column))
        return usable, points - 3 * (rows < len(sample) / 2), position

    return str(table.columns[max(range(table.shape[1]), key=merit)])
