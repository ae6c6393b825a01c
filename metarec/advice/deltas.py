"""Predict each classifier's score as the table's level plus its delta to that level.

How hard a table is explains nearly all of a score and nothing about the winner, so the two are
learnt apart. A linear model carries the trials' leads over, however large they are. Kernel ridge
regression then learns what that leaves, on a scale that reins in the rare huge errors.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from sklearn.linear_model import Ridge

from metarec.advice.inputs import ANCHOR, asinh_scaled, sinh_scaled
from metarec.advice.kernel import FamilyRidge
from metarec.features.trial_methods import TRIALS

_LINEAR_PENALTY = 0.3
_LARGE_LEAD = 0.05
_LIMIT = 4  # standard deviations: further out, the models have seen nothing anyway


def completed(scores: pd.DataFrame) -> pd.DataFrame:
    """Estimate the scores that a table lacks from those that it has, so that it can still teach."""
    filled = scores.copy()
    for _, known in scores.notna().drop_duplicates().iterrows():
        tables = (scores.notna() == known).all(axis=1)
        level = scores.loc[:, known].median(axis=1)
        deltas = asinh_scaled(scores.sub(level, axis=0))
        for key in scores.columns[~known]:
            teachers = deltas[[*scores.columns[known], key]].dropna()
            guess = np.zeros(tables.sum())
            if len(teachers):
                guess = (
                    Ridge(10)
                    .fit(teachers.drop(columns=key), teachers[key])
                    .predict(deltas.loc[tables, known])
                )
            filled.loc[tables, key] = level[tables] + sinh_scaled(guess)
    return filled


class Standardiser:
    """Put leads on one scale, and other inputs by their place among the training tables."""

    def __init__(self, inputs: pd.DataFrame) -> None:
        self.columns = inputs.columns
        self.leads = np.asarray(self.columns.str.startswith("lead:"))
        self._sorted = [np.sort(column.dropna().to_numpy()) for _, column in inputs.items()]
        known_leads = inputs.loc[:, self.leads].stack().dropna()
        self.spread = known_leads.std() if known_leads.nunique() > 1 else 1.0

    def __call__(self, inputs: pd.DataFrame) -> np.ndarray:
        """Return inputs with a mean of about 0, which also fills the gaps, and a spread of 1."""
        X = inputs[self.columns].to_numpy(float)
        return np.where(
            self.leads,
            np.clip(np.nan_to_num(X / self.spread), -_LIMIT, _LIMIT),
            (self.places(X) - 0.5) * 12**0.5,
        )

    def places(self, X: np.ndarray) -> np.ndarray:
        """Return the share of the training tables below each value. Equal ones count half."""
        places = np.full(X.shape, 0.5)
        for j, known in enumerate(self._sorted):
            # Rounding must not carry a value across its ties.
            slack = 1e-9 * np.abs(X[:, j]) + 1e-12
            if len(known):
                below, up_to = known.searchsorted([X[:, j] - slack, X[:, j] + slack])
                places[:, j] = (below + up_to) / 2 / len(known)
        return np.where(np.isnan(X), 0.5, places)


class DeltaModel:
    """Fitted on tables that share one index. A classifier may lack a score on some of them.

    Attributes
    ----------
    X : the training tables' inputs, standardised.
    held_out : each training table's predicted scores, without its family.
    """

    def __init__(self, inputs: pd.DataFrame, scores: pd.DataFrame, families: pd.Series) -> None:
        self.columns, self.classifiers = inputs.columns, scores.columns
        self.families = families.to_numpy(object)
        self.standardised = Standardiser(inputs)
        self.X = self.standardised(inputs)

        scores = completed(scores).sub(inputs[ANCHOR], axis=0).to_numpy()
        leads = self._raw_leads(self.X)
        cousins = _cousins(self.columns[self.standardised.leads], self.classifiers)
        self._slopes = _slopes(leads, scores, prior=np.vstack([0 * cousins, cousins]))
        rest = scores - leads @ self._slopes
        level = np.median(rest, axis=1, keepdims=True)
        Y = asinh_scaled(np.hstack([rest - level, level]))
        self.ridge = FamilyRidge(self.X, Y, self.families, self.standardised.leads)
        self.held_out = self._frame(inputs, self._combined(self.X, self.ridge.held_out))

    def predict(self, inputs: pd.DataFrame, without: Collection[str] = ()) -> pd.DataFrame:
        """Return the predicted scores, which may stray outside the metric's range."""
        return self._frame(inputs, self._over_anchor(self.standardised(inputs), without))

    def outputs(self, X: np.ndarray, without: Collection[str] = ()) -> np.ndarray:
        """Return standardised inputs' deltas, and last the anchor's correction, in asinh."""
        scores = self._over_anchor(X, without)
        level = np.median(scores, axis=1, keepdims=True)
        return np.asarray(asinh_scaled(np.hstack([scores - level, level])))

    def _over_anchor(self, X: np.ndarray, without: Collection[str]) -> np.ndarray:
        return self._combined(X, self.ridge.predict(X, without))

    def _combined(self, X: np.ndarray, from_ridge: np.ndarray) -> np.ndarray:
        rest = sinh_scaled(from_ridge)
        return np.asarray(self._raw_leads(X) @ self._slopes + rest[:, -1:] + rest[:, :-1])

    def _raw_leads(self, X: np.ndarray) -> np.ndarray:
        """The leads up to what luck could explain, and then what each has beyond that."""
        leads = sinh_scaled(X[:, self.standardised.leads] * self.standardised.spread)
        small = leads.clip(-_LARGE_LEAD, _LARGE_LEAD)
        return np.hstack([small, leads - small])

    def _frame(self, inputs: pd.DataFrame, over_anchor: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(
            inputs[[ANCHOR]].to_numpy() + over_anchor, inputs.index, self.classifiers
        )


def _cousins(leads: pd.Index, classifiers: pd.Index) -> np.ndarray:
    """Share out each classifier among the leads of the trials that work like it.

    Few stored tables have large leads, so those go to a trial's cousins until the data says
    otherwise. Of a trial's leads, the first is in the metric that is predicted.
    """
    marks = np.zeros((len(leads), len(classifiers)))
    for key, trial in TRIALS.items():
        first = np.flatnonzero(leads.str.startswith(f"lead:{key}."))[:1]
        marks[first] = classifiers.isin(trial.cousins)
    return np.asarray(marks / marks.sum(axis=0).clip(1))


def _slopes(leads: np.ndarray, scores: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """A better trial never lowers a score, which keeps the slopes sensible far from the data."""
    if leads.shape[1] == 0:
        return prior
    weight = _LINEAR_PENALTY**0.5
    penalised = np.vstack([leads - leads.mean(axis=0), weight * np.eye(leads.shape[1])])
    padded = np.vstack([scores - scores.mean(axis=0), weight * prior])
    return np.column_stack([nnls(penalised, column)[0] for column in padded.T])
