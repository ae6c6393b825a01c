"""Find the columns whose values name a subject, such as a patient, that has several rows.

Only content counts, never a column's name. Three things look alike, and are told apart so:

- A subject has a class of its own, and is one of many with a few rows each, or is laid out as in a
  panel: as many rows as the next subject, or one row for each visit.
- An honest category can determine the class too, but it has few values, or common and rare ones.
- A measurement has much the same class at neighbouring values, which numbered subjects do not.
  One that is taken once for each subject does tag it, but is seldom a whole number or as fine.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api import types

from metarec.tables.dataset import Dataset

_FEWEST = 8
_MANY = 20
_GLANCE_ROWS = 3_000
_MOST_EXAMINED = 6
_MOST_COLUMNS = 40
_MOST_PAIRS = 2_000


@dataclass(frozen=True)
class Grouping:
    """The rows that share each value of a column, and the evidence that those are subjects.

    Attributes
    ----------
    rows, codes : the rows that have a value, shuffled, and the rank of each one's value.
    agreement : how far a value's rows share their class: 0 by chance, and 1 always.
    own : how much of that agreement the rows of the next higher value do not share.
    evidence : the agreement in standard errors, roughly.
    """

    dataset: Dataset
    column: str
    rows: np.ndarray
    codes: np.ndarray
    agreement: float
    own: float
    evidence: float

    @cached_property
    def sizes(self) -> np.ndarray:
        """The rows of each value."""
        return np.bincount(self.codes)

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The values in order, if they are numbers."""
        column = self.dataset.source[self.column]
        return np.unique(column.iloc[self.rows]) if types.is_numeric_dtype(column) else None

    @property
    def could_be_name(self) -> bool:
        """Whether the values are short texts or whole numbers."""
        if self.numbers is None:
            return self.column not in self.dataset.texts
        return bool((self.numbers == self.numbers.round()).all() and self.numbers[0] >= 0)

    @property
    def balanced(self) -> bool:
        """Whether most values have just the same number of rows."""
        times = np.bincount(self.sizes)
        return bool(times[2:].max() >= (0.7 if times.argmax() > 2 else 0.9) * len(self.sizes))

    @cached_property
    def has_visits(self) -> bool:
        """Whether some other column, such as a week, hardly ever repeats within a value."""
        within = (self.sizes * (self.sizes - 1.0)).sum() / 2
        for column in self._others:
            codes = pd.factorize(column)[0]
            if (codes < 0).mean() > 0.1:
                continue
            known = codes >= 0
            expected = within * _equal_pairs(codes[known]) / (len(codes) * (len(codes) - 1) / 2)
            found = _equal_pairs(pd.factorize(codes[known] * len(codes) + self.codes[known])[0])
            if expected >= 10 and found <= 0.1 * expected:
                return True
        return False

    @cached_property
    def likeness(self) -> float:
        """How alike a value's rows are in the most telling other column: 0 to 1.

        It is measured beyond what sharing a class, or having nearly the same number, explains.
        """
        order = np.argsort(self.codes, kind="stable")
        at = np.flatnonzero(np.diff(self.codes[order]) == 0)
        at = np.random.default_rng(0).permutation(at)[:_MOST_PAIRS]
        first, second = order[at], order[at + 1]
        y = self.dataset.y[self.rows]
        by_class = np.argsort(y, kind="stable")
        strangers = [by_class[np.argsort(by_class)[first] - 1]]
        if self.numbers is not None:
            starts = self.sizes.cumsum() - self.sizes
            code = self.codes[first]
            near = np.where(code > 0, code - 1, 1)
            strangers.append(order[starts[near] + at % self.sizes[near]])
        best = 0.0
        for column in self._others:
            numeric = types.is_numeric_dtype(column)
            values = pd.factorize(column, sort=numeric, use_na_sentinel=False)[0]
            apart = [np.abs(values[first] - values[rows]) for rows in (second, *strangers)]
            inside, *outside = apart if numeric else np.sign(apart)
            if np.count_nonzero(outside[0]) < 0.1 * len(first):
                continue
            if not inside.any() and not numeric and values.max() + 1 >= len(self.sizes):
                continue  # the same names in other words
            lead = min((far - inside for far in outside), key=np.mean)
            best = max(best, (lead.mean() - 2 * lead.std() / len(lead) ** 0.5) / outside[0].mean())
        return float(best)

    @cached_property
    def _others(self) -> list[pd.Series]:
        source = self.dataset.source.drop(columns=self.column)
        return [column for _, column in source.iloc[self.rows, :_MOST_COLUMNS].items()]

    @cached_property
    def is_subject(self) -> bool:
        """Whether the values are surely subjects that the class belongs to."""
        n, usual = len(self.sizes), self.sizes.mean()
        if not self.could_be_name or self.agreement < 0.2 or self.evidence < 4:
            return False
        if self.agreement < 0.9:  # as a patient's state, which changes between visits
            if n < _MANY or usual > 20 or self.own < self.agreement / 2:
                return False
            return self.has_visits or (self.balanced and usual <= 12)
        if n < 2 * len(self.dataset.class_counts):
            return False
        own = self.own >= 0.4
        if own and n >= _MANY and usual <= 12:
            return True
        if self.balanced or self.has_visits:
            return (own and n >= _MANY) or self.likeness >= 0.1
        return n >= _MANY and self.sizes.std() <= usual and self.likeness >= 0.3

    @property
    def is_doubtful(self) -> bool:
        """Whether the values may be things, such as shops, that new rows may or may not share."""
        if len(self.sizes) < _MANY and not (self.balanced or self.agreement >= 0.9):
            return False
        if self.evidence < 4:
            return False
        return self.own >= (max(0.05, self.agreement / 2) if self.could_be_name else 0.5)


