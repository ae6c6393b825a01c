"""Small, quick cousins of the candidates.

Each learns from a fold's training rows, and returns how far each of its ``new`` rows leans towards
each class. On a table of usual size the libraries' wrappers cost more than their fits, so trees and
boosters are called one level down.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeRegressor

from metarec.classifiers.record import load_estimator
from metarec.classifiers.smooth_svm import shrunk_gamma


@dataclass(frozen=True)
class Fold:
    """Training rows ``X``, their classes ``y`` numbered from 0, and the ``new`` rows to judge.

    ``telling`` has both sets of rows again. Where those are a sample of the columns, it has the
    most telling of all the columns instead.
    """

    X: np.ndarray
    y: np.ndarray
    new: np.ndarray
    telling: tuple[np.ndarray, np.ndarray]

    @cached_property
    def distances(self) -> list[np.ndarray]:
        """Squared, from the training and the new rows to the training rows."""
        X = self.X.astype(float)
        return [euclidean_distances(rows, X, squared=True) for rows in (X, self.new)]

    def kernels_at(self, gamma: float) -> list[np.ndarray]:
        """Of the training and the new rows. A matrix product is far quicker than libsvm's loop."""
        return [np.exp(scaled := -gamma * squared, out=scaled) for squared in self.distances]

    @cached_property
    def kernels(self) -> list[np.ndarray]:
        """At scikit-learn's default gamma."""
        return self.kernels_at(1 / (self.X.shape[1] * self.X.var(dtype=float) or 1))

    @cached_property
    def binned(self) -> Any:
        """The telling training rows, which XGBoost puts into bins once for all its fits."""
        return load_estimator("xgboost").DMatrix(self.telling[0], self.y, nthread=1)


@dataclass(frozen=True)
class Trial:
    """What to call a method in a sentence, the method, and the candidates that work like it.

    It is a small version of the first of these ``cousins``.
    """

    name: str
    y_score: Callable[[Fold], np.ndarray]
    cousins: tuple[str, ...]


def _linear(fold: Fold) -> np.ndarray:
    model = LogisticRegression(max_iter=40, tol=1e-3)
    return np.asarray(model.fit(fold.X, fold.y).predict_proba(fold.new))


def _curves(fold: Fold) -> np.ndarray:
    """Linear splines: a column of over two values becomes a ramp across each of its quarters."""
    graded = ((fold.X.min(axis=0) < fold.X) & (fold.X.max(axis=0) > fold.X)).any(axis=0)
    knots = np.quantile(fold.X[:, graded], np.linspace(0, 1, 5), axis=0).astype(np.float32)[:, None]
    widths = np.diff(knots, axis=0)
    widths[widths == 0] = np.inf
    X, new = (
        np.hstack([rows[:, ~graded], *((rows[:, graded] - knots[:-1]) / widths).clip(0, 1) - 0.5])
        for rows in (fold.X, fold.new)
    )
    return _linear(replace(fold, X=X, new=new))


def _neighbours(fold: Fold) -> np.ndarray:
    model = KNeighborsClassifier(min(9, len(fold.X)), weights="distance", algorithm="brute")
    return np.asarray(model.fit(fold.X, fold.y).predict_proba(fold.new))


def _support_vectors(fold: Fold, C: float, gamma: float | None = None) -> np.ndarray:
    training, new = fold.kernels_at(shrunk_gamma(gamma, fold.X)) if gamma else fold.kernels
    model = SVC(C=C, kernel="precomputed", tol=0.03, max_iter=10_000)
    decision = model.fit(training, fold.y).decision_function(new)
    return np.asarray(np.outer(decision, [-1, 1]) if decision.ndim == 1 else decision)


def _tree(fold: Fold) -> np.ndarray:
    """As in C4.5, a split must gain about the bits that it takes to say where the column is cut."""
    X, new = fold.telling
    cuts = np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0).clip(1)
    model = DecisionTreeClassifier(
        criterion="entropy",
        min_samples_leaf=2,
        min_impurity_decrease=0.75 * np.log2(cuts).mean() / len(X),
        random_state=0,
    )
    return np.asarray(model.fit(X, fold.y).predict_proba(new))


def _forest(fold: Fold) -> np.ndarray:
    """Regression on a 0/1 column for each class splits just as the Gini index does."""
    marks = np.eye(fold.y.max() + 1)[fold.y]
    trees = (ExtraTreeRegressor(max_features="sqrt", random_state=seed) for seed in range(12))
    votes = [tree.fit(fold.X, marks, check_input=False).tree_.predict(fold.new) for tree in trees]
    return np.asarray(np.mean(votes, axis=0)[:, :, 0])


def _boosted(fold: Fold, rounds: int, **settings: float) -> np.ndarray:
    xgboost, classes = load_estimator("xgboost"), int(fold.y.max()) + 1
    goal: dict[str, object] = {"objective": "binary:logistic"}
    if classes > 2:
        goal = {"objective": "multi:softprob", "num_class": classes}
    booster = xgboost.train(
        {"eta": 0.3, "max_bin": 32, "nthread": 1, **goal, **settings},
        fold.binned,
        rounds,
        verbose_eval=False,
    )
    chances = booster.inplace_predict(fold.telling[1])
    return np.asarray(np.column_stack([1 - chances, chances]) if classes == 2 else chances)


def _network(fold: Fold) -> np.ndarray:
    model = MLPClassifier(
        (24,), alpha=0.1, learning_rate_init=0.03, max_iter=20, shuffle=False, random_state=0
    )
    return np.asarray(model.fit(fold.X, fold.y).predict_proba(fold.new))


_BOOSTERS = ("xgboost", "boosted_forest", "bagged_boosting", "bagged_extra_boosting")
TRIALS = {
    "linear": Trial("straight borders", _linear, ("logistic", "logistic_strong")),
    "curves": Trial("a curve for each column", _curves, ("splines",)),
    "neighbours": Trial("a vote of similar rows", _neighbours, ("knn",)),
    "gentle": Trial(
        "gently bent borders", partial(_support_vectors, C=10, gamma=0.01), ("svm_smooth",)
    ),
    "smooth": Trial(
        "smooth, curved borders", partial(_support_vectors, C=1), ("svm", "kernel_ridge")
    ),
    "tight": Trial("tightly curved borders", partial(_support_vectors, C=10), ("svm_tight",)),
    "tree": Trial("a single tree", _tree, ("c45",)),
    "forest": Trial("a few randomised trees", _forest, ("extra_trees", "random_forest")),
    "shallow": Trial(
        "boosted small trees", partial(_boosted, rounds=25, max_depth=2), ("xgboost_shallow",)
    ),
    "deep": Trial(
        "boosted deep trees",
        partial(_boosted, rounds=15, max_depth=6, colsample_bynode=0.7),
        ("xgboost_deep", "xgboost_shallow", "random_forest", *_BOOSTERS),
    ),
    "network": Trial("a small neural network", _network, ("mlp", "bagged_network")),
}
SMALL_VERSION_OF = {key: trial.cousins[0] for key, trial in TRIALS.items()}
WHOLE = "whole"
"""The key of the linear trial's scores on the whole table, or as much of it as is quick."""
