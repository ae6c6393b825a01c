"""Make probabilities mean what they say, from predictions for rows that a model had not seen.

The logarithms are multiplied by one number (temperature scaling), which keeps each row's likeliest
class. If that is clearly not enough, each class also gets a bias, as in Platt's scaling.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from metarec.portable import Step, pipe

SOFTMAX = partial(softmax, axis=-1)
# A vote of trees or neighbours gives exact zeros, which are far less sure than a tiny probability.
_FLOOR, _FLOOR_FOR_VOTES = 1e-12, 0.005
# What the log-likelihood must gain for each parameter. A bias also changes labels.
_WORTH_A_SLOPE, _WORTH_A_BIAS = 2, 4


@dataclass(frozen=True)
class Calibration:
    """``softmax(slope * log(p + floor) + bias)``. Without a slope, it changes nothing."""

    slope: float | None = None
    bias: np.ndarray | float = 0.0
    floor: float = _FLOOR

    @classmethod
    def fit(cls, y_score: np.ndarray, y: np.ndarray) -> "Calibration":
        """Return the simplest calibration that is not clearly worse than the next."""
        floor = _FLOOR_FOR_VOTES if (y_score == 0).any() else _FLOOR
        logits = np.log(y_score + floor)
        as_given = -(_targets(y, y_score.shape[1]) * np.log(y_score + _FLOOR)).sum()
        slope, _, scaled = fit_scaling(logits, y, with_bias=False)
        steep, bias, shifted = fit_scaling(logits, y, with_bias=True)
        price = max(_WORTH_A_BIAS * (len(bias) - 1), 0.005 * shifted)
        if shifted + price < min(scaled, as_given - _WORTH_A_SLOPE):
            return cls(steep, bias, floor)
        return cls(slope, 0.0, floor) if scaled + _WORTH_A_SLOPE < as_given else cls()

    def steps(self) -> list[Step]:
        """Return it as steps that need no metarec."""
        if self.slope is None:
            return []
        return [partial(np.add, self.floor), np.log, *scaling_steps(self.slope, self.bias)]

    def __call__(self, y_score: np.ndarray) -> np.ndarray:
        return np.asarray(pipe(*self.steps())(y_score))


def scaling_steps(slope: float, bias: np.ndarray | float) -> list[Step]:
    """Return the steps from logits to probabilities."""
    return [partial(np.multiply, slope), partial(np.add, bias), SOFTMAX]


def fit_scaling(
    logits: np.ndarray, y: np.ndarray, *, with_bias: bool
) -> tuple[float, np.ndarray, float]:
    """Return the slope and biases with the least total log loss, and that loss."""
    n, k = logits.shape
    # A class to a row: NumPy is far quicker at sums over a short first axis than a short last one.
    z, targets = np.ascontiguousarray((logits - logits.max(axis=1)[:, None]).T), _targets(y, k).T
    wanted_z, wanted = (z * targets).sum(), targets.sum(axis=1)

    def loss(params: np.ndarray) -> tuple[float, np.ndarray]:
        slope, bias = params[0], params[1:]
        odds = np.exp(slope * z + bias[:, None])
        totals = odds.sum(axis=0)
        odds /= totals
        gradient = np.append((odds * z).sum() - wanted_z, odds.sum(axis=1) - wanted)
        return (np.log(totals).sum() - slope * wanted_z - bias @ wanted) / n, gradient / n

    bounds = [(0.01, 100), *[(-30, 30) if with_bias else (0, 0)] * k]
    found = minimize(loss, np.eye(k + 1)[0], jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-7)
    return float(found.x[0]), found.x[1:], float(found.fun * n)


def _targets(y: np.ndarray, k: int) -> np.ndarray:
    """One made-up mistake keeps rows that were all predicted rightly from giving certainty."""
    doubt = 1 / (len(y) + 2)
    return np.asarray((1 - doubt) * np.eye(k)[y] + doubt / k)
