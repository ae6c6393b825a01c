"""Put a model together as a scikit-learn pipeline that has no part of metarec's own."""

from collections.abc import Mapping
from functools import partial
from operator import methodcaller

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from metarec.portable import Step, pipe, side_by_side
from metarec.tables.cleaner import Cleaner
from metarec.training.blend import Blend
from metarec.training.cutoff import Decision


def assemble(
    cleaner: Cleaner,
    members: Mapping[str, list[Step]],
    blend: Blend,
    labels: np.ndarray,
    decision: Decision,
) -> Pipeline:
    """Return the pipeline from a table, as pandas reads it, to labels and probabilities."""
    each = side_by_side(
        pipe(*members[key], *blend.calibrations[key].steps()) for key in blend.weights
    )
    mean = np.vstack([weight * np.eye(len(labels)) for weight in blend.weights.values()])
    blending = pipe(
        methodcaller("dot", mean), *blend.calibration.steps(), partial(np.maximum, 1e-300), np.log
    )
    return Pipeline(
        [
            ("clean", cleaner.export()),
            ("members", FunctionTransformer(each)),
            ("blend", FunctionTransformer(blending)),
            ("classify", deciding(labels, decision)),
        ]
    )


def deciding(labels: np.ndarray, decision: Decision) -> LogisticRegression:
    """Return a classifier of log-probabilities that gives them back, and labels by ``decision``.

    scikit-learn has a cut-off for two classes only, so this one is given its own ``predict``.
    """
    last, k = LogisticRegression(), len(labels)
    last.coef_ = np.array([[-1.0, 1.0]]) if k == 2 else np.eye(k)
    last.intercept_, last.classes_, last.n_features_in_ = np.zeros(len(last.coef_)), labels, k
    last.predict = pipe(np.exp, *decision.steps(), labels.take)
    return last
