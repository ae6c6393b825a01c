"""What one classifier, or the blend, did on rows that it had not seen, under one cut-off."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from metarec.classifiers.metrics import Metric, confusion_matrix
from metarec.classifiers.validation import OutOfFold
from metarec.training.cutoff import Decision, Goal
from metarec.wording import quote

_POINTS = 200
_EDGES, _ROWS_IN_A_BIN = (0.01, 0.02, 0.05, *np.linspace(0.1, 0.9, 9), 0.95), 30


@dataclass(frozen=True, repr=False)
class Outcome:
    """Nothing is fitted to make one, so a cut-off can be moved at once.

    Attributes
    ----------
    predictions : calibrated out-of-fold probabilities.
    class_counts : the whole table's rows with each label, commonest first.
    """

    predictions: OutOfFold
    metric: Metric
    goal: Goal
    class_counts: pd.Series

    def __repr__(self) -> str:
        return self.counts_sentence

    @cached_property
    def names(self) -> list[str]:
        """The labels, in the order of the classes' numbers."""
        return sorted(self.class_counts.index)

    @cached_property
    def decision(self) -> Decision:
        """The rule that a model gets."""
        weights = self.metric.class_weights(self.predictions.class_counts)
        rule = Decision(tuple(weights.tolist()), self.goal.positive_class(self.class_counts))
        return self._set_by(rule, slice(None))

    @property
    def positive(self) -> str:
        """The label of the class that the user is after."""
        return self.names[self.decision.positive]

    @cached_property
    def y_pred(self) -> np.ndarray:
        """Each row's class, by a cut-off that its own fold had no say in."""
        y_score = self.predictions.y_score
        return self.predictions.cross_fitted(
            lambda others, own: self._set_by(self.decision, others)(y_score[own])
        )

    @property
    def score(self) -> float:
        """The metric's mean over the folds."""
        y, y_score = self.predictions.y, self.predictions.y_score
        folds = [
            self.metric.function(y[own], self.y_pred[own], y_score[own])
            for own in self.predictions.masks()
        ]
        return float(pd.Series(folds).mean())

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """The rows by actual class (rows) and predicted class (columns)."""
        counts = confusion_matrix(self.predictions.y, self.y_pred, len(self.names))
        return pd.DataFrame(counts, self.names, self.names)

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Each ``class``'s held-out ``rows``, ``precision`` and ``recall``."""
        hits, rows = np.diag(self.confusion), self.confusion.sum(axis=1)
        shares = {"precision": hits / self.confusion.sum(axis=0), "recall": hits / rows}
        return pd.DataFrame({"rows": rows, **shares}).reset_index(names="class")

    @property
    def recall(self) -> float:
        """The share of the positive class that is found."""
        return float(self.by_class.recall[self.decision.positive])

    @property
    def precision(self) -> float:
        """The share of the flagged rows that are in that class."""
        return float(self.by_class.precision[self.decision.positive])

    @property
    def flagged(self) -> float:
        """The share of all rows that are flagged."""
        return float((self.y_pred == self.decision.positive).mean())

    @property
    def counts_sentence(self) -> str:
        """Recall and precision in counts."""
        name = quote(self.positive)
        if np.isnan(self.recall):
            return f"None of the tested rows is {name}."
        if not self.flagged:
            return f"It flags no row as {name}, and so finds none."
        return (
            f"Of 100 that are {name}, it finds {100 * self.recall:.0f}. "
            f"Of 100 that it flags, {100 * self.precision:.0f} are {name}."
        )

    @property
    def commonest_mistake(self) -> str:
        """How many held-out rows were right, and which mistake was made most."""
        counts = self.confusion.stack()
        wrong = counts[[actual != predicted for actual, predicted in counts.index]]
        right = f"It got {counts.sum() - wrong.sum():,} of {counts.sum():,} unseen rows right."
        if not wrong.any():
            return right
        actual, predicted = wrong.idxmax()
        return (
            f"{right} Its commonest mistake, in {wrong.max():,} of them, was to say "
            f"{quote(predicted)} for {quote(actual)}."
        )

    @property
    def gains(self) -> pd.DataFrame:
        """For each ``cutoff``, the share of the rows ``flagged`` and of the class ``found``."""
        share = (self.predictions.y == self.decision.positive).mean()
        curve = self._curve(self.decision.positive)
        flagged = share * curve.found + (1 - share) * curve.false_alarms
        return curve.assign(flagged=flagged)[["cutoff", "flagged", "found"]]

    @property
    def roc(self) -> pd.DataFrame:
        """Each ``class``'s curve against the rest: ``false_alarms`` and ``found``, as shares."""
        curves = [self._curve(k).assign(**{"class": name}) for k, name in enumerate(self.names)]
        return pd.concat(curves)[["class", "false_alarms", "found"]]

    @property
    def reliability(self) -> pd.DataFrame:
        """The positive class's ``stated`` chance and how often it ``happened``, bin by bin.

        Bins are narrow where a rare class's chances lie, and are merged where rows are few.
        """
        k = self.decision.positive
        rows = pd.DataFrame({"p": self.predictions.y_score[:, k], "hit": self.predictions.y == k})
        edges, enough = [-1.0], min(_ROWS_IN_A_BIN, len(rows) // 4)
        for edge in _EDGES:
            if min(rows.p.between(edges[-1], edge, "right").sum(), (rows.p > edge).sum()) >= enough:
                edges.append(edge)
        bins = np.searchsorted(edges, rows.p)
        summary = {"stated": ("p", "mean"), "happened": ("hit", "mean"), "rows": ("p", "size")}
        return rows.groupby(bins).agg(**summary).reset_index(drop=True)

    def _curve(self, k: int) -> pd.DataFrame:
        inside, columns = self.predictions.y == k, ["false_alarms", "found", "cutoff"]
        if inside.all() or not inside.any():
            return pd.DataFrame(columns=columns, dtype=float)
        curve = np.column_stack(roc_curve(inside, self.predictions.y_score[:, k])).clip(0, 1)
        shown = np.unique(np.linspace(0, len(curve) - 1, _POINTS).astype(int))
        return pd.DataFrame(curve[shown], columns=columns)

    def _set_by(self, rule: Decision, rows: np.ndarray | slice) -> Decision:
        chances = self.predictions.y_score[rows, rule.positive]
        return replace(rule, threshold=self.goal.threshold(chances, self.class_counts.sum()))
