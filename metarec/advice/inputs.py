"""What the meta-model is told about a table. None of it depends on units.

Whether a classifier wins shows less in how well a trial did than in how far it led the others,
so trials and landmarks are given as leads over their own mean.
"""

import numpy as np
import pandas as pd

from metarec.advice.from_auc import from_auc
from metarec.classifiers.metrics import METRICS
from metarec.features.registry import META_FEATURES
from metarec.features.trial_methods import TRIALS, WHOLE

MEASURES = sorted(key for key, feature in META_FEATURES.items() if feature.unit_free)
LANDMARKS = [
    f"{key}.mean" for key in ("one_nn", "linear_discr", "naive_bayes", "best_node", "elite_nn")
]
ANCHOR = "anchor"
"""A first guess at the table's level of score. The model predicts how far off it is."""

AS_MEASURED = ("accuracy", "roc_auc")
"""The metrics that need no calibration, and so mean the same in every meta-base and trial."""

_ORDINARY_DELTA = 0.02
_SHARE_OF_THE_GAIN = 0.75  # part of a measured gain is luck, and part is the linear model's own


def asinh_scaled(deltas: pd.DataFrame) -> pd.DataFrame:
    """Keep small differences of score as they are, and rein in the rare huge ones."""
    return np.arcsinh(deltas / _ORDINARY_DELTA)


def sinh_scaled(scaled: np.ndarray) -> np.ndarray:
    """Undo `asinh_scaled`."""
    return np.asarray(np.sinh(scaled) * _ORDINARY_DELTA)


def correlations(X: np.ndarray) -> np.ndarray:
    """Return the correlation of each pair of inputs. A constant one has 0, even with itself."""
    centred = X - X.mean(axis=0)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
    return np.asarray(unit.T @ unit)


def model_inputs(profiles: pd.DataFrame, trials: pd.DataFrame | None, metric: str) -> pd.DataFrame:
    """Return a row for each table. Columns that hold leads have ``lead:`` in front."""
    registered_later = [
        key for key in profiles if key in META_FEATURES and META_FEATURES[key].unit_free
    ]
    measures = profiles.reindex(columns=sorted({*MEASURES, *registered_later}))
    landmarks = measures[LANDMARKS]
    anchor = landmarks.iloc[:, :3].mean(axis=1)
    parts = [measures, asinh_scaled(landmarks.sub(anchor, axis=0)).add_prefix("lead:")]
    if trials is not None:
        # The AUC sees differences that are too fine for a count of right answers, and the reverse.
        for name in (metric, "accuracy" if metric == "roc_auc" else "roc_auc"):
            scores = _trial_scores(measures, trials, name)
            whole = scores.pop(f"{WHOLE}.{name}")  # older meta-bases lack it
            parts.append(asinh_scaled(scores.sub(scores.mean(axis=1), axis=0)).add_prefix("lead:"))
            if name == metric:
                gain = (whole - scores[f"linear.{name}"]).fillna(0)
                anchor = (scores.mean(axis=1) + _SHARE_OF_THE_GAIN * gain).fillna(anchor)
        parts.append(trials.reindex(columns=["encoded_columns"]))
    return pd.concat([*parts, anchor.rename(ANCHOR)], axis="columns")


def _trial_scores(measures: pd.DataFrame, trials: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Trials are not calibrated, so under a decision rule their scores come from their AUC."""
    names = [f"{trial}.{metric}" for trial in (*TRIALS, WHOLE)]
    if metric in AS_MEASURED:
        return trials.reindex(columns=names)
    aucs, rule = _trial_scores(measures, trials, "roc_auc").loc[measures.index], METRICS[metric]
    scores = [
        rule.sign * from_auc(auc, rule, _class_shares(int(k), spread))
        for auc, k, spread in zip(
            aucs.to_numpy(float), measures.nr_class, measures["freq_class.sd"], strict=True
        )
    ]
    return pd.DataFrame(scores, aucs.index, names)


def _class_shares(k: int, spread: float) -> np.ndarray:
    """One large class and equal others, with this standard deviation. For two, that is exact."""
    others = max(1 / k - spread / k**0.5, 1e-4)
    return np.append(np.full(k - 1, others), 1 - (k - 1) * others)
