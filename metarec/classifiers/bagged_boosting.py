"""Boosted trees that find their own number of rounds."""

from functools import partial
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.utils import Tags

from metarec.classifiers.probabilities import PortableClassifier, inner_folds
from metarec.portable import Step, side_by_side

_FOLDS = 4
_MANY_ROWS = 40_000  # from here on, one booster with larger steps is as good as a bag
_FEWEST_TO_SAMPLE = 20
_MOST_ROUNDS, _MOST_TREES, _PATIENCE = 1_000, 5_000, 25
_MOST_COLUMNS, _MOST_FINE_COLUMNS = 600, 60


class BaggedBoosting(PortableClassifier):
    """The mean of four LightGBM models, each stopped early on the quarter that it did not see.

    Parameters
    ----------
    learning_rate, num_leaves, min_leaf_rows, l2, extra_trees : as in LightGBM.
    bags : how many of the four to train.
    """

    def __init__(
        self,
        learning_rate: float = 0.06,
        num_leaves: int = 31,
        min_leaf_rows: int = 3,
        l2: float = 1.0,
        extra_trees: bool = False,
        bags: int = _FOLDS,
    ) -> None:
        self.learning_rate = learning_rate
        self.num_leaves = num_leaves
        self.min_leaf_rows = min_leaf_rows
        self.l2 = l2
        self.extra_trees = extra_trees
        self.bags = bags

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _learn(self, X: Any, y: np.ndarray) -> list[Step]:
        k, large = y.max() + 1, len(y) >= _MANY_ROWS
        folds = inner_folds(y, 10 if large else _FOLDS)
        params = {
            **({"objective": "binary"} if k == 2 else {"objective": "multiclass", "num_class": k}),
            # Each class has trees of its own, which take shorter steps.
            "learning_rate": self.learning_rate * (1.5 if large or k > 2 else 1),
            "num_leaves": self.num_leaves * (2 if large else 1),
            "min_data_in_leaf": max(self.min_leaf_rows, min(len(y) // 500, 40)),
            "lambda_l2": self.l2,
            "extra_trees": self.extra_trees,
            "feature_fraction": _share_of_columns(X),
            "feature_fraction_bynode": 0.5 if X.shape[1] > 3 else 1,
            "bagging_fraction": 0.8 if len(y) >= _FEWEST_TO_SAMPLE else 1,
            "bagging_freq": 1,
            "max_bin": 255 if len(y) > 2_000 else 63,
            "min_data_in_bin": 1,
            "feature_pre_filter": False,
            "force_col_wise": True,
            "num_threads": 1,
            "verbosity": -1,
        }
        bag: Any = lightgbm.cv(
            params,
            lightgbm.Dataset(X, y),
            min(_MOST_ROUNDS, _MOST_TREES // k),
            [
                (np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
                for fold in np.unique(folds)[:: -1 if self.extra_trees else 1][
                    : 1 if large else self.bags
                ]
            ],
            callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False, min_delta=3e-4)],
            return_cvbooster=True,
        )["cvbooster"]
        boosters = (
            lightgbm.Booster(model_str=booster.model_to_string(bag.best_iteration))
            for booster in bag.boosters
        )
        mean = side_by_side(
            (partial(b.predict, num_threads=1) for b in boosters), partial(np.mean, axis=0)
        )
        return [mean] if k > 2 else [mean, side_by_side([partial(np.subtract, 1), np.asarray])]


def _share_of_columns(X: Any) -> float:
    """A tree of a wide table gets a sample of its columns. Those of 0 and 1 cost little."""
    fine = 0 if sparse.issparse(X) else ((X[:200] != 0) & (X[:200] != 1)).any(axis=0).sum()
    return float(min(1, _MOST_COLUMNS / X.shape[1], _MOST_FINE_COLUMNS / max(fine, 1)))
