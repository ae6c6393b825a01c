"""Turn a cleaned table into the numbers that a classifier takes. Always fitted inside a fold."""

from functools import partial
from operator import itemgetter, methodcaller
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.utils.validation import check_is_fitted

from metarec.classifiers.categories import encode_categories
from metarec.portable import Step, pipe, side_by_side
from metarec.tables.dataset import MAX_CATEGORIES
from metarec.text.chains import LexicalChains
from metarec.text.tfidf import MOST_WORDS, tfidf

_MOST_DENSE_WORDS = 300
_MOST_ONE_HOT_COLUMNS = 1_000
_FEWEST_ONE_HOT = 4
_MOST_SPLINED = 100


class Encoder(TransformerMixin, BaseEstimator):
    """Encodes each column by its type: numbers, categories (``str``) or free text (``object``).

    Parameters
    ----------
    numbers : ``"standard"`` gives gaps the median, with a column that marks them, and standardises.
        ``"robust"`` also reins in outliers, ``"splines"`` adds smooth curves of each column to
        that, and ``"raw"`` leaves numbers and their gaps alone.
    target_from : a column with so many categories is also target-encoded, if there is a ``y``.
    text_as : ``"tfidf"`` or ``"chains"``.
    only_for_text : hand on a table without free text as it is, and keep any other dense.
    """

    def __init__(
        self,
        numbers: str = "standard",
        target_from: int = MAX_CATEGORIES + 1,
        text_as: str = "tfidf",
        only_for_text: bool = False,
    ) -> None:
        self.numbers = numbers
        self.target_from = target_from
        self.text_as = text_as
        self.only_for_text = only_for_text

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Learn the encoding."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> Any:
        """Learn it, and encode the training rows."""
        numbers = list(X.select_dtypes("number"))
        texts = list(X.columns[X.dtypes == np.dtype(object)])
        categories = list(X.columns.difference([*numbers, *texts], sort=False))
        self.branches_: list[list[Step]] = []
        if self.only_for_text and not texts:
            return X
        y = None if y is None else np.unique(y, return_inverse=True)[1]
        encoded = []
        if numbers:
            select: list[Step] = [itemgetter(numbers), methodcaller("to_numpy", float)]
            for steps in _number_steps(values := pipe(*select)(X), self.numbers):
                self.branches_.append([*select, *steps])
                encoded.append(pipe(*steps)(values))
        one_hot = _one_hot_width(X[categories])
        for name in categories:
            values, steps = encode_categories(
                X[name], y, one_hot, min(self.target_from, one_hot + 1)
            )
            self.branches_.append([itemgetter(name), *steps])
            encoded.append(values)
        for name in texts:
            most = _MOST_DENSE_WORDS if self.only_for_text else MOST_WORDS
            words = LexicalChains(most) if self.text_as == "chains" else tfidf(X[name], most)
            dense = [methodcaller("toarray")] * self.only_for_text
            encoded.append(pipe(words.fit_transform, *dense)(X[name]))
            self.branches_.append([itemgetter(name), words.transform, *dense])
        self.join_: Step = np.hstack
        if any(map(sparse.issparse, encoded)):
            self.join_ = pipe(
                partial(map, sparse.csr_matrix), list, partial(sparse.hstack, format="csr")
            )
        return self.join_(encoded)

    def transform(self, X: pd.DataFrame) -> Any:
        """Encode later rows."""
        check_is_fitted(self)
        return self.export()(X)

    def export(self) -> Step:
        """Return `transform` as a step that needs no metarec, unless it has lexical chains."""
        if not self.branches_:
            return pipe()
        return side_by_side((pipe(*steps) for steps in self.branches_), self.join_)


def _one_hot_width(categories: pd.DataFrame) -> int:
    """Very many columns of categories each get fewer 0/1 columns, and rely on their statistics."""
    if categories.shape[1] * MAX_CATEGORIES <= _MOST_ONE_HOT_COLUMNS:
        return MAX_CATEGORIES
    sizes, widths = categories.nunique().to_numpy(), range(MAX_CATEGORIES, _FEWEST_ONE_HOT, -1)
    fitting = (w for w in widths if np.minimum(sizes, w).sum() <= _MOST_ONE_HOT_COLUMNS)
    return next(fitting, _FEWEST_ONE_HOT)


def _number_steps(values: np.ndarray, how: str) -> list[list[Step]]:
    """Return one or two branches of steps, fitted to these numbers."""
    if how == "raw":
        return [[]]
    fill = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    if how == "standard":
        return [[make_pipeline(fill, StandardScaler()).fit(values).transform]]
    filled = fill.fit_transform(values)
    low, middle, high = np.quantile(filled, [0.1, 0.5, 0.9], axis=0)
    spread = np.where(high > low, high - low, np.ptp(filled, axis=0) + 1e-9)
    reined: list[Step] = [partial(np.add, -middle), partial(np.multiply, 1.5 / spread), np.arcsinh]
    scaler = StandardScaler()
    scaled = scaler.fit_transform(pipe(*reined)(filled))
    robust: list[Step] = [fill.transform, *reined, scaler.transform, methodcaller("clip", -5, 5)]
    curved = np.flatnonzero((np.diff(np.sort(scaled, axis=0), axis=0) > 0).sum(axis=0) > 2)
    if how == "robust" or not 0 < len(curved) <= _MOST_SPLINED:
        return [robust]
    splines = SplineTransformer(n_knots=6, degree=2).fit(scaled[:, curved].clip(-5, 5))
    larger = partial(np.multiply, 2)  # so that one penalty suits the curves and the straight lines
    return [robust, [*robust, methodcaller("take", curved, axis=1), splines.transform, larger]]
