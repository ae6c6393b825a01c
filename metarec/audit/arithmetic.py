"""The ways in which two columns of numbers or dates may work out an answer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types


class Operation(NamedTuple):
    """``words`` completes “The ... a and b”. An ``exact`` one is a leak only if it is never wrong.

    Honest measurements often tell a class fairly well by their sum or their product.
    """

    words: str
    combine: Callable[[np.ndarray, np.ndarray], np.ndarray]
    exact: bool = False


def _round_the_clock(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Subtract times of day, in any unit, so that 00:10 is a little after 23:50."""
    day = np.fmax.reduce(np.fmax(a, b), axis=-1, keepdims=True)
    return np.asarray((a - b + day / 2) % day)


OPERATIONS = (
    Operation("difference between", np.subtract),
    Operation("difference between", _round_the_clock),
    Operation("distance between", lambda a, b: np.abs(a - b)),
    Operation("ratio of", np.divide),
    Operation("sum of", np.add, exact=True),
    Operation("product of", np.multiply, exact=True),
)


def as_amounts(column: pd.Series) -> np.ndarray:
    """Return numbers that can be subtracted: dates in seconds, and 1345 for 13:45 in minutes."""
    if types.is_datetime64_any_dtype(column):
        return np.asarray((column - column.min()).dt.total_seconds() + column.min().timestamp())
    values = column.to_numpy(dtype=float)
    known = np.unique(values[np.isfinite(values)])
    if len(known) > 20 and known[0] >= 0 and 600 < known[-1] <= 2400 and (known % 100 < 60).all():
        return np.asarray(values // 100 * 60 + values % 100)
    return np.asarray(values)
