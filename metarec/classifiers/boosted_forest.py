"""The RF(Xgb) hybrid of Shamsudin, Sabudin and Yusof (IJ-AI, 2019).

The paper leaves open how the forest and the boosting combine. Our reading: every round of XGBoost
grows a whole forest on the current errors, and adds the forest's mean. Each tree sees 63.2% of the
rows, the share that a bootstrap sample holds, since XGBoost cannot draw with replacement.
"""

from typing import Any

import numpy as np
from xgboost import XGBClassifier

from metarec.classifiers.probabilities import PortableClassifier
from metarec.portable import Step

PUBLISHED = {"trees": 300, "columns_per_split": 2, "rounds": 500, "eta": 0.001, "l2": 1, "l1": 0}
"""The paper's tuned values: ``BoostedForest(**PUBLISHED)``. That is 150,000 trees."""


class BoostedForest(PortableClassifier):
    """Boosted rounds of small random forests.

    Parameters
    ----------
    trees : in each round's forest.
    columns_per_split : how many columns a split tries. By default, the root of their number.
    rounds, eta, l2, l1, max_depth : XGBoost's rounds, learning rate, penalties and depth.
    """

    def __init__(
        self,
        trees: int = 8,
        columns_per_split: int | None = None,
        rounds: int = 25,
        eta: float = 0.3,
        l2: float = 1,
        l1: float = 0,
        max_depth: int = 6,
        random_state: int = 0,
    ) -> None:
        self.trees = trees
        self.columns_per_split = columns_per_split
        self.rounds = rounds
        self.eta = eta
        self.l2 = l2
        self.l1 = l1
        self.max_depth = max_depth
        self.random_state = random_state

    def booster(self, n_columns: int) -> XGBClassifier:
        """Return the unfitted XGBoost model that this is, for a table of so many columns."""
        tried = self.columns_per_split or round(n_columns**0.5)
        return XGBClassifier(
            n_estimators=self.rounds,
            num_parallel_tree=self.trees,
            subsample=0.632,
            colsample_bynode=min((tried + 0.5) / n_columns, 1),  # XGBoost rounds the count down
            learning_rate=self.eta,
            reg_lambda=self.l2,
            reg_alpha=self.l1,
            max_depth=self.max_depth,
            max_bin=64,
            n_jobs=1,
            random_state=self.random_state,
        )

    def _learn(self, X: Any, y: np.ndarray) -> list[Step]:
        return [self.booster(X.shape[1]).fit(X, y).predict_proba]
