"""Trial fits: small, quick cousins of the candidates, scored on part of a table.

They serve the advice and are no part of a profile. They have splits of their own, on rows in
canonical order, so they never meet the folds that the stored scores come from. Their cost is
bounded however large the table is.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from metarec.classifiers.metrics import METRICS, score
from metarec.classifiers.record import UnavailableError, load_estimator
from metarec.classifiers.validation import leanings
from metarec.features.workbench import Workbench, matrix, sample, stratified_sample

TRIALS_VERSION = 1
"""Raise it when a trial changes, and the next build runs the trials again."""

_MOST_ROWS = 4_000
_MOST_CELLS = 200_000
_FOLDS = 3
_ENOUGH_TESTED = 900


@dataclass(frozen=True)
class Trial:
    """What to call a trial in a sentence, and how to make it for so many training rows."""

    name: str
    estimator: Callable[[int], BaseEstimator]


def _booster(rounds: int, depth: int, **settings: float) -> BaseEstimator:
    return load_estimator("xgboost:XGBClassifier")(
        n_estimators=rounds, max_depth=depth, learning_rate=0.3, max_bin=32, n_jobs=1, **settings
    )


TRIALS = {
    "linear": Trial("straight borders", lambda _: LogisticRegression(max_iter=40, tol=1e-3)),
    "neighbours": Trial(
        "a vote of similar rows",
        lambda rows: KNeighborsClassifier(min(9, rows), weights="distance", algorithm="brute"),
    ),
    "smooth": Trial("smooth, curved borders", lambda _: SVC(tol=0.03)),
    "tight": Trial("tightly curved borders", lambda _: SVC(C=10, tol=0.03, max_iter=10_000)),
    "forest": Trial("a few randomised trees", lambda _: ExtraTreesClassifier(12, random_state=0)),
    "shallow": Trial("boosted small trees", lambda _: _booster(25, 2)),
    "deep": Trial("boosted deep trees", lambda _: _booster(15, 6, colsample_bynode=0.7)),
    "network": Trial(
        "a small neural network",
        lambda _: MLPClassifier(
            (24,), alpha=0.1, learning_rate_init=0.03, max_iter=20, random_state=0
        ),
    ),
}


class Trials:
    """A bounded sample of a table, on which the trials are run when first asked for."""

    def __init__(self, bench: Workbench) -> None:
        whole, encoded = bench.shared(matrix), bench.matrix_columns
        most_rows = int(np.clip(_MOST_CELLS // len(encoded), 600, _MOST_ROWS))
        rows = stratified_sample(np.arange(len(bench.y)), np.bincount(bench.y), most_rows)
        columns = sample(len(encoded), 2 * _MOST_CELLS // len(rows))
        self._X, self._y = whole[np.ix_(rows, columns)], bench.y[rows]
        marks = [encoded[j].level is not None for j in columns]
        self._X[:, marks] = self._X[:, marks] > 0  # the candidates see a category as 0 or 1
        self._sizes = {"trial_rows": len(rows), "encoded_columns": len(bench.encoded)}
        self._results: pd.Series | None = None

    def results(self) -> pd.Series:
        """Return each trial's four scores, as ``trial.metric``, and the sizes behind them."""
        if self._results is None:
            self._results = pd.Series(_run(self._X, self._y) | self._sizes, dtype=float)
        return self._results


def _run(X: np.ndarray, y: np.ndarray) -> dict[str, float]:
    folds = np.arange(len(y)) % _FOLDS
    tests = [folds == fold for fold in range(min(ceil(_ENOUGH_TESTED * _FOLDS / len(y)), _FOLDS))]
    tests = [test for test in tests if len(np.unique(y[~test])) > 1]
    values = {f"{key}.{metric}": np.nan for key in TRIALS for metric in METRICS}
    with (
        warnings.catch_warnings(),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        warnings.simplefilter("ignore", ConvergenceWarning)
        for key, trial in TRIALS.items():
            with suppress(UnavailableError):  # the meta-model fills such a gap
                scores = pd.DataFrame(_score(trial, X, y, test) for test in tests).mean()
                values.update({f"{key}.{metric}": value for metric, value in scores.items()})
    return values


def _score(trial: Trial, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> dict[str, float]:
    present, classes = np.unique(y[~test], return_inverse=True)
    predicted, found = leanings(trial.estimator(len(classes)).fit(X[~test], classes), X[test])
    strength = np.zeros((test.sum(), y.max() + 1))
    strength[:, present] = found
    return score(y[test], present[predicted], strength)
