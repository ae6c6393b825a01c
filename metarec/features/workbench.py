"""One table laid out for measuring, and the intermediates that its measures share."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from metarec.features.columns import Column, Encoded, canonical, encode
from metarec.tables.dataset import Dataset
from metarec.tables.labels import FOLDS

MAX_ROWS = 10_000
"""The costly measures take a stratified sample of this many rows."""
MAX_PAIRED_COLUMNS = 500
"""Measures over pairs of columns take a sample of this many."""
MAX_MATRIX_COLUMNS, MAX_MATRIX_CELLS = 1_000, 1_000_000
"""Distances, trees and landmarks take this many columns, or more if they fit in this many cells."""

Result = TypeVar("Result")


class NotApplicableError(Exception):
    """A measure is undefined for this table. The message completes 'Missing because ...'."""


class Workbench:
    """A table in canonical order.

    Attributes
    ----------
    dataset : the prepared table, if it was laid out from one.
    columns, encoded : the columns as given, and as numbers. Both cover every row.
    class_sizes : rows in each class, commonest first.
    rows, y, folds : the sample for the costly measures, grouped by class; its classes and folds.
    wants_pairs : whether any measure will ask for more than the nearest row.
    map : runs costly, independent steps: one after another, or on several threads.
    """

    def __init__(
        self,
        columns: list[Column],
        classes: np.ndarray,
        rows: np.ndarray,
        *,
        folds: np.ndarray | None = None,
        standardise: bool = True,
    ) -> None:
        self.dataset: Dataset | None = None
        self.columns, self.encoded = columns, encode(columns)
        self.classes, self.class_sizes = classes, np.bincount(classes)
        self.rows = stratified_sample(rows, self.class_sizes, MAX_ROWS)
        self.y = classes[self.rows]
        self.folds = np.arange(len(self.rows)) % FOLDS if folds is None else folds
        self.standardise = standardise
        self.wants_pairs = True
        self.map: Callable[..., Iterator[Any]] = map
        self._results: dict[Callable[..., Any], Any] = {}
        self._locks: dict[Callable[..., Any], threading.Lock] = defaultdict(threading.Lock)

    @classmethod
    def of(cls, dataset: Dataset) -> "Workbench":
        """Lay out a prepared table."""
        bench = cls(*canonical(dataset))
        bench.dataset = dataset
        return bench

    def shared(self, compute: Callable[["Workbench"], Result]) -> Result:
        """Return ``compute(self)``, which is worked out only once, whichever thread asks."""
        with self._locks[compute]:
            if compute not in self._results:
                self._results[compute] = compute(self)
        result: Result = self._results[compute]
        return result

    @cached_property
    def matrix_columns(self) -> list[Encoded]:
        """The encoded columns that distances, trees and landmarks use."""
        most = max(MAX_MATRIX_COLUMNS, MAX_MATRIX_CELLS // len(self.rows))
        return [self.encoded[j] for j in sample(len(self.encoded), most)]


def sample(size: int, most: int) -> np.ndarray:
    """Return the positions of a seeded sample, or all of them if there are few enough."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, most, replace=False))


def stratified_sample(rows: np.ndarray, sizes: np.ndarray, most: int) -> np.ndarray:
    """Take the first rows of each class, in proportion, but enough of a rare one for every fold."""
    if len(rows) <= most:
        return rows
    taken = np.maximum(sizes * most // len(rows), np.minimum(sizes, FOLDS))
    taken[0] = np.clip(taken[0] + most - taken.sum(), 0.9 * taken[0], sizes[0])
    starts = sizes.cumsum() - sizes
    return np.concatenate([rows[start : start + n] for start, n in zip(starts, taken, strict=True)])


def matrix(bench: Workbench) -> np.ndarray:
    """The sampled rows as standardised numbers, stored column by column."""
    wanted = bench.matrix_columns
    columns = np.empty((len(wanted), len(bench.rows)))
    for values, column in zip(columns, wanted, strict=True):
        values[:] = column.values(bench.rows)
        if bench.standardise and column.level is not None:  # the same as below, but quicker
            share = np.count_nonzero(values) / len(values)
            low, high = np.rint(
                np.array([-share, 1 - share]) * (2**32 / (np.sqrt(share * (1 - share)) or 1))
            )
            values *= (high - low) / 2**32
            values += low / 2**32
        elif bench.standardise:
            values -= values[0]  # makes a constant column exactly zero
            values /= np.abs(values).max() or 1
            values -= values.mean()
            # Rounding off the last bits keeps a change of unit from deciding any tie.
            values[:] = np.rint(values * (2**32 / (values.std() or 1))) / 2**32
    return columns.T


def paired_matrix(bench: Workbench) -> np.ndarray:
    """The columns of `matrix` that the measures over pairs of columns use."""
    whole = bench.shared(matrix)
    if whole.shape[1] <= MAX_PAIRED_COLUMNS:
        return whole
    return whole[:, sample(whole.shape[1], MAX_PAIRED_COLUMNS)]


def paired_products(bench: Workbench) -> np.ndarray:
    """The sum over the rows of the product of each two columns of `paired_matrix`."""
    X = bench.shared(paired_matrix)
    return np.asarray(X.T @ X)
