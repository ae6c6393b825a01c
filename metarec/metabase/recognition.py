"""Recognise a user's table as one of the meta-base, so that advice about it is not a look-up.

Copies of a public table differ in names, order, units, coding and the odd cell. So each column is
reduced to a few numbers that survive all that, and tables are compared column by column.
"""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.special import entr

from metarec.features.columns import Column
from metarec.tables.dataset import Dataset

_MOST_COLUMNS = 600
_TRAITS = ["entropy", "commonest", "skewness", "flatness", "place_of_mean"]
_TOLERANCES = np.array([0.03, 0.015, 0.03, 0.03, 0.01])
_SIMILAR_ROWS = 0.15
_SIMILAR_COLUMNS = 0.1
_OF_A_PART = 3  # times the tolerances: some of the rows show a column only roughly
_SAMPLED_ROWS = 10_000  # larger tables were sampled down to this


def sketch(dataset: Dataset) -> pd.DataFrame:
    """Return the traits of each column, the label last. Categories have only the first two."""
    columns = [column for _, column in dataset.features.iloc[:, :_MOST_COLUMNS].items()]
    traits = [_traits(Column.of(column)) for column in [*columns, dataset.labels]]
    return pd.DataFrame(traits, columns=_TRAITS).round(4).rename_axis("column")


def _traits(column: Column) -> list[float]:
    shares, shape = column.counts / column.counts.sum(), [np.nan] * 3
    if column.numbers is not None and len(shares) > 2:
        values = (column.numbers - column.numbers[0]) / np.ptp(column.numbers)
        mean = shares @ values
        z = (values - mean) / np.sqrt(shares @ (values - mean) ** 2)
        shape = [np.arcsinh(shares @ (z * z * z)), np.log(shares @ np.square(z * z)), mean]
    return [entr(shares).sum(), shares.max(initial=0), *shape]


def recognise(dataset: Dataset, sketches: pd.DataFrame, tables: pd.DataFrame) -> list[str]:
    """Return the stored tables that hold the same data, or more of it, best match first.

    ``tables`` gives each stored table's ``rows``, ``features`` and ``classes``.
    """
    shares: dict[str, float] = {}
    rows, width = tables["rows"], dataset.features.shape[1]
    same_shape = (tables["features"] - width).abs() <= _SIMILAR_COLUMNS * width
    same_shape &= tables["classes"] == len(dataset.class_counts)
    for version in [dataset, dataset.without_duplicates()][: 1 + dataset.duplicates.any()]:
        size, ours = len(version.labels), sketch(version).to_numpy()
        may_be_its_sample = (rows == _SAMPLED_ROWS) & (size > rows)
        near = ((rows - size).abs() <= _SIMILAR_ROWS * size) | may_be_its_sample
        larger = same_shape & (rows > size)
        stored = sketches[sketches.dataset.isin(rows.index[near | larger])]
        traits = stored[_TRAITS].to_numpy()
        for name, columns in stored.groupby("dataset").indices.items():
            theirs = traits[columns]
            shares[name] = max(
                shares.get(name, 0),
                _likeness(ours, theirs, same_rows=rows[name] == size) if near[name] else 0,
                _likeness_as_part(ours, theirs) if larger[name] else 0,
            )
    return sorted((name for name in shares if shares[name]), key=lambda name: -shares[name])


def _likeness(ours: np.ndarray, stored: np.ndarray, *, same_rows: bool) -> float:
    """Return the share of the columns that pair off, or 0 if chance could explain it."""
    differences = _differences(ours, stored)
    narrower, wider = sorted(differences.shape)
    exact = _pairs(differences <= 0.015) if same_rows else 0
    if exact >= max(0.85 * narrower, 0.6 * wider):
        return 1 + exact / wider
    telling = differences[np.ix_(_is_telling(ours), _is_telling(stored))]
    loose = _pairs(telling <= 1)
    enough = loose >= max(3, 0.6 * np.sqrt(telling.size))
    return loose / wider if enough and _pairs(differences <= 1) >= 0.6 * narrower else 0.0


def _likeness_as_part(ours: np.ndarray, stored: np.ndarray) -> float:
    """The same for some of a table's rows. A rougher match needs more columns to be believed."""
    differences = _differences(ours[_is_telling(ours)], stored[_is_telling(stored)])
    rough, wider = _pairs(differences <= _OF_A_PART), max(len(ours), len(stored))
    return rough / wider if rough >= max(5, wider / 2) else 0.0


def _differences(ours: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """For each pair of columns, the largest difference in any trait, in tolerances."""
    return np.asarray(np.nan_to_num(np.abs(ours[:, None] - stored[None]) / _TOLERANCES).max(axis=2))


def _is_telling(traits: np.ndarray) -> np.ndarray:
    """Mark the columns whose values repeat unevenly.

    Those of a textbook shape (bell curves, coin flips) resemble each other in any two tables, so
    they count only if they match exactly.
    """
    entropy, commonest = traits[:, 0], traits[:, 1].clip(1e-9)  # it is stored rounded
    return np.asarray((entropy > np.log(3)) & (entropy + np.log(commonest) > 0.1))


def _pairs(matches: np.ndarray) -> int:
    return int(matches[linear_sum_assignment(matches, maximize=True)].sum())
