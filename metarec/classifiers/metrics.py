"""The metrics: one record each, with the decision rule that suits it.

They equal scikit-learn's, whose calls cost more than fitting a small table does, and refuse a fold
that lacks a class. Classes are numbered from 0, and ``y_score`` has a column for each.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from metarec.errors import InputError
from metarec.wording import quote, suggest

_FEW_ROWS, _SMALL_SHARE = 10, 0.05


def is_stray(class_counts: np.ndarray) -> np.ndarray:
    """Mark the classes of only a few rows, unless nothing else is left to tell apart."""
    few = (class_counts < _FEW_ROWS) & (class_counts < _SMALL_SHARE * class_counts.sum())
    few[np.argsort(-class_counts, kind="stable")[:2]] = False
    return np.asarray(few)


@dataclass(frozen=True)
class Metric:
    """A way to score predictions.

    Attributes
    ----------
    key, name, meaning : the stored key, and what users are told.
    function : of ``y``, ``y_pred`` and ``y_score``.
    prior_power : its decision rule. A row's label is the class with the largest probability over
        the class's share to this power. So 0 takes the likeliest class, and 1 finds rare ones.
    is_share : whether it lies between 0 and 1, and is written as a percentage.
    """

    key: str
    name: str
    meaning: str
    function: Callable[[np.ndarray, np.ndarray, np.ndarray], float]
    prior_power: float = 1.0
    higher_is_better: bool = True
    is_share: bool = True

    @property
    def sign(self) -> int:
        """What to multiply a score by, so that more is better."""
        return 1 if self.higher_is_better else -1

    @property
    def in_sentence(self) -> str:
        """Its name inside a sentence."""
        return self.name if self.name[:2].isupper() else self.name[0].lower() + self.name[1:]

    def format(self, value: float) -> str:
        """Write a score."""
        return f"{value:.1%}" if self.is_share else f"{value:.3f}"

    def format_difference(self, delta: float) -> str:
        """Write the size of a difference between two scores."""
        return f"{100 * abs(delta):.1f} points" if self.is_share else f"{abs(delta):.3f}"

    def class_weights(self, class_counts: np.ndarray) -> np.ndarray:
        """What its decision rule multiplies each class's probability by. The largest is 1.

        A stray class is not favoured: its probabilities are too unsure to be multiplied.
        """
        counts = np.where(is_stray(class_counts), class_counts.max(), class_counts.clip(1))
        return np.asarray((counts.min() / counts) ** self.prior_power)

    def of(self, y: np.ndarray, y_score: np.ndarray, class_counts: np.ndarray) -> float:
        """Score probabilities, with the labels that its decision rule gives them."""
        y_pred = (y_score * self.class_weights(class_counts)).argmax(axis=1)
        return float(self.function(y, y_pred, y_score))

    def dummy_score(self, y: np.ndarray, class_counts: np.ndarray | None = None) -> float:
        """The score of always guessing the commonest class, with the classes' shares as odds."""
        counts = np.bincount(y) if class_counts is None else class_counts
        shares = np.broadcast_to(counts / counts.sum(), (len(y), len(counts)))
        return float(self.function(y, np.full(len(y), counts.argmax()), shares))


def confusion_matrix(y: np.ndarray, y_pred: np.ndarray, n: int) -> np.ndarray:
    """Count the rows by their class (rows) and their predicted class (columns)."""
    return np.bincount(y * n + y_pred, minlength=n * n).reshape(n, n)


def _accuracy(y: np.ndarray, y_pred: np.ndarray, _: np.ndarray) -> float:
    return float((y == y_pred).mean())


def _balanced_accuracy(y: np.ndarray, y_pred: np.ndarray, _: np.ndarray) -> float:
    rows = np.bincount(y)
    return float((np.bincount(y, y == y_pred)[rows > 0] / rows[rows > 0]).mean())


