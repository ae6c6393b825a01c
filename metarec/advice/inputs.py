"""What the meta-model is told about a table. None of it depends on units.

Whether a classifier wins shows less in how well a trial did than in how far it led the others,
so trials and landmarks are given as leads over their own mean.
"""

import numpy as np
import pandas as pd

from metarec.features.registry import META_FEATURES
from metarec.features.trial_methods import TRIALS

MEASURES = sorted(key for key, feature in META_FEATURES.items() if feature.unit_free)
LANDMARKS = [
    f"{key}.mean" for key in ("one_nn", "linear_discr", "naive_bayes", "best_node", "elite_nn")
]
ANCHOR = "anchor"
"""A first guess at the table's level of score. The model predicts how far off it is."""

_ORDINARY_GAP = 0.02


def asinh_scaled(gaps: pd.DataFrame) -> pd.DataFrame:
    """Keep small differences of score as they are, and rein in the rare huge ones."""
    return np.arcsinh(gaps / _ORDINARY_GAP)


def sinh_scaled(squashed: np.ndarray) -> np.ndarray:
    """Undo `asinh_scaled`."""
    return np.asarray(np.sinh(squashed) * _ORDINARY_GAP)


def correlations(X: np.ndarray) -> np.ndarray:
    """Return the correlation of each pair of inputs. A constant one has 0, even with itself."""
    centred = X - X.mean(axis=0)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
    return np.asarray(unit.T @ unit)


def model_inputs(profiles: pd.DataFrame, trials: pd.DataFrame | None, metric: str) -> pd.DataFrame:
    """Return a row for each table. Columns that hold leads have ``lead:`` in front."""
    measures = profiles.reindex(columns=MEASURES)
    landmarks = measures[LANDMARKS]
    anchor = landmarks.iloc[:, :3].mean(axis=1)
    parts = [measures, asinh_scaled(landmarks.sub(anchor, axis=0)).add_prefix("lead:")]
    if trials is not None:
        # The AUC sees differences that are too fine for a count of right answers, and the reverse.
        for name in (metric, "accuracy" if metric == "roc_auc" else "roc_auc"):
            scores = trials.reindex(columns=[f"{trial}.{name}" for trial in TRIALS])
            parts.append(asinh_scaled(scores.sub(scores.mean(axis=1), axis=0)).add_prefix("lead:"))
            anchor = scores.mean(axis=1).fillna(anchor) if name == metric else anchor
        parts.append(trials.reindex(columns=["encoded_columns"]))
    return pd.concat([*parts, anchor.rename(ANCHOR)], axis="columns")
