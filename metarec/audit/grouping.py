"""Judge whether a column's values name a subject, such as a patient, that has several rows.

Only content counts, never a column's name. Three things look alike, and are told apart so:

- A subject has a class of its own, and is one of many with a few rows each, or is laid out as in a
  panel: as many rows as the next subject, or one row for each visit.
- An honest category can determine the class too, but it has few values, or common and rare ones.
- A measurement has much the same class at neighbouring values, which numbered subjects do not.
  One that is taken once for each subject does tag it, and serves if the table has no name for it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api import types

from metarec.audit.splitting import is_measurement
from metarec.tables.dataset import Dataset

ALWAYS = 0.9
_FEW_ROWS = 12
MANY = 20
_MOST_COLUMNS = 40
_MOST_PAIRS = 2_000


@dataclass(frozen=True)
class Grouping:
    """The rows that share each value of a column, and the evidence that those are subjects.

    Attributes
    ----------
    sizes : the number of rows of each value, from the lowest.
    spans : the number of values at which each class occurs.
    rows, codes : a shuffled sample that keeps a value's rows together, and their values' ranks.
    numbers : the values in order, if they are numbers or dates.
    agreement : how far a value's rows share their class: 0 by chance, and 1 always.
    own : how much of that agreement the rows of the next higher value do not share.
    evidence : the agreement in standard errors, roughly.
    """

    dataset: Dataset
    column: str
    sizes: np.ndarray
    spans: np.ndarray
    rows: np.ndarray
    codes: np.ndarray
    numbers: np.ndarray | None
    agreement: float
    own: float
    evidence: float

    @cached_property
    def could_be_name(self) -> bool:
        """Whether the values are short texts, or whole numbers that are not spread like amounts.

        An amount, such as an age, is about as common as the next one, and rarer at the ends.
        """
        if self.numbers is None:
            return not self._is_content
        if is_measurement(self.dataset.source[self.column]):
            return False
        sizes = np.log(self.sizes)
        spread = self.sizes.std() > 0.75 * self.sizes.mean()
        return not (spread and np.mean(np.diff(sizes) ** 2) < 1.2 * sizes.var())

    @property
    def _is_content(self) -> bool:
        return self.dataset.columns[self.column] in ("text", "list")

    @property
    def regular(self) -> bool:
        """Whether the values have like numbers of rows, as subjects do and categories seldom."""
        return bool(self.sizes.std() <= self.sizes.mean())

    @property
    def balanced(self) -> bool:
        """Whether most values have just the same number of rows."""
        times = np.bincount(self.sizes)
        return bool(times[2:].max() >= (0.7 if times.argmax() > 2 else 0.9) * len(self.sizes))

    @cached_property
    def has_visits(self) -> bool:
        """Whether some other column, such as a week, hardly ever repeats within a value."""
        within = _equal_pairs(self.codes)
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
        if not len(at):
            return 0.0
        first, second = order[at], order[at + 1]
        y = self.dataset.y[self.rows]
        by_class = np.argsort(y, kind="stable")
        strangers = [by_class[np.argsort(by_class)[first] - 1]]
        if self.numbers is not None:
            near = np.where(self.codes[first] > 0, self.codes[first] - 1, 1)
            strangers.append(order[np.searchsorted(self.codes[order], near) % len(order)])
        best = 0.0
        for column in self._others:
            numeric = is_ordered(column)
            values = pd.factorize(column, sort=numeric, use_na_sentinel=False)[0]
            apart = [np.abs(values[first] - values[rows]) for rows in (second, *strangers)]
            inside, *outside = apart if numeric else np.sign(apart)
            if np.count_nonzero(outside[0]) < 0.1 * len(first):
                continue
            if not inside.any() and not numeric and values.max() >= self.codes.max():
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
        if self.agreement < 0.1 or self.evidence < 2 or not self._classes_recur:
            return False
        return self._keeps_class() if self.agreement >= ALWAYS else self._leans_to_class()

    def _keeps_class(self) -> bool:
        """As a pig keeps its diet. A category that determines the class must not pass."""
        n, usual = len(self.sizes), self.sizes.mean()
        own = self.own >= 0.4 and n >= MANY
        if self.regular and (self.balanced or self.has_visits):
            return own or self._numbered or self.likeness >= 0.1
        if own and n >= 100 and usual >= 3:  # as customers, of whom a few order very often
            return not self._is_content
        if not self.could_be_name or self.evidence < 4:
            return False
        if own and usual <= _FEW_ROWS:
            return usual >= 1.5 or self._spread_evenly  # a few twin rows can share any amount
        named = usual >= 2 or self._numbered
        return named and n >= MANY and self.regular and self.likeness >= 0.2

    def _leans_to_class(self) -> bool:
        """As a patient's state, which changes between visits. A shop must not pass."""
        n, usual = len(self.sizes), self.sizes.mean()
        if not (self.could_be_name and self.regular and n >= MANY):
            return False
        if self.own < self.agreement / 2 and not (self._numbered and n >= 100 and self.balanced):
            return False
        mostly = self.own >= 0.7 and n >= 50 and usual >= 2
        if usual <= _FEW_ROWS and self.evidence >= 4 and (self.balanced or mostly):
            return True
        return usual <= np.clip(n / 8, 20, 50) and self.has_visits

    @property
    def _numbered(self) -> bool:
        """Whether the values run 1, 2, 3. Subjects are often numbered so, class by class."""
        return self.could_be_name and self.density >= 0.8

    @property
    def _spread_evenly(self) -> bool:
        """Whether the values are texts, or numbers that fill their range evenly, as IDs do."""
        if self.numbers is None:
            return True
        places = (self.numbers - self.numbers[0]) / np.ptp(self.numbers)
        return bool(np.abs(places - np.linspace(0, 1, len(places))).max() <= 0.1)

    @property
    def is_doubtful(self) -> bool:
        """Whether the values may be things, such as shops, that new rows may or may not share."""
        few_and_uneven = len(self.sizes) < MANY and self.sizes.std() > self.sizes.mean() / 2
        if few_and_uneven or self._is_content or not self._classes_recur:
            return False
        if not self.could_be_name:
            return self.evidence >= 4 and self.own >= 0.6
        if self.evidence >= 4 and self.own >= max(0.03, self.agreement / 2):
            return True
        return self.balanced and self.likeness >= 0.2  # as speakers, who all say the same words

    @property
    def density(self) -> float:
        """The share of the whole numbers in their range that the values take up. Text has 1."""
        return 1 if self.numbers is None else len(self.numbers) / (np.ptp(self.numbers) + 1)

    @property
    def _classes_recur(self) -> bool:
        """Whether a new value's class can mostly be learnt from other values, and at least two."""
        return bool((self.spans >= 3).sum() >= 2 and (self.spans >= 2).mean() > 0.5)


def _equal_pairs(codes: np.ndarray) -> float:
    sizes = np.bincount(codes)
    return float((sizes * (sizes - 1.0)).sum() / 2)


def is_ordered(column: pd.Series) -> bool:
    """Tell whether a column holds numbers or dates."""
    return bool(types.is_numeric_dtype(column) or types.is_datetime64_any_dtype(column))
