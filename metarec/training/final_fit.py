"""Fit a candidate on all the rows, as a pipeline that needs as little of metarec as can be."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import fit, leanings
from metarec.tables.dataset import Dataset
from metarec.tables.dates import date_parts
from metarec.tables.preparing import without_infinities

_CALIBRATION_FOLDS = 3


def fit_pipeline(candidate: Candidate, dataset: Dataset) -> Pipeline:
    """Return a fitted pipeline from the table's own columns to labels and probabilities."""
    encode, classify = (step for _, step in candidate.pipeline(dataset).steps)
    prepare = Pipeline([("tidy", _chain(_tidying(dataset))), ("encode", encode)])
    encoded = prepare.fit_transform(without_infinities(dataset.source)[0])
    labels = dataset.labels.to_numpy(object)
    classify = _with_probabilities(_portable(classify, encoded.shape[1]), encoded, labels)
    return Pipeline([*prepare.steps, ("classify", classify)])


def _tidying(dataset: Dataset) -> list[Callable[[Any], Any]]:
    """Pandas' own methods, which take a table as `pandas.read_csv` gives it to the features."""
    features, parts = dataset.features, {}
    to_dates = partial(pd.to_datetime, format="mixed", dayfirst=bool(dataset.day_first))
    for name, used in dataset.feature_names.items():
        if used and dataset.columns[name] == "date":
            for part, steps in date_parts(name).items():
                parts[part] = _chain([itemgetter(name), to_dates, *steps]).transform
    words = features.select_dtypes("str")
    # pandas reads TRUE as a truth value, whose text is True.
    truths = {
        name: {
            text.title(): text
            for text in column.dropna().unique()
            if text in ("TRUE", "FALSE", "true", "false")
        }
        for name, column in words.items()
    }
    return [
        methodcaller("assign", **parts),
        itemgetter(list(features)),
        methodcaller("astype", {name: "str" if name in words else float for name in features}),
        methodcaller("fillna", dict.fromkeys(dataset.texts, "")),
        methodcaller("replace", [np.inf, -np.inf], np.nan),
        methodcaller("replace", {name: spelled for name, spelled in truths.items() if spelled}),
    ]


def _chain(steps: list[Callable[[Any], Any]]) -> Pipeline:
    return make_pipeline(*map(FunctionTransformer, steps))


def _portable(classifier: BaseEstimator, n_columns: int) -> BaseEstimator:
    """Swap a classifier that only sets up XGBoost for the booster itself."""
    if hasattr(classifier, "booster") and callable(classifier.booster):
        return VotingClassifier([("booster", classifier.booster(n_columns))], voting="soft")
    return classifier


def _with_probabilities(classifier: BaseEstimator, X: Any, y: np.ndarray) -> BaseEstimator:
    """Temperature scaling turns decision values into probabilities, and keeps their order."""
    if hasattr(classifier, "predict_proba"):
        return fit(classifier, X, y)
    if np.unique(y, return_counts=True)[1].min() >= _CALIBRATION_FOLDS:
        calibrated = CalibratedClassifierCV(
            classifier, method="temperature", cv=_CALIBRATION_FOLDS, ensemble=False
        )
    else:  # a class is too small to be held out
        everything = [(np.arange(len(y)),) * 2]
        calibrated = CalibratedClassifierCV(
            FrozenEstimator(classifier.fit(X, y)), method="temperature", cv=everything
        )
    return calibrated.fit(X, y)


def answers(pipeline: Pipeline, features: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return labels and probabilities. Calibration changes no label, even in a tied vote."""
    encoded, classifier = pipeline[:-1].transform(features), pipeline[-1]
    probabilities = classifier.predict_proba(encoded).astype(float)
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    if isinstance(classifier, CalibratedClassifierCV):
        inner = classifier.calibrated_classifiers_[0].estimator
        return classifier.classes_[leanings(inner, encoded)[0]], probabilities
    return classifier.classes_[probabilities.argmax(axis=1)], probabilities
