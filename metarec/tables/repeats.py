"""Tell rows that were pasted twice from rows that repeat naturally.

A pasted row sits in both the training and the test part of a split, and inflates every score.
In a table of a few categories, equal rows are different people, and carry real weight.
"""

import numpy as np
import pandas as pd
from scipy.special import exprel

_TIMES_CHANCE = 5
_NEGLIGIBLE = 0.03
_FINE_VALUES = 50
_TELLING_COLUMNS = 8
_FEWEST_FOR_MULTIPLES = 30


def row_keys(table: pd.DataFrame) -> np.ndarray:
    """Return a number for each row that is equal for equal rows."""
    return pd.util.hash_pandas_object(table, index=False).to_numpy()


def repeated_rows(table: pd.DataFrame) -> np.ndarray:
    """Mark the rows that equal an earlier one. In most tables a few columns show that none does."""
    if table.shape[1] and table.iloc[:, 0].is_unique:
        return np.zeros(len(table), dtype=bool)
    repeated = pd.Series(row_keys(table.iloc[:, :_TELLING_COLUMNS])).duplicated()
    if repeated.any() and table.shape[1] > _TELLING_COLUMNS:
        repeated = pd.Series(row_keys(table)).duplicated()
    return np.asarray(repeated)


def duplicate_mask(features: pd.DataFrame, classes: np.ndarray) -> np.ndarray:
    """Mark the rows that repeat an earlier one too often to be chance."""
    if not repeated_rows(features.iloc[:, :_TELLING_COLUMNS]).any():
        return np.zeros(len(classes), dtype=bool)
    rows = row_keys(features)
    keys = pd.Series(rows + classes.astype(np.uint64))
    if keys.duplicated().mean() < _NEGLIGIBLE:
        return np.zeros(len(keys), dtype=bool)
    times = keys.map(keys.value_counts()).to_numpy()
    earlier = keys.groupby(keys).cumcount().to_numpy()
    # A table that was pasted whole has every row a multiple of times, natural repeats or not.
    copies = np.gcd.reduce(times) if (earlier == 0).sum() >= _FEWEST_FOR_MULTIPLES else 1
    if copies > 1:
        duplicates = np.asarray(earlier >= times // copies)
        duplicates[~duplicates] = duplicate_mask(features[~duplicates], classes[~duplicates])
        return duplicates
    if _twins_differ_in_class(rows, classes):
        return np.zeros(len(keys), dtype=bool)
    return np.asarray((earlier > 0) & _repeats_are_unnatural(features, classes, earlier > 0, times))


def _twins_differ_in_class(rows: np.ndarray, classes: np.ndarray) -> bool:
    """Tell whether equal rows have different classes at least half as often as any rows do.

    A copy has its original's class. The same flight on another day may be late or not.
    """
    twins = pd.Series(classes).groupby(rows).agg(["size", "nunique"]).query("size > 1")
    shares = np.bincount(classes) / len(classes)
    by_chance = len(twins) - sum((share ** twins["size"]).sum() for share in shares)
    return bool((twins["nunique"] > 1).sum() > by_chance / 2)


def _repeats_are_unnatural(
    features: pd.DataFrame, classes: np.ndarray, repeated: np.ndarray, times: np.ndarray
) -> bool:
    """Tell pasting from chance.

    Chance needs few values to choose from, favours rows of common values, and repeats some of
    them many times. Pasting repeats any row, and each about as often as the next.
    """
    first, sizes = ~repeated, np.bincount(classes)
    rarity, finest = np.zeros(first.sum()), 0
    twins = np.maximum(sizes - 1.0, 0)  # of a row of each class, were its columns independent
    for _, column in features.items():
        codes, values = pd.factorize(column, use_na_sentinel=False)
        cells, counts = np.unique(codes * len(sizes) + classes, return_counts=True)
        equal_pairs = np.bincount(cells % len(sizes), counts * (counts - 1.0), len(sizes))
        twins *= equal_pairs / np.maximum(sizes * (sizes - 1.0), 1)
        rarity -= np.log(np.bincount(codes[first])[codes[first]])
        finest = max(finest, len(values))
    copies, rarity = times[first][times[first] > 1], rarity.round(9)
    among_rare = (times[first] > 1)[rarity >= np.median(rarity)].mean()
    by_chance = sizes @ (1 - exprel(-twins))  # the repeats to expect, if twins come as by Poisson
    fine_grained = finest >= first.sum() / 2 or (by_chance < 0.5 and finest >= _FINE_VALUES)
    return bool(
        repeated.sum() > _TIMES_CHANCE * (by_chance + 1)
        and among_rare >= 0.6 * len(copies) / first.sum()
        and (np.bincount(copies).max() >= 0.8 * len(copies) or fine_grained)
    )
