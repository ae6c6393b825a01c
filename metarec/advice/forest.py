"""A random forest regressor that can leave out a family of tables without being fitted again.

Each tree is grown on a bootstrap sample of whole families. The trees that never saw a family, a
little over a third of them, make a forest of their own that knows nothing of it.
"""

from collections.abc import Collection
from typing import Self

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

TREES = 500
# As in R's randomForest: a split tries a third of the features, and five rows make a leaf.
TREE_SETTINGS = {"max_features": 1 / 3, "min_samples_split": 6}
_FEWEST_TREES = 10


def compress(values: np.ndarray) -> np.ndarray:
    """Bring meta-features of any size within single precision, keeping their order."""
    return np.ascontiguousarray(np.arcsinh(values), dtype=np.float32)


class FamilyForest:
    """Predicts a score from meta-features, which may have gaps."""

    def fit(self, X: np.ndarray, y: np.ndarray, families: np.ndarray) -> Self:
        """Grow the trees, and predict each table from those that never saw its family."""
        X, random = compress(X), np.random.default_rng(0)
        self.families, members = np.unique(families, return_inverse=True)
        n = len(self.families)
        draws = random.multinomial(n, np.full(n, 1 / n), size=TREES)
        self.unseen = draws == 0
        with config_context(skip_parameter_validation=True):
            self.trees = [
                DecisionTreeRegressor(**TREE_SETTINGS, random_state=seed)
                .fit(X, y, drawn[members])
                .tree_
                for seed, drawn in enumerate(draws)
            ]
        votes = np.ma.masked_array(self._votes(X), ~self.unseen[:, members])
        self.held_out_mean = votes.mean(axis=0).filled(np.nan)
        self.held_out_spread = votes.std(axis=0).filled(np.nan)
        return self

    def predict(self, x: np.ndarray, without: Collection[str] = ()) -> tuple[float, float]:
        """Return the mean and the spread of the trees' predictions for one table.

        Families in ``without`` are left out in turn, for as long as enough trees remain.
        """
        usable = np.ones(len(self.trees), dtype=bool)
        for family in without:
            remaining = usable & self.unseen[:, self.families == family].all(axis=1)
            if remaining.sum() >= _FEWEST_TREES:
                usable = remaining
        votes = self._votes(compress(x[None]))[usable, 0]
        return float(votes.mean()), float(votes.std())

    def _votes(self, X: np.ndarray) -> np.ndarray:
        return np.array([tree.predict(X).ravel() for tree in self.trees])
