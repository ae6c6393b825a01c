"""Trial fits: the trial methods, scored on part of a table.

They serve the advice and are no part of a profile. They have splits of their own, on rows in
canonical order, so they never meet the folds that the stored scores come from. Their cost is
bounded however large the table is.
"""

import time
import warnings
from contextlib import suppress
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from metarec.blas import one_blas_thread
from metarec.classifiers.metrics import score
from metarec.classifiers.record import UnavailableError
from metarec.features.trial_methods import TRIALS, WHOLE, Fold, Trial
from metarec.features.whole_table import beyond_the_trials
from metarec.features.workbench import Workbench, matrix, sample, stratified_sample

TRIAL_FOLDS = 3
_METRICS = ("accuracy", "balanced_accuracy", "f1_macro", "roc_auc")
_MOST_ROWS = 4_000
_MOST_CELLS = 200_000
_ENOUGH_TESTED = 900
_MOST_SCREENED, _MOST_TELLING = 20_000, 200


class Trials:
    """A bounded sample of a table, on which the trials are run when first asked for.

    To keep a subject's rows together, ``folds`` gives each of ``bench.rows`` its fold, from 0 to 2.
    Otherwise the rows of each class are dealt in turn. ``seconds`` is how long the fits took.
    """

    def __init__(self, bench: Workbench, folds: np.ndarray | None = None) -> None:
        whole, encoded = bench.shared(matrix), bench.matrix_columns
        most_rows = int(np.clip(_MOST_CELLS // len(encoded), 600, _MOST_ROWS))
        rows = stratified_sample(np.arange(len(bench.y)), np.bincount(bench.y), most_rows)
        columns = sample(len(encoded), 2 * _MOST_CELLS // len(rows))
        self._X, self._y = whole[np.ix_(rows, columns)], bench.y[rows]
        self._folds = _dealt(folds, rows)
        marks = [encoded[j].level is not None for j in columns]
        self._X[:, marks] = self._X[:, marks] > 0  # the candidates see a category as 0 or 1
        self._telling: dict[int, np.ndarray] = {}
        if len(columns) < len(bench.encoded):
            self._telling = _telling_columns(bench, rows, self._folds)
        self._whole = None
        if beyond := beyond_the_trials(bench, len(rows)):
            X, rows_in_all = beyond
            self._whole = X, bench.y[rows_in_all], _dealt(folds, rows_in_all)
        self._sizes = {"trial_rows": len(rows), "encoded_columns": len(bench.encoded)}
        self._results: pd.Series | None = None
        self.seconds = 0.0

    def results(self) -> pd.Series:
        """Return the four scores of each trial and of `WHOLE`, as ``key.metric``, and the sizes."""
        if self._results is None:
            started = time.perf_counter()
            scores = _run(TRIALS, self._X, self._y, self._folds, self._telling)
            if self._whole:
                scores |= _run({WHOLE: TRIALS["linear"]}, *self._whole, {})
            else:
                scores |= {f"{WHOLE}.{m}": scores[f"linear.{m}"] for m in _METRICS}
            self.seconds = time.perf_counter() - started
            self._results = pd.Series(scores | self._sizes, dtype=float)
        return self._results


def _dealt(folds: np.ndarray | None, rows: np.ndarray) -> np.ndarray:
    return np.arange(len(rows)) % TRIAL_FOLDS if folds is None else folds[rows]


def _telling_columns(
    bench: Workbench, rows: np.ndarray, folds: np.ndarray
) -> dict[int, np.ndarray]:
    """For each fold, the columns whose ranks differ most between the classes of the other folds.

    Boosting finds the few columns that matter in a wide table, which a sample would miss.
    """
    screened = (bench.encoded[j] for j in sample(len(bench.encoded), _MOST_SCREENED))
    places, y, found = bench.rows[rows], bench.y[rows], {}
    ranks = np.array([column.ranks(places) for column in screened], np.float32)
    for fold in np.unique(folds):
        known, classes = ranks[:, folds != fold], y[folds != fold]
        known -= known.sum(axis=1, keepdims=True) / max(len(classes), 1)
        marks = (classes[:, None] == np.unique(classes)).astype(np.float32)
        between = (np.square(known @ marks) / marks.sum(axis=0)).sum(axis=1)
        share = between / np.maximum(np.einsum("ij,ij->i", known, known), 1e-9)
        found[fold] = ranks[np.sort(np.argsort(-share, kind="stable")[:_MOST_TELLING])].T
    return found


@one_blas_thread()
def _run(
    trials: dict[str, Trial],
    X: Any,
    y: np.ndarray,
    folds: np.ndarray,
    telling: dict[int, np.ndarray],
) -> dict[str, float]:
    order = np.random.default_rng(0).permutation(len(y))  # the rows come grouped by class
    X, y, folds = X[order].astype(np.float32), y[order], folds[order]
    needed = min(ceil(_ENOUGH_TESTED * TRIAL_FOLDS / len(y)), TRIAL_FOLDS)
    tested = [fold for fold in np.unique(folds)[:needed] if len(np.unique(y[folds != fold])) > 1]
    with (
        warnings.catch_warnings(),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        warnings.simplefilter("ignore", ConvergenceWarning)
        by_fold = pd.DataFrame(
            [_scores(trials, X, telling[f][order] if telling else X, y, folds == f) for f in tested]
        )
    keys = [f"{key}.{metric}" for key in trials for metric in _METRICS]
    return dict(by_fold.mean().reindex(keys))


def _scores(
    trials: dict[str, Trial], X: Any, telling: Any, y: np.ndarray, test: np.ndarray
) -> dict[str, float]:
    present, classes = np.unique(y[~test], return_inverse=True)
    fold, scores = Fold(X[~test], classes, X[test], (telling[~test], telling[test])), {}
    for key, trial in trials.items():
        with suppress(UnavailableError):  # the meta-model fills such a gap
            found = trial.y_score(fold)
            y_score = np.zeros((test.sum(), y.max() + 1))
            y_score[:, present] = found
            for metric, value in score(y[test], present[found.argmax(axis=1)], y_score).items():
                scores[f"{key}.{metric}"] = value
    return scores
