"""C4.5 as a scikit-learn estimator."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype
from scipy.special import ndtri
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from metarec.classifiers.c45.tree import COLUMN, grow, probabilities, prune


class C45Classifier(ClassifierMixin, BaseEstimator):
    """A decision tree grown by gain ratio and pruned pessimistically, with subtree raising.

    A DataFrame's columns that are not numbers are categories, with a branch for each. Gaps are
    allowed anywhere, and an unseen category counts as a gap.

    Parameters
    ----------
    confidence : between 0 and 0.5. Smaller prunes harder.
    min_leaf_rows : at least two branches of a split must have this many rows.
    max_categories : a column's rarest categories share one branch, to stay within this number.
    """

    def __init__(
        self, confidence: float = 0.25, min_leaf_rows: int = 2, max_categories: int | None = None
    ) -> None:
        self.confidence = confidence
        self.min_leaf_rows = min_leaf_rows
        self.max_categories = max_categories

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Grow and prune the tree."""
        if not 0 < self.confidence <= 0.5 or self.min_leaf_rows < 1:
            raise ValueError("confidence must lie in (0, 0.5], and min_leaf_rows be at least 1.")
        self.categories_: dict[int, pd.Index] = {}
        if isinstance(X, pd.DataFrame):
            for j, (_, column) in enumerate(X.items()):
                if not is_any_real_numeric_dtype(column):
                    self.categories_[j] = column.astype(object).value_counts().index
        matrix, y = validate_data(
            self, self._coded(X), y, dtype=float, ensure_all_finite="allow-nan"
        )
        check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)

        columns = np.array(matrix.T, order="C")
        levels = np.zeros(len(columns), dtype=np.int64)
        for j, categories in self.categories_.items():
            levels[j] = np.clip(len(categories), 1, self.max_categories)
        orders = np.argsort(columns[levels == 0], axis=1).astype(np.int32)
        self.tree_ = grow(
            columns, levels, classes, len(self.classes_), orders, float(self.min_leaf_rows)
        )
        prune(
            self.tree_, columns, classes, float(self.confidence), float(ndtri(1 - self.confidence))
        )
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the share of each class among the training rows that ended where this row does."""
        check_is_fitted(self, "tree_")
        matrix = validate_data(
            self, self._coded(X), reset=False, dtype=float, ensure_all_finite="allow-nan"
        )
        return probabilities(self.tree_, np.array(matrix.T, order="C"))

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def get_n_leaves(self) -> int:
        """Count the leaves of the pruned tree."""
        return sum(1 for node in self._reachable() if self.tree_[0][node, COLUMN] < 0)

    def _reachable(self) -> Iterator[int]:
        stack = [0]
        while stack:
            yield (node := stack.pop())
            column, first, children = self.tree_[0][node]
            if column >= 0:
                stack.extend(range(first, first + children))

    def _coded(self, X: Any) -> Any:
        """Number the categories, commonest first."""
        if not self.categories_:
            return X
        X = pd.DataFrame(X)
        columns = [column for _, column in X.items()]
        for j, categories in self.categories_.items():
            codes = categories.get_indexer(columns[j].astype(object))
            last = (self.max_categories or len(categories)) - 1
            columns[j] = np.where(codes < 0, np.nan, np.minimum(codes, last))
        return pd.DataFrame(np.column_stack(columns), columns=X.columns)
