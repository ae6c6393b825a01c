"""How far to trust a prediction, learnt from the errors on families that the model had not seen."""

from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from metarec.classifiers.metrics import Metric

COVERAGE = 0.8
POINT = 0.01
_DRAWS, _DRAWS_TO_CALIBRATE = 2_000, 200
_SHIFTS = np.linspace(0, 1.5, 31)
_DOUBTFUL_TABLES = 5  # made-up errors, which keep a small meta-base from being certain


def near_best(scores: pd.DataFrame) -> pd.DataFrame:
    """Mark the classifiers that came within a point of a table's best."""
    return scores.ge(scores.max(axis=1) - POINT - 1e-9, axis=0)


class Uncertainty:
    """A range for each score, and the chance of coming within a point of the best.

    The size of an error is regressed on what is known beforehand: the table's rows and level, how
    unusual it is, and how far behind the classifier is expected to be. The range is that size times
    two quantiles. The first pick has its own, since being picked first favours an overestimate.

    The chances are counted in simulated outcomes: the stored tables' errors in the differences
    between classifiers, rescaled to this table. So they add up to one at least. Real scores tie
    more often, so their odds are raised until they were right on average.
    """

    def __init__(
        self,
        predicted: pd.DataFrame,
        actual: pd.DataFrame,
        rows: pd.Series,
        novelty: np.ndarray,
        metric: Metric,
    ) -> None:
        self._metric = metric
        clues, first = self._clues(predicted, rows, novelty)
        errors = (actual - self._bounded(predicted)).to_numpy()
        known = ~np.isnan(errors).ravel()
        self._size = _fit_size(clues[known], errors.ravel()[known])
        relative = (errors.ravel() / np.exp(self._size.predict(clues)))[known]
        ends = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
        self._ends = np.array(
            [
                np.quantile(own if len(own := relative[first[known] == f]) else relative, ends)
                for f in (False, True)
            ]
        )

        deltas, random = errors - np.nanmedian(errors, axis=1)[:, None], np.random.default_rng(0)
        self._spread = _fit_size(clues[known], deltas.ravel()[known])
        deltas /= (spreads := np.exp(self._spread.predict(clues)).reshape(deltas.shape))
        deltas = np.vstack([deltas, np.full((_DOUBTFUL_TABLES, deltas.shape[1]), np.nan)])
        drawn = deltas[np.arange(_DRAWS) % len(deltas)]
        noise = random.normal(size=drawn.shape)
        self._draws = np.where(np.isnan(drawn), 2 * noise, drawn + 0.2 * noise)

        few = self._draws[random.permutation(_DRAWS)[:_DRAWS_TO_CALIBRATE]]
        simulated = np.array(
            [self._near_best(p, s, few) for p, s in zip(predicted.to_numpy(), spreads, strict=True)]
        )
        stated, happened = simulated.ravel()[known], near_best(actual).to_numpy().ravel()[known]
        self._shift = min(
            _SHIFTS, key=lambda s: abs(expit(logit(stated) + s).mean() - happened.mean())
        )

    def describe(
        self, predicted: pd.DataFrame, rows: pd.Series, novelty: np.ndarray, widen: np.ndarray
    ) -> pd.DataFrame:
        """Return expected, low, high and chance by table and classifier."""
        clues, first = self._clues(predicted, rows, novelty)
        bounded = self._bounded(predicted)
        expected, widen = bounded.stack(), np.repeat(widen, predicted.shape[1])
        size = np.exp(self._size.predict(clues)) * widen
        low, high = self._bounded(expected.to_numpy() + size * self._ends[first.astype(int)].T)
        spreads = (np.exp(self._spread.predict(clues)) * widen).reshape(predicted.shape)
        chances = map(self._chances, predicted.to_numpy(), spreads)
        return pd.DataFrame(
            {
                "expected": expected,
                "low": np.minimum(low, expected),
                "high": np.maximum(high, expected),
                "chance": np.concatenate(list(chances)),
            }
        )

    def _chances(self, predicted: np.ndarray, spread: np.ndarray) -> np.ndarray:
        """One that is expected to score more is never given a smaller chance."""
        chances = expit(logit(self._near_best(predicted, spread, self._draws)) + self._shift)
        order = np.argsort(predicted, kind="stable")
        return np.asarray(isotonic_regression(chances[order]).x[np.argsort(order)])

    def _near_best(
        self, predicted: np.ndarray, spread: np.ndarray, draws: np.ndarray
    ) -> np.ndarray:
        outcomes = self._bounded(self._bounded(predicted) + spread * draws)
        return np.asarray((outcomes >= outcomes.max(axis=1, keepdims=True) - POINT).mean(axis=0))

    def _bounded(self, scores: Any) -> Any:
        """Scores are signed here, so that more is better."""
        ends = self._metric.sign * np.array([0, 1 if self._metric.is_share else np.inf])
        return scores.clip(ends.min(), ends.max())

    def _clues(
        self, predicted: pd.DataFrame, rows: pd.Series, novelty: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return a row of clues for each table and classifier, and which rows are first picks."""
        scores = predicted.to_numpy()
        runner_up, best = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
        first = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
        behind, level = (best - scores) / POINT, np.abs(self._bounded(scores))
        level = np.clip(level if self._metric.is_share else np.exp(-level), 0.003, 0.997)
        size = np.log(np.clip(rows.to_numpy(float), 20, 10_000))[:, None]
        closeness = np.log1p(behind)
        clues = [
            size,
            np.log(level * (1 - level)),
            np.log(novelty + 1e-3)[:, None],
            np.log(scores.std(axis=1, keepdims=True) + 0.002),
            np.exp(-behind).mean(axis=1, keepdims=True),
            closeness,
            closeness * size,
            closeness**2,
            first,
            first * np.log1p((best - runner_up) / POINT),
            *np.eye(scores.shape[1]),
        ]
        return np.stack(np.broadcast_arrays(*clues), axis=-1).reshape(
            scores.size, -1
        ), first.ravel()


def _fit_size(clues: np.ndarray, errors: np.ndarray) -> Pipeline:
    """The penalty is nothing to hundreds of tables, and keeps a handful from extrapolating."""
    scaled = [StandardScaler(), FunctionTransformer(methodcaller("clip", -5, 5))]
    return make_pipeline(*scaled, Ridge(30)).fit(clues, np.log(np.abs(errors) + 0.001))
