"""A weighted mean of classifiers' probabilities, learnt from their out-of-fold predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from metarec.classifiers.calibration import Calibration
from metarec.classifiers.validation import OutOfFold

BLEND = "blend"
_LEAST_WEIGHT, _MOST_MEMBERS = 0.05, 6
_PRIOR_ROWS = 6  # as if so many more rows had found all the members equally good


@dataclass(frozen=True)
class Blend:
    """Each member is calibrated, then they are averaged, and the mean is calibrated again."""

    weights: dict[str, float]
    calibrations: dict[str, Calibration]
    calibration: Calibration

    @classmethod
    def fit(cls, members: Mapping[str, OutOfFold]) -> "Blend":
        """Learn from uncalibrated predictions on the same folds. One member is only calibrated."""
        y = next(iter(members.values())).y
        calibrations = {key: Calibration.fit(m.y_score, y) for key, m in members.items()}
        y_scores = {key: calibrations[key](m.y_score) for key, m in members.items()}
        weights = fit_weights(y_scores, y)
        again = Calibration.fit(_mean(y_scores, weights), y) if len(weights) > 1 else Calibration()
        return cls(weights, {key: calibrations[key] for key in weights}, again)


def blended(calibrated: Mapping[str, OutOfFold]) -> OutOfFold:
    """Return what a `Blend` gives each fold when it is learnt from the other folds."""
    first = next(iter(calibrated.values()))

    def mean(others: np.ndarray, own: np.ndarray) -> np.ndarray:
        taught = {key: member.y_score[others] for key, member in calibrated.items()}
        return _mean(
            {k: m.y_score[own] for k, m in calibrated.items()}, fit_weights(taught, first.y[others])
        )

    seconds = np.sum([member.cpu_seconds for member in calibrated.values()], axis=0)
    return replace(first, y_score=first.cross_fitted(mean), cpu_seconds=seconds).calibrated()


def fit_weights(y_scores: Mapping[str, np.ndarray], y: np.ndarray) -> dict[str, float]:
    """Return the weights with the least log loss, largest first. Slight members are left out."""
    keys = sorted(y_scores)
    right = np.array([y_scores[key][np.arange(len(y)), y] for key in keys]) + 1e-6

    def loss(logits: np.ndarray) -> tuple[float, np.ndarray]:
        weights, rows = softmax(logits), len(y) + _PRIOR_ROWS
        mean, prior = weights @ right, _PRIOR_ROWS / len(keys)
        credit = weights * (right @ (1 / mean)) + prior
        total = -np.log(mean).sum() - prior * np.log(weights + 1e-300).sum()
        return total / rows, weights - credit / rows

    weights = softmax(minimize(loss, np.zeros(len(keys)), jac=True, method="L-BFGS-B", tol=1e-8).x)
    order = np.argsort(-weights, kind="stable")[:_MOST_MEMBERS]
    kept = order[weights[order] >= min(_LEAST_WEIGHT, weights.max())]
    return {keys[j]: float(weights[j] / weights[kept].sum()) for j in kept}


def _mean(y_scores: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    return np.asarray(sum(weight * y_scores[key] for key, weight in weights.items()))
