"""What an AUC is worth in another metric, under that metric's decision rule.

The link is simulated: each row has a normal score for every class, and that of its own class is
shifted. That gives calibrated probabilities of any AUC, for classes of any sizes.
"""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri, softmax

from metarec.classifiers.metrics import ROC_AUC, Metric

_SHIFTS = np.array([0.02, 0.3, 0.6, 1, 1.4, 1.9, 2.5, 3.3, 4.5, 7])
_CELLS, _FEWEST_ROWS = 16_000, 2_000


def from_auc(auc: np.ndarray, metric: Metric, shares: np.ndarray) -> np.ndarray:
    """Return the score that goes with each AUC, on a table whose classes have these shares."""
    rounded = np.exp(np.round(8 * np.log(shares / shares.max())) / 8)  # so that curves are shared
    return np.asarray(np.interp(auc, *_curve(metric, tuple(np.sort(rounded)))))


@lru_cache(maxsize=1_024)
def _curve(metric: Metric, sizes: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    k, random = len(sizes), np.random.default_rng(0)
    counts = np.ceil(np.divide(sizes, sum(sizes)) * max(_CELLS // k, _FEWEST_ROWS)).astype(int)
    y = np.repeat(np.arange(k), counts)
    # Evenly spread quantiles, so that even a rare class is a fair sample.
    noise = np.vstack(
        [
            random.permuted(np.tile(ndtri((np.arange(n) + 0.5) / n), (k, 1)), axis=1).T
            for n in counts
        ]
    )
    aucs, scores = [], []
    for shift in _SHIFTS:
        y_score = softmax(shift * (noise + shift * np.eye(k)[y]) + np.log(counts), axis=1)
        aucs.append(ROC_AUC.of(y, y_score, counts))
        scores.append(metric.of(y, y_score, counts))
    ordered = metric.sign * np.maximum.accumulate(metric.sign * np.array(scores))
    return np.maximum.accumulate(aucs), ordered
