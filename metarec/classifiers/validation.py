"""Cross-validation: any estimator on given folds, to out-of-fold probabilities."""

import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline

from metarec.classifiers.calibration import Calibration
from metarec.classifiers.metrics import ACCURACY, METRICS, Metric
from metarec.classifiers.probabilities import Fitted
from metarec.classifiers.record import Candidate
from metarec.tables.dataset import Dataset
from metarec.tables.labels import FOLDS

Split = tuple[np.ndarray, np.ndarray]
"""The positions of the training rows, and of the test rows."""

_PARTS_OF_ONE_FOLD = 5


def stratified_folds(y: np.ndarray, n: int = FOLDS, seed: int = 0) -> list[Split]:
    """Split every row into the folds that all candidates, in every build, are scored on."""
    folds = StratifiedKFold(min(n, np.bincount(y).max()), shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # already a finding
        return list(folds.split(y, y))


def fresh_split(y: np.ndarray) -> Split:
    """Hold back a third of the rows, from the advice as well as from the fit."""
    return next(iter(stratified_folds(y, 3, seed=1)))


@dataclass(frozen=True)
class OutOfFold:
    """Probabilities for rows that the model had not learnt from, fold after fold.

    Attributes
    ----------
    rows, folds, y, y_score : each tested row's position, fold, class and probabilities.
    class_counts : the rows of each class in the whole table, for the decision rules.
    cpu_seconds : of each fold's fit and prediction.
    """

    rows: np.ndarray
    folds: np.ndarray
    y: np.ndarray
    y_score: np.ndarray
    class_counts: np.ndarray
    cpu_seconds: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["OutOfFold"]) -> "OutOfFold":
        """Put single folds together."""
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in ("rows", "y", "y_score", "cpu_seconds")
        }
        folds = np.repeat(np.arange(len(parts)), [len(part.y) for part in parts])
        return replace(parts[0], folds=folds, **joined)

    def masks(self) -> list[np.ndarray]:
        """Mark each fold's rows."""
        return [self.folds == fold for fold in range(len(self.cpu_seconds))]

    def cross_fitted(self, answer: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        """Gather ``answer(others, own)`` for each fold, so that no row has a say in its own result.

        Both arguments are masks. A lone fold is cut into parts for this.
        """
        parts = self.folds if self.folds.any() else np.arange(len(self.y)) % _PARTS_OF_ONE_FOLD
        answers = np.concatenate([answer(parts != p, parts == p) for p in np.unique(parts)])
        return np.asarray(answers[np.argsort(np.argsort(parts, kind="stable"))])

    def calibrated(self) -> "OutOfFold":
        """Calibrate each fold's probabilities on the other folds."""
        if len(self.y) < 2:
            return self

        def calibrate(others: np.ndarray, own: np.ndarray) -> np.ndarray:
            return Calibration.fit(self.y_score[others], self.y[others])(self.y_score[own])

        return replace(self, y_score=self.cross_fitted(calibrate))

    def scores(self, metric: Metric) -> pd.Series:
        """Return each fold's score, under the metric's own decision rule."""
        return pd.Series(
            [metric.of(self.y[own], self.y_score[own], self.class_counts) for own in self.masks()]
        )


def evaluate(pipeline: Pipeline, X: pd.DataFrame, y: np.ndarray, splits: list[Split]) -> OutOfFold:
    """Fit on each split's training rows, and predict its test rows. ``y`` is numbered from 0."""
    counts, parts = np.bincount(y), []
    for train, test in splits:
        started = time.process_time()
        model = Fitted.of(pipeline, X.iloc[train], y[train], len(counts))
        unseen = ~model.seen / (len(train) + len(counts))  # unlikely, but not impossible
        y_score = (1 - unseen.sum()) * model(X.iloc[test]) + unseen
        if not np.isfinite(y_score).all():
            raise ValueError("its probabilities are not numbers")
        seconds = np.array([time.process_time() - started])
        parts.append(OutOfFold(test, np.zeros_like(test), y[test], y_score, counts, seconds))
    return OutOfFold.join(parts)


def cross_validate(
    candidate: Candidate, dataset: Dataset, splits: list[Split] | None = None
) -> pd.DataFrame:
    """Return a row for each fold: every metric, and the CPU seconds to fit and predict.

    Accuracy is that of the classifier's own labels, as in the paper.
    """
    splits = splits or stratified_folds(dataset.y)
    raw = evaluate(candidate.pipeline(dataset.text_as), dataset.features, dataset.y, splits)
    calibrated = raw.calibrated()
    scores = {key: (raw if m is ACCURACY else calibrated).scores(m) for key, m in METRICS.items()}
    table = pd.DataFrame(scores).assign(cpu_seconds=raw.cpu_seconds, decision_rules=True)
    return table.reset_index(names="fold")
