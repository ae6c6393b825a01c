"""From probabilities to labels: the metric's decision rule, or the user's own cut-off."""

from dataclasses import dataclass
from functools import partial
from math import inf
from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd

from metarec.classifiers.default_metric import real_classes
from metarec.errors import InputError
from metarec.portable import Step, pipe
from metarec.tables.cells import cell_text
from metarec.wording import quote, suggest

_DECISIVE, _SLACK = 1e13, 1e-11


@dataclass(frozen=True)
class Decision:
    """Label a row with the class whose probability, times its weight, is largest.

    With a ``threshold``, a row gets the class numbered ``positive`` exactly when its probability
    reaches that, and the weights choose among the other classes.
    """

    class_weights: tuple[float, ...]
    positive: int
    threshold: float | None = None

    @property
    def cutoff(self) -> float | None:
        """The probability from which a row is flagged, if one number says it."""
        if self.threshold is None and len(self.class_weights) == 2:
            return self.class_weights[1 - self.positive] / sum(self.class_weights)
        return self.threshold

    def steps(self) -> list[Step]:
        """Return the steps from probabilities to class numbers."""
        weights, offsets = np.array(self.class_weights), np.zeros(len(self.class_weights))
        if self.threshold is not None:
            weights[self.positive] = _DECISIVE
            offsets[self.positive] = -_DECISIVE * (self.threshold - _SLACK)
        return [partial(np.multiply, weights), partial(np.add, offsets), methodcaller("argmax", 1)]

    def __call__(self, y_score: np.ndarray) -> np.ndarray:
        return np.asarray(pipe(*self.steps())(y_score))


@dataclass(frozen=True)
class Goal:
    """The class that the user is after, and at most one way to set its cut-off.

    Attributes
    ----------
    positive : its label. By default the rarest class.
    cutoff : flag a row from this probability.
    act_on : flag only so many of the likeliest: a share of the rows below 1, or else a number of
        cases in a table as large as the training one.
    costs : of missing one, and of a false alarm.
    """

    positive: Any = None
    cutoff: float | None = None
    act_on: float | None = None
    costs: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if sum(way is not None for way in (self.cutoff, self.act_on, self.costs)) > 1:
            raise InputError("Give one of a cut-off, the cases to act on, and the costs, not more.")
        if self.cutoff is not None and not 0 <= self.cutoff <= 1:
            raise InputError("The cut-off is a probability, so it must lie between 0 and 1.")
        if self.act_on is not None and not 0 < self.act_on < inf:
            raise InputError("The number of cases to act on must be above zero.")
        if self.costs is not None and (
            len(self.costs) != 2 or not all(0 < c < inf for c in self.costs)
        ):
            raise InputError("Give two costs above zero: of a miss, and of a false alarm.")

    def positive_class(self, class_counts: pd.Series) -> int:
        """Return the class's number, given the rows of each label."""
        names = sorted(class_counts.index)
        if self.positive is None:
            sizes = real_classes(class_counts)
            return names.index(max(sizes.index[sizes == sizes.min()]))
        if (name := cell_text(self.positive).strip()) not in names:
            raise InputError(f"There is no class {quote(name)}. {suggest(name, names)}")
        return names.index(name)

    def threshold(self, chances: np.ndarray, table_rows: int) -> float | None:
        """Return the cut-off, given some out-of-fold probabilities of the class."""
        if self.costs is not None:
            return self.costs[1] / sum(self.costs)
        if self.act_on is not None:
            share = self.act_on if self.act_on < 1 else min(self.act_on / table_rows, 1)
            return float(np.quantile(chances, 1 - share))
        return self.cutoff