def _f1_macro(y: np.ndarray, y_pred: np.ndarray, y_score: np.ndarray) -> float:
    confusion = confusion_matrix(y, y_pred, y_score.shape[1])
    seen = confusion.sum(axis=0) + confusion.sum(axis=1)
    return float((2 * confusion.diagonal()[seen > 0] / seen[seen > 0]).mean())


def _roc_auc(y: np.ndarray, _: np.ndarray, y_score: np.ndarray) -> float:
    """The mean, over the classes present, of each against the rest."""
    rows = np.bincount(y)
    if np.count_nonzero(rows) < 2:
        return np.nan
    own_ranks = rankdata(y_score, axis=0)[np.arange(len(y)), y]
    wins = np.bincount(y, own_ranks) - rows * (rows + 1) / 2
    return float((wins[rows > 0] / (rows * (len(y) - rows))[rows > 0]).mean())


def _average_precision(y: np.ndarray, _: np.ndarray, y_score: np.ndarray) -> float:
    """Of two classes, the rarer one's. Of more, the mean of each against the rest."""
    rows, found = np.bincount(y), []
    if np.count_nonzero(rows) < 2:
        return np.nan
    for k in [1 - rows.argmax()] if y_score.shape[1] == 2 else np.flatnonzero(rows):
        everyone, own = np.sort(y_score[:, k]), np.sort(y_score[y == k, k])
        hits, flagged = len(own) - own.searchsorted(own), len(y) - everyone.searchsorted(own)
        found.append((hits / flagged).mean())
    return float(np.mean(found))


def _log_loss(y: np.ndarray, _: np.ndarray, y_score: np.ndarray) -> float:
    return float(-np.log(np.maximum(y_score[np.arange(len(y)), y], np.finfo(float).eps)).mean())


ACCURACY = Metric(
    "accuracy", "Accuracy", "The share of rows that get the right answer.", _accuracy, 0
)
BALANCED_ACCURACY = Metric(
    "balanced_accuracy",
    "Balanced accuracy",
    "The share of right answers in each class, averaged so that a rare class counts as much as a "
    "common one.",
    _balanced_accuracy,
)
_F1_MACRO = Metric(
    "f1_macro",
    "Macro F1",
    "For each class, a blend of how many of its rows are found and how few are wrongly put in it, "
    "averaged over the classes.",
    _f1_macro,
    0.5,
)
ROC_AUC = Metric(
    "roc_auc",
    "ROC AUC",
    "How well the rows are sorted from least to most likely to be in a class. A coin toss gets "
    "50%.",
    _roc_auc,
)
_AVERAGE_PRECISION = Metric(
    "average_precision",
    "Average precision",
    "How many of the rows at the top of the list really are in the rare class, averaged down the "
    "list. Guessing gets that class's share.",
    _average_precision,
)
LOG_LOSS = Metric(
    "log_loss",
    "Log loss",
    "How far the stated chances are from what happened. Lower is better, and 0 is perfect.",
    _log_loss,
    higher_is_better=False,
    is_share=False,
)

METRICS = {
    metric.key: metric
    for metric in (ACCURACY, BALANCED_ACCURACY, _F1_MACRO, ROC_AUC, _AVERAGE_PRECISION, LOG_LOSS)
}


def register_metric(metric: Metric) -> Metric:
    """Add a metric, so that its key can be used wherever one of metarec's can."""
    METRICS[metric.key] = metric
    return metric


def find_metric(key: str) -> Metric:
    """Return the metric with this key, or refuse and suggest the nearest."""
    if key not in METRICS:
        raise InputError(f"There is no metric {quote(key)}. {suggest(str(key), METRICS)}")
    return METRICS[key]


def score(
    y: np.ndarray, y_pred: np.ndarray, y_score: np.ndarray, metrics: Iterable[str] = METRICS
) -> dict[str, float]:
    """Score the same labels by several metrics."""
    return {key: METRICS[key].function(y, y_pred, y_score) for key in metrics}
