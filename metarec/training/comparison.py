"""Whether the winner of a cross-validation is really ahead. Scores have a row for each fold."""

import numpy as np
import pandas as pd
from scipy import stats


def corrected_error(differences: pd.Series, test_to_train: float) -> float:
    """The standard error of a mean over overlapping folds (Nadeau and Bengio, 2003)."""
    return float(np.sqrt((1 / differences.count() + test_to_train) * differences.var()))


def corrected_p(differences: pd.Series, test_to_train: float) -> float:
    """The two-sided p-value of the corrected resampled t-test."""
    if differences.count() < 2 or abs(differences.mean()) < 1e-12:
        return 1.0
    t = differences.mean() / max(corrected_error(differences, test_to_train), 1e-12)
    return float(2 * stats.t.sf(abs(t), differences.count() - 1))


def score_after_choosing(scores: pd.DataFrame) -> float:
    """Score each fold with the classifier that did best on the other folds.

    The winner's own mean is too good, since luck helped to make it the winner. In a near tie
    this method picks each fold's loser, so the result is never put below the worst classifier's.
    """
    if len(scores) < 2:
        return float("nan")
    others = scores.fillna(0).rsub(scores.sum())
    chosen = others.ge(others.max(axis=1) - 1e-12, axis=0)
    return float(max(scores.where(chosen).mean(axis=1).mean(), scores.mean().min()))
