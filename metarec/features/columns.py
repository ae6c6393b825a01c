"""A table's columns as the measures see them: distinct values and counts, in a canonical order."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from metarec.features.ordering import colours
from metarec.tables.dataset import MAX_CATEGORIES, Dataset
from metarec.tables.kinds import kind_of
from metarec.text.lsa import with_lsa_components


@dataclass(frozen=True)
class Column:
    """A column of numbers or of categories.

    Attributes
    ----------
    codes : the place of each row's value among the distinct values. A gap comes after them all.
    counts : the rows with each distinct value, gaps left out.
    numbers : the distinct values in rising order, or None for categories (commonest first).
    """

    codes: np.ndarray
    counts: np.ndarray
    numbers: np.ndarray | None

    @classmethod
    def of(cls, column: pd.Series) -> "Column":
        """Number a settled column's values."""
        numbers = None
        if kind_of(column) == "numeric":
            numbers, codes = np.unique(column.to_numpy(), return_inverse=True)
            distinct = len(numbers := numbers[~np.isnan(numbers)])
        else:
            codes, names = pd.factorize(column)
            codes[codes < 0] = distinct = len(names)
        return cls(codes.astype(np.int32), np.bincount(codes)[:distinct], numbers)

    @property
    def level_counts(self) -> np.ndarray:
        """The counts, with the gaps as one more value if there are any."""
        gaps = len(self.codes) - self.counts.sum()
        return np.append(self.counts, gaps) if gaps else self.counts

    def quantile(self, share: float | np.ndarray) -> np.ndarray:
        """Return quantiles of the known numbers, interpolated as NumPy does."""
        assert self.numbers is not None
        place = np.asarray(share) * (self.counts.sum() - 1)
        below, above = (self.numbers[self.code_at(r(place))] for r in (np.floor, np.ceil))
        return np.asarray(below + (above - below) * (place % 1))

    def code_at(self, place: np.ndarray) -> np.ndarray:
        """Return the codes found at these places in the sorted column."""
        return np.searchsorted(self.counts.cumsum(), place, side="right")


@dataclass(frozen=True)
class Encoded:
    """A column of numbers, or the 0/1 mark of one category (``level``) of a column."""

    source: Column
    level: int | None

    @property
    def distribution(self) -> Column:
        """The distinct values and their counts."""
        if self.level is None:
            return self.source
        sizes = self.source.level_counts
        marked = sizes[self.level]
        return Column(np.empty(0), np.array([sizes.sum() - marked, marked]), np.array([0.0, 1.0]))

    @property
    def is_two_valued(self) -> bool:
        """Whether `values` gives at most two. The median of two may be a third, in the gaps."""
        return self.level is not None or len(self.source.level_counts) <= 2

    def ranks(self, rows: np.ndarray) -> np.ndarray:
        """Return numbers in the same order as these rows' values, with the gaps last."""
        codes = self.source.codes[rows]
        return codes if self.level is None else codes == self.level

    def values(self, rows: np.ndarray) -> np.ndarray:
        """Return the numbers in these rows, with the median in the gaps."""
        codes, numbers = self.source.codes[rows], self.source.numbers
        if numbers is None:
            return np.asarray(codes == self.level, dtype=float)
        if self.source.counts.sum() < len(self.source.codes):
            numbers = np.append(numbers, self.source.quantile(0.5))
        return np.asarray(numbers[codes])


def capped(column: Column) -> Column:
    """Merge a categorical column's rarest values, as the classifiers' encoding does."""
    sizes = column.level_counts
    if column.numbers is not None or len(sizes) <= MAX_CATEGORIES:
        return column
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    codes = np.minimum(rank, MAX_CATEGORIES - 1)[column.codes].astype(np.int32)
    return Column(codes, np.bincount(codes), None)


def encode(columns: list[Column]) -> list[Encoded]:
    """Keep numbers. Mark every category, so that none is privileged; for two, one mark says all."""
    encoded = []
    for column in map(capped, columns):
        if column.numbers is not None:
            encoded.append(Encoded(column, None))
        else:
            levels = len(column.level_counts)
            encoded += [Encoded(column, level) for level in (range(levels) if levels > 2 else [1])]
    return encoded


def canonical(dataset: Dataset) -> tuple[list[Column], np.ndarray, np.ndarray]:
    """Return the columns in canonical order, the classes renumbered, and the order of the rows.

    Classes are numbered from the commonest. Rows are grouped by class, and shuffled within it.
    """
    columns = [Column.of(column) for _, column in with_lsa_components(dataset).items()]
    columns = [column for column in columns if len(column.level_counts) > 1]
    columns.append(Column.of(dataset.labels))
    starts = [
        np.append(np.zeros(len(c.counts)) if c.numbers is None else np.arange(len(c.counts)) + 3, 1)
        for c in columns
    ]
    starts[-1][:] = 2
    coloured = colours([column.codes for column in columns], starts)

    for j, (column, colour) in enumerate(zip(columns, coloured.values, strict=True)):
        if column.numbers is None:
            order = np.lexsort((colour[:-1], -column.counts))
            codes = np.append(np.argsort(order), len(order))[column.codes].astype(np.int32)
            columns[j] = replace(column, codes=codes, counts=column.counts[order])
    classes = columns.pop().codes.astype(np.int64)

    rows = np.argsort(coloured.rows)[np.random.default_rng(0).permutation(len(classes))]
    rows = rows[np.argsort(classes[rows], kind="stable")]
    # x and log x have the same ranks, and so the same colour. Their shapes tell them apart.
    order = np.lexsort((np.array([_shape(column) for column in columns]), coloured.columns[:-1]))
    return [columns[j] for j in order], classes, rows


def _shape(column: Column) -> float:
    if column.numbers is None or len(column.numbers) < 2:
        return 0.0
    return round(float((column.numbers - column.numbers[0]).mean() / np.ptp(column.numbers)), 9)
