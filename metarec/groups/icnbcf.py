"""Incremental clustering by naive Bayes and a closeness factor (Mulay, IJECE, 2016)."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from metarec.errors import InputError
from metarec.groups.closeness import closeness, positive, to_each
from metarec.groups.oddities import fence, near_duplicates
from metarec.groups.threshold import best_grouping, form_groups

_MOST_GROUPS = 500
_REMEMBERED_ROWS = 2_000


class ICNBCF(ClusterMixin, BaseEstimator):
    """Finds groups without being told their number, and takes later rows with no refit.

    The first rows settle the scaling, the threshold and the first groups. A later row joins the
    group that naive Bayes finds likeliest among those that are close enough, or starts a new one.

    Parameters
    ----------
    threshold : the closeness below which a row may join a group. By default it is computed.
    n_components : as for scikit-learn's ``PCA``, to group on principal components. By default none.
    standardise : whether to scale the columns. Without it, give them a spread of about 1.
    first_rows : the most rows that the first phase takes.

    Attributes
    ----------
    threshold_, n_clusters_ : the threshold in use, and the number of groups so far.
    labels_ : the group of each row of the latest call, numbered from 0.
    outliers_ : marks those of its rows that came far from every group.
    near_duplicates_ : marks those with a twin among them, or among the 2,000 rows before.
    """

    def __init__(
        self,
        threshold: float | None = None,
        n_components: float | None = None,
        standardise: bool = True,
        first_rows: int = 1_000,
    ) -> None:
        self.threshold = threshold
        self.n_components = n_components
        self.standardise = standardise
        self.first_rows = first_rows

    def fit(self, X: Any, y: Any = None) -> Self:
        """Forget any earlier rows, and take these in their order."""
        if self.first_rows < 1 or not (self.threshold is None or self.threshold > 0):
            raise InputError("The threshold and the number of first rows must be above zero.")
        X = validate_data(self, X, dtype=float)
        self._scaler = make_pipeline(
            StandardScaler(with_std=self.standardise),
            PCA(self.n_components, random_state=0) if self.n_components else "passthrough",
        ).fit(X[: self.first_rows])
        scores = self._scaler.transform(X)
        self._unit = (scores[: self.first_rows, 0].std() or 1) if self.n_components else 1
        self._recent = scores[:0]
        return self._take(scores, *self._start(self._positive(scores[: self.first_rows])))

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Take more rows. No earlier row changes its group."""
        if not hasattr(self, "threshold_"):
            return self.fit(X)
        return self._take(self._scores(X), [], [])

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's closest group, and learn nothing from it."""
        check_is_fitted(self, "threshold_")
        return np.asarray(to_each(self._positive(self._scores(X)), self._centres).argmin(axis=1))

    def _scores(self, X: Any) -> np.ndarray:
        return np.asarray(self._scaler.transform(validate_data(self, X, dtype=float, reset=False)))

    def _positive(self, scores: np.ndarray) -> np.ndarray:
        return positive(scores / self._unit)

    def _start(self, rows: np.ndarray) -> tuple[list[int], list[float]]:
        """Run the first phase. Returns each row's group, and its closeness to it."""
        first = (
            best_grouping(rows)
            if self.threshold is None
            else form_groups(rows, self.threshold, _MOST_GROUPS, 1)
        )
        if first is None:
            raise InputError(f"That threshold makes over {_MOST_GROUPS} groups. Try a larger one.")
        self.threshold_, self._centres = float(first.threshold), first.centres
        self._sizes, self._squares = np.bincount(first.labels), np.zeros_like(first.centres)
        np.add.at(self._squares, first.labels, (rows - first.centres[first.labels]) ** 2)
        self._usual_variance = self._squares.sum(axis=0) / len(rows) + 1e-6

        to_own = closeness(rows, first.centres[first.labels])
        self._far = fence(np.sqrt(to_own)) ** 2  # closeness is like a squared distance
        # Settling leaves some members beyond a computed threshold. Their like may join too.
        self._reach = self.threshold or max(self.threshold_, self._far)
        return list(first.labels), list(to_own)

    def _take(self, scores: np.ndarray, labels: list[int], gaps: list[float]) -> Self:
        """Place the rows after those that already have labels, and describe them all."""
        for row in self._positive(scores[len(labels) :]):
            found = closeness(self._centres, row)
            labels.append(self._place(row, found))
            gaps.append(found.min())
        self.labels_, self.n_clusters_ = np.array(labels), len(self._sizes)
        self.outliers_ = np.array(gaps) > self._far
        seen = np.vstack([self._recent, scores])
        self.near_duplicates_ = near_duplicates(seen)[len(self._recent) :]
        self._recent = seen[-_REMEMBERED_ROWS:].copy()
        return self

    def _place(self, row: np.ndarray, found: np.ndarray) -> int:
        close = np.flatnonzero(found < self._reach)
        if len(close) == 0 and len(found) < _MOST_GROUPS:
            self._centres, self._sizes = np.vstack([self._centres, row]), np.append(self._sizes, 1)
            self._squares = np.vstack([self._squares, np.zeros_like(row)])
            return len(found)
        group = self._likeliest(row, close) if len(close) > 1 else int(found.argmin())
        self._sizes[group] += 1
        step = row - self._centres[group]
        self._centres[group] += step / self._sizes[group]
        self._squares[group] += step * (row - self._centres[group])
        return group

    def _likeliest(self, row: np.ndarray, groups: np.ndarray) -> int:
        """Gaussian naive Bayes. A young group borrows the usual variance, as one more row."""
        sizes = self._sizes[groups]
        variances = (self._squares[groups] + self._usual_variance) / (sizes[:, None] + 1)
        surprise = (row - self._centres[groups]) ** 2 / variances + np.log(variances)
        # A half for the Gaussian, and another because each column is there twice.
        return int(groups[(np.log(sizes) - surprise.sum(axis=1) / 4).argmax()])
