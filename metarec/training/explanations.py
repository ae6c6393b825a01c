"""Why a row got its chances: how far each of its values pushed them.

A push is a Shapley value, estimated as by Štrumbelj and Kononenko (2014). Start from a made-up row
of usual values, put the real row's values in one at a time, and note how each moves the chances.
The mean over several such rows and orders is the push, so the pushes add up to the difference
between the row's chance and the usual one. It needs only a model's probabilities.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from metarec.tables.cells import cell_text
from metarec.tables.dataset import Dataset
from metarec.training.importance import worth_trying
from metarec.wording import quote

Usual = Mapping[str, Mapping[str, list[Any]]]
"""For each column, each of its features' values in the made-up rows."""

REASONS = [f"reason {number}" for number in (1, 2, 3)]
_USUAL_ROWS = 8
_ROWS_AT_A_TIME, _CELLS_AT_A_TIME = 30_000, 3_000_000
_SLIGHT = 0.005


def usual_values(dataset: Dataset) -> Usual:
    """Spread a few values evenly over each column. They are shuffled, and make up no real row."""
    random, usual = np.random.default_rng(0), {}
    places = ((np.arange(_USUAL_ROWS) + 0.5) * len(dataset.y) / _USUAL_ROWS).astype(int)
    for column, features in worth_trying(dataset).items():
        values = dataset.features[features].sort_values(features).iloc[random.permutation(places)]
        if column in dataset.texts:
            values = values.map(lambda _: "")
        usual[column] = values.astype(object).where(values.notna(), None).to_dict("list")
    return usual


@dataclass(frozen=True)
class Explanation:
    """The pushes of some rows' values on their chances.

    Attributes
    ----------
    cells : the rows as given, in the columns that were tried.
    pushes : by row, column and class.
    usual_chances : by row and class, the chances before any push.
    """

    cells: pd.DataFrame
    pushes: np.ndarray
    usual_chances: np.ndarray

    def of(self, row: int, k: int) -> pd.DataFrame:
        """Each ``column``, its ``value`` and its ``push`` on class ``k``, the largest first."""
        values = [_shown(cell) for cell in self.cells.iloc[row]]
        table = pd.DataFrame(
            {"column": self.cells.columns, "value": values, "push": self.pushes[row, :, k]}
        )
        return table.sort_values("push", key=abs, ascending=False, kind="stable", ignore_index=True)

    def reasons(self, y_pred: np.ndarray) -> pd.DataFrame:
        """For each row, the values that pushed it most towards its predicted class, in words."""
        towards = self.pushes[np.arange(len(y_pred)), :, y_pred]
        largest = np.argsort(-towards, axis=1, kind="stable")[:, : len(REASONS)]
        names, rows = list(self.cells.columns), []
        for cells, pushes, places in zip(
            self.cells.to_numpy(object), towards, largest, strict=True
        ):
            clear = [j for j in places if pushes[j] >= _SLIGHT]
            said = [
                f"{names[j]} is {_shown(cells[j])} (+{100 * pushes[j]:.0f} points)" for j in clear
            ]
            rows.append(said + [""] * (len(REASONS) - len(said)))
        return pd.DataFrame(rows, columns=REASONS)


def explain(
    chances: Callable[[pd.DataFrame], np.ndarray],
    usual: Usual,
    features: pd.DataFrame,
    cells: pd.DataFrame,
    watch: Callable[[float], None] | None = None,
) -> Explanation:
    """Explain cleaned rows. ``watch`` is told the share that is done, and may raise to stop."""
    ranks = _orders(len(usual))
    is_real = ranks[:, None, :] < np.arange(len(usual) + 1)[None, :, None]  # by path, step, column
    at_a_time = min(_ROWS_AT_A_TIME, _CELLS_AT_A_TIME // features.shape[1])
    pushes, starts = [], []
    for rows in gen_batches(len(features), max(at_a_time // is_real[..., 0].size, 1)):
        if watch:
            watch(rows.start / len(features))
        found = _along_paths(chances, usual, features.iloc[rows], is_real)
        steps = np.take_along_axis(np.diff(found, axis=2), ranks[None, :, :, None], axis=2)
        pushes.append(steps.mean(axis=1))
        starts.append(found[:, :, 0].mean(axis=1))
    return Explanation(cells[list(usual)], np.vstack(pushes), np.vstack(starts))


def about_pushes(pushes: pd.DataFrame) -> str:
    """Name the value that raises a row's chance most, and the one that lowers it most."""
    parts: list[str] = []
    for verb, sign in (("raises", 1), ("lowers", -1)):
        top = pushes.loc[(sign * pushes.push).idxmax()]
        if sign * top.push >= _SLIGHT:
            parts.append(f"{quote(top.column, 40)} {verb} {'it' if parts else 'the chance'} most")
    return f"{', and '.join(parts)}." if parts else "No value moves the chance much."


def _orders(columns: int) -> np.ndarray:
    """Each column's turn on each path. With its reverse, an order is exact for pairs."""
    random = np.random.default_rng(0)
    ranks = np.array([random.permutation(columns) for _ in range(_USUAL_ROWS)])
    return np.vstack([ranks, columns - 1 - ranks])


def _along_paths(
    chances: Callable[[pd.DataFrame], np.ndarray],
    usual: Usual,
    rows: pd.DataFrame,
    is_real: np.ndarray,
) -> np.ndarray:
    """Return the chances by row, path, step and class."""
    own = np.arange(len(rows))[:, None, None]
    made_up = len(rows) + np.arange(len(is_real))[None, :, None] % _USUAL_ROWS
    shape = len(rows), *is_real.shape[:2]
    mixed = {name: rows[name].array.take(np.broadcast_to(own, shape).ravel()) for name in rows}
    for j, features in enumerate(usual.values()):
        places = np.where(is_real[None, :, :, j], own, made_up).ravel()
        for name, values in features.items():
            both = pd.concat([rows[name], pd.Series(values, dtype=rows[name].dtype)])
            mixed[name] = both.array.take(places)
    table = pd.DataFrame({n: pd.Series(v, dtype=rows[n].dtype) for n, v in mixed.items()})
    return chances(table).reshape(*shape, -1)


def _shown(cell: object) -> str:
    return quote(" ".join(cell_text(cell).split()) or "empty", 40)[1:-1]
