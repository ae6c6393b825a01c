"""The four scores of a set of predictions, as scikit-learn defines them.

They are taken from one confusion matrix: scikit-learn's four calls cost more than fitting a
small table does, and refuse a fold that lacks a class.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from metarec.errors import InputError
from metarec.wording import quote, suggest


@dataclass(frozen=True)
class Metric:
    """A way to score predictions."""

    key: str
    name: str
    meaning: str
    higher_is_better: bool = True

    def format(self, value: float) -> str:
        """Write a score."""
        return f"{value:.1%}"


METRICS = {
    metric.key: metric
    for metric in (
        Metric("accuracy", "Accuracy", "The share of rows that get the right answer."),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The share of right answers in each class, averaged so that a rare class counts "
            "as much as a common one.",
        ),
        Metric(
            "f1_macro",
            "Macro F1",
            "For each class, a blend of how many of its rows are found and how few are "
            "wrongly put in it, averaged over the classes.",
        ),
        Metric(
            "roc_auc",
            "ROC AUC",
            "How well the rows are sorted from least to most likely to be in a class. A coin toss gets 50%.",
        ),
    )
}


def check_metric(metric: str) -> None:
    """Refuse an unknown metric."""
    if metric not in METRICS:
        raise InputError(f"There is no metric {quote(metric)}. {suggest(metric, METRICS)}")


def score(actual: np.ndarray, predicted: np.ndarray, strength: np.ndarray) -> dict[str, float]:
    """Score predictions of classes numbered from 0. ``strength`` has a column for each class.

    The AUC is the mean, over the classes present, of each against the rest.
    """
    n = strength.shape[1]
    confusion = np.bincount(actual * n + predicted, minlength=n * n).reshape(n, n)
    hits, rows, guesses = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    present, seen = rows > 0, rows + guesses > 0
    auc = np.nan
    if present.sum() > 1:
        own_ranks = rankdata(strength, axis=0)[np.arange(len(actual)), actual]
        wins = np.bincount(actual, own_ranks, minlength=n) - rows * (rows + 1) / 2
        auc = (wins[present] / (rows * (len(actual) - rows))[present]).mean()
    return {
        "accuracy": float(hits.sum() / len(actual)),
        "balanced_accuracy": float((hits[present] / rows[present]).mean()),
        "f1_macro": float((2 * hits[seen] / (rows + guesses)[seen]).mean()),
        "roc_auc": float(auc),
    }


def dummy_score(classes: np.ndarray, metric: str) -> float:
    """Return the score of always guessing the commonest class."""
    sizes = np.bincount(classes)
    share = sizes.max() / len(classes)
    return {
        "accuracy": float(share),
        "balanced_accuracy": 1 / len(sizes),
        "f1_macro": float(2 * share / (1 + share) / len(sizes)),
        "roc_auc": 0.5,
    }[metric]
