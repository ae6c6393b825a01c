"""Cross-validation: the folds, and one candidate's scores on them."""

import time
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline

from metarec.classifiers.metrics import score
from metarec.classifiers.record import Candidate
from metarec.tables.dataset import Dataset
from metarec.tables.labels import FOLDS

Split = tuple[np.ndarray, np.ndarray]
"""The positions of the training rows, and of the test rows."""
Answers = tuple[np.ndarray, np.ndarray]
"""Each row's predicted class, and its leaning towards every class."""


def stratified_folds(classes: np.ndarray, n: int = FOLDS, seed: int = 0) -> list[Split]:
    """Split every row into the folds that all candidates, in every build, are scored on."""
    folds = StratifiedKFold(min(n, np.bincount(classes).max()), shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # already a finding
        return list(folds.split(classes, classes))


def fresh_split(classes: np.ndarray) -> Split:
    """Hold back a third of the rows, from the advice as well as from the fit."""
    return next(iter(stratified_folds(classes, 3, seed=1)))


def fit(pipeline: Pipeline, features: pd.DataFrame, classes: np.ndarray) -> Pipeline:
    """Fit a pipeline. Its number of passes is a setting, so reaching it is no news."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return pipeline.fit(features, classes)


def leanings(classifier: BaseEstimator, X: np.ndarray) -> Answers:
    """Return a classifier's answers, with each class as its position in ``classes_``."""
    if hasattr(classifier, "predict_proba"):
        strength = classifier.predict_proba(X)
        return strength.argmax(axis=1), strength
    decision = classifier.decision_function(X)
    if decision.ndim == 1:
        return (decision > 0).astype(int), np.outer(decision, [-1, 1])
    return np.searchsorted(classifier.classes_, classifier.predict(X)), decision


def predict(model: Pipeline, features: pd.DataFrame, n_classes: int) -> Answers:
    """The same for a pipeline, which may have been trained without some of the classes."""
    predicted, found = leanings(model[-1], model[:-1].transform(features))
    strength = np.zeros((len(features), n_classes))
    strength[:, model.classes_] = found
    return model.classes_[predicted], strength


def score_model(model: Pipeline, features: pd.DataFrame, classes: np.ndarray) -> dict[str, float]:
    """Return the four scores of a fitted pipeline on rows whose classes are numbered from 0."""
    return score(classes, *predict(model, features, max(classes.max(), model.classes_.max()) + 1))


@dataclass(frozen=True)
class Tested:
    """One fit's answers on its test rows, their four scores, and the CPU seconds taken."""

    predicted: np.ndarray
    strength: np.ndarray
    scores: dict[str, float]
    cpu_seconds: float


def fit_and_test(candidate: Candidate, dataset: Dataset, split: Split) -> Tested:
    """Fit on a split's training rows, and predict its test rows."""
    features, classes, (train, test) = dataset.features, dataset.y, split
    pipeline = candidate.pipeline(dataset)
    started = time.process_time()
    model = fit(pipeline, features.iloc[train], classes[train])
    predicted, strength = predict(model, features.iloc[test], classes.max() + 1)
    seconds = time.process_time() - started
    return Tested(predicted, strength, score(classes[test], predicted, strength), seconds)


def cross_validate(
    candidate: Candidate, dataset: Dataset, splits: list[Split] | None = None
) -> pd.DataFrame:
    """Return a row for each fold: the four metrics, and the CPU seconds to fit and predict."""
    tests = (
        fit_and_test(candidate, dataset, split) for split in splits or stratified_folds(dataset.y)
    )
    return pd.DataFrame(
        {"fold": fold, **t.scores, "cpu_seconds": t.cpu_seconds} for fold, t in enumerate(tests)
    )
