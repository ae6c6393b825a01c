"""Randomised trees that can leave out a family of tables without being fitted again.

Each tree is grown on a bootstrap sample of whole families. The trees that never saw a family, a
little over a third of them, make a forest of their own that knows nothing of it.
"""

from collections.abc import Collection

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

TREES = 400
_FEWEST_TREES = 5


class FamilyForest:
    """Predicts several numbers at once.

    Attributes
    ----------
    held_out : each training table's prediction from the trees that never saw its family.
    """

    def __init__(self, X: np.ndarray, Y: np.ndarray, families: np.ndarray) -> None:
        X = X.astype(np.float32)
        self._families, members = np.unique(families, return_inverse=True)
        n = len(self._families)
        draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), size=TREES)
        self._unseen = draws == 0
        with config_context(skip_parameter_validation=True, assume_finite=True):
            self._trees = [
                ExtraTreeRegressor(max_features=1 / 3, min_samples_leaf=3, random_state=seed)
                .fit(X, Y, drawn[members])
                .tree_
                for seed, drawn in enumerate(draws)
            ]
        self.held_out = self._mean(X, self._unseen[:, members])

    def predict(self, X: np.ndarray, without: Collection[str] = ()) -> np.ndarray:
        """Average the trees. Families in ``without`` are left out for as long as trees remain."""
        usable = np.ones(len(self._trees), dtype=bool)
        for family in without:
            remaining = usable & self._unseen[:, self._families == family].all(axis=1)
            if remaining.sum() >= _FEWEST_TREES:
                usable = remaining
        return self._mean(X, usable[:, None])

    def _mean(self, X: np.ndarray, usable: np.ndarray) -> np.ndarray:
        X = np.ascontiguousarray(X, dtype=np.float32)
        total = sum(
            tree.predict(X).reshape(len(X), -1) * counts[:, None]
            for tree, counts in zip(self._trees, usable, strict=True)
            if counts.any()
        )
        return np.asarray(total / np.maximum(usable.sum(axis=0), 1)[:, None])
