"""What a job's worker runs. Pipelines are made here, so that only it imports their libraries."""

import numpy as np
import pandas as pd

from metarec.classifiers.probabilities import Fitted
from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import OutOfFold, Split, evaluate
from metarec.portable import Step


def evaluate_candidate(
    candidate: Candidate, text_as: str, X: pd.DataFrame, y: np.ndarray, splits: list[Split]
) -> OutOfFold:
    """Return a candidate's out-of-fold probabilities."""
    return evaluate(candidate.pipeline(text_as), X, y, splits)


def fit_candidate(candidate: Candidate, text_as: str, X: pd.DataFrame, y: np.ndarray) -> list[Step]:
    """Fit a candidate, and return its steps from features to probabilities."""
    return Fitted.of(candidate.pipeline(text_as), X, y, y.max() + 1).steps()
