"""How far to trust a prediction, learnt from the errors on families that the model had not seen."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

COVERAGE = 0.8
POINT = 0.01


def near_best(scores: pd.DataFrame) -> pd.DataFrame:
    """Mark the classifiers that came within a point of a table's best."""
    return scores.ge(scores.max(axis=1) - POINT - 1e-9, axis=0)


class Uncertainty:
    """A range for each score, and the chance of coming within a point of the best.

    The size of an error is regressed on what is known beforehand: the table's rows and level, how
    unusual it is, and how far behind the classifier is expected to be. The range is that size times
    two quantiles. The first pick has its own, since being picked first favours an overestimate.
    """

    def __init__(
        self, predicted: pd.DataFrame, actual: pd.DataFrame, rows: pd.Series, novelty: np.ndarray
    ) -> None:
        clues, first = _clues(predicted, rows, novelty)
        errors = (actual - predicted.clip(0, 1)).to_numpy().ravel()
        # Only a table with every score shows which came near the best.
        whole = actual.notna().all(axis=1)
        known = (
            np.repeat(whole.to_numpy(), actual.shape[1])
            if whole.mean() > 0.3
            else ~np.isnan(errors)
        )
        clues, first, errors = clues[known], first[known], errors[known]
        self._size = make_pipeline(StandardScaler(), Ridge()).fit(
            clues, np.log(np.abs(errors) + 0.001)
        )
        relative = errors / np.exp(self._size.predict(clues))
        ends = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
        self._ends = np.array(
            [np.quantile(relative[first == is_first], ends) for is_first in (False, True)]
        )
        # One made-up case of each outcome keeps a small meta-base from being certain.
        near = np.append(near_best(actual).to_numpy().ravel()[known], [True, False])
        self._chance = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
        self._chance.fit(np.vstack([clues, *[clues.mean(axis=0)] * 2]), near)

    def describe(
        self, predicted: pd.DataFrame, rows: pd.Series, novelty: np.ndarray, widen: np.ndarray
    ) -> pd.DataFrame:
        """Return expected, low, high and chance by table and classifier."""
        clues, first = _clues(predicted, rows, novelty)
        expected = predicted.clip(0, 1).stack()
        size = np.exp(self._size.predict(clues)) * np.repeat(widen, predicted.shape[1])
        low, high = expected.to_numpy() + size * self._ends[first.astype(int)].T
        return pd.DataFrame(
            {
                "expected": expected,
                "low": np.clip(low, 0, expected),
                "high": np.clip(high, expected, 1),
                "chance": self._chance.predict_proba(clues)[:, 1],
            }
        )


def _clues(
    predicted: pd.DataFrame, rows: pd.Series, novelty: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a row of clues for each table and classifier, and which rows are first picks."""
    scores = predicted.to_numpy()
    runner_up, best = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    first = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
    behind, level = (best - scores) / POINT, np.clip(scores, 0.003, 0.997)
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
    return np.stack(np.broadcast_arrays(*clues), axis=-1).reshape(scores.size, -1), first.ravel()
