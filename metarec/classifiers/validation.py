"""Cross-validation: the folds, and one candidate's scores on them."""

import time
import warnings

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline

from metarec.classifiers.candidates import Candidate
from metarec.classifiers.metrics import score
from metarec.tables.dataset import Dataset
from metarec.tables.labels import FOLDS

Split = tuple[np.ndarray, np.ndarray]


def stratified_folds(classes: np.ndarray) -> list[Split]:
    """Split every row into the folds that all candidates, in every build, are scored on."""
    folds = StratifiedKFold(min(FOLDS, np.bincount(classes).max()), shuffle=True, random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # already a finding
        return list(folds.split(classes, classes))


def fit(pipeline: Pipeline, features: pd.DataFrame, classes: np.ndarray) -> Pipeline:
    """Fit a pipeline. Its number of passes is a setting, so reaching it is no news."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return pipeline.fit(features, classes)


def predict(model: Pipeline, features: pd.DataFrame, n_classes: int) -> Split:
    """Return each row's predicted class, and the model's leaning towards every class."""
    encoded, classifier = model[:-1].transform(features), model[-1]
    strength = np.zeros((len(features), n_classes))
    if hasattr(classifier, "predict_proba"):
        strength[:, classifier.classes_] = classifier.predict_proba(encoded)
        return strength.argmax(axis=1), strength
    decision = classifier.decision_function(encoded)
    strength[:, classifier.classes_] = (
        decision if decision.ndim > 1 else np.outer(decision, [-1, 1])
    )
    return classifier.predict(encoded), strength


def cross_validate(candidate: Candidate, dataset: Dataset) -> pd.DataFrame:
    """Return a row for each fold: the four metrics, and the CPU seconds to fit and predict."""
    features, classes, rows = dataset.features, dataset.classes, []
    for fold, (train, test) in enumerate(stratified_folds(classes)):
        pipeline = candidate.pipeline()
        started = time.process_time()
        model = fit(pipeline, features.iloc[train], classes[train])
        predicted, strength = predict(model, features.iloc[test], classes.max() + 1)
        seconds = time.process_time() - started
        rows.append(
            {"fold": fold, **score(classes[test], predicted, strength), "cpu_seconds": seconds}
        )
    return pd.DataFrame(rows)
