"""Predict each classifier's score as the table's level plus its gap to that level.

How hard a table is explains nearly all of a score and nothing about the winner, so the two are
learnt apart. The prediction is the mean of a forest's and a kernel ridge's.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from metarec.advice.forest import FamilyForest
from metarec.advice.inputs import ANCHOR, asinh_scaled, sinh_scaled
from metarec.advice.kernel import FamilyRidge

LEARNERS = ("forest", "ridge")
_LIMIT = 4  # standard deviations: further out, the models have seen nothing anyway


def completed(scores: pd.DataFrame) -> pd.DataFrame:
    """Estimate the scores that a table lacks from those that it has, so that it can still teach."""
    filled = scores.copy()
    for _, known in scores.notna().drop_duplicates().iterrows():
        tables = (scores.notna() == known).all(axis=1)
        level = scores.loc[:, known].median(axis=1)
        gaps = asinh_scaled(scores.sub(level, axis=0))
        for key in scores.columns[~known]:
            teachers = gaps[[*scores.columns[known], key]].dropna()
            guess = np.zeros(tables.sum())
            if len(teachers):
                guess = (
                    Ridge(10)
                    .fit(teachers.drop(columns=key), teachers[key])
                    .predict(gaps.loc[tables, known])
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
        self._spread = known_leads.std() if known_leads.nunique() > 1 else 1.0

    def __call__(self, inputs: pd.DataFrame) -> np.ndarray:
        """Return inputs with a mean of about 0, which also fills the gaps, and a spread of 1."""
        X = inputs[self.columns].to_numpy(float)
        return np.where(
            self.leads,
            np.clip(np.nan_to_num(X / self._spread), -_LIMIT, _LIMIT),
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


class GapModel:
    """Fitted on tables that share one index. A classifier may lack a score on some of them.

    Attributes
    ----------
    X : the training tables' inputs, standardised.
    held_out : each training table's predicted scores, without its family.
    """

    def __init__(
        self,
        inputs: pd.DataFrame,
        scores: pd.DataFrame,
        families: pd.Series,
        learners: Collection[str] = LEARNERS,
    ) -> None:
        self.columns, self.classifiers = inputs.columns, scores.columns
        self.families = families.to_numpy(object)
        self.standardised = Standardiser(inputs)
        self.X = self.standardised(inputs)

        scores = completed(scores)
        level = scores.median(axis=1)
        Y = np.column_stack(
            [asinh_scaled(scores.sub(level, axis=0)), asinh_scaled(level - inputs[ANCHOR])]
        )
        self._learners: list[FamilyForest | FamilyRidge] = []
        if "forest" in learners:
            self._learners.append(FamilyForest(self.X, Y, self.families))
        if "ridge" in learners:
            self.ridge = FamilyRidge(self.X, Y, self.families, self.standardised.leads)
            self._learners.append(self.ridge)
        self.held_out = self._scores(
            inputs, np.mean([one.held_out for one in self._learners], axis=0)
        )

    def predict(self, inputs: pd.DataFrame, without: Collection[str] = ()) -> pd.DataFrame:
        """Return the predicted scores, which may stray outside 0 to 1."""
        return self._scores(inputs, self.outputs(self.standardised(inputs), without))

    def outputs(self, X: np.ndarray, without: Collection[str] = ()) -> np.ndarray:
        """Return the squashed gaps of standardised inputs, and last the anchor's correction."""
        return np.asarray(np.mean([one.predict(X, without) for one in self._learners], axis=0))

    def _scores(self, inputs: pd.DataFrame, outputs: np.ndarray) -> pd.DataFrame:
        steps = sinh_scaled(outputs)
        level = inputs[ANCHOR].to_numpy() + steps[:, -1]
        return pd.DataFrame(level[:, None] + steps[:, :-1], inputs.index, self.classifiers)