def find_groupings(dataset: Dataset) -> list[Grouping]:
    """Return the columns that may name subjects, the likeliest first. No model is fitted."""
    dataset = dataset.take(~dataset.duplicates) if dataset.duplicates.any() else dataset
    shuffled = np.random.default_rng(0).permutation(len(dataset.labels))
    found = [
        grouping
        for name, column in dataset.source.items()
        if not types.is_datetime64_any_dtype(column)
        and (grouping := _grouping(dataset, str(name), shuffled))
    ]
    found.sort(key=lambda g: (g.could_be_name, g.agreement + g.own), reverse=True)
    found = [g for g in found[:_MOST_EXAMINED] if g.is_subject or g.is_doubtful]
    return sorted(found, key=_merit, reverse=True)


def _merit(g: Grouping) -> tuple[float, ...]:
    """Of two columns that tag the same subjects, prefer text, and then a gapless numbering."""
    density = 2 if g.numbers is None else len(g.numbers) / (np.ptp(g.numbers) + 1)
    return g.is_subject, g.could_be_name, round(g.agreement, 1), len(g.sizes), density


def _grouping(dataset: Dataset, name: str, shuffled: np.ndarray) -> Grouping | None:
    column = dataset.source[name]
    glance = np.bincount(pd.factorize(column.array[shuffled[:_GLANCE_ROWS]])[0] + 1)
    if len(glance) <= _FEWEST or glance[1:].max() > glance[1:].sum() / 4:
        return None
    codes = pd.factorize(column, sort=types.is_numeric_dtype(column))[0]
    rows = shuffled[codes[shuffled] >= 0]
    codes, y = codes[rows], dataset.y[rows]
    sizes = np.bincount(codes)
    shared = sizes > 1
    chance = ((np.bincount(y) / len(y)) ** 2).sum()
    if sizes[shared].sum() < 0.3 * len(shuffled) or chance == 1:
        return None
    n_classes = y.max() + 1
    counts = np.bincount(codes * n_classes + y, minlength=len(sizes) * n_classes)
    counts = counts.reshape(-1, n_classes)
    same = ((counts * (counts - 1)).sum(axis=1)[shared] / (sizes[shared] - 1)).sum()
    same /= sizes[shared].sum()
    beside = chance
    if types.is_numeric_dtype(column):
        shares = counts / sizes[:, None]
        beside = (shares[1:] * counts[:-1]).sum() / sizes[:-1].sum()
    agreement, own = (same - chance) / (1 - chance), (same - max(beside, chance)) / (1 - chance)
    evidence = agreement * np.sqrt((sizes * (sizes - 1) / 2).sum() * min(1, 2 * (1 - chance)))
    return Grouping(dataset, name, rows, codes, agreement, own, evidence)


def _equal_pairs(codes: np.ndarray) -> float:
    sizes = np.bincount(codes)
    return float((sizes * (sizes - 1.0)).sum() / 2)
