"""Small, quick cousins of the candidates.

Each learns from a fold's training rows, and returns how far each of its ``new`` rows leans towards
each class. On a table of usual size the libraries' wrappers cost more than their fits, so trees and
boosters are called one level down.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeRegressor

from metarec.classifiers.record import load_estimator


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
    def kernels(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the training and the new rows. A matrix product is far quicker than libsvm's loop."""
        X, gamma = self.X.astype(float), 1 / (self.X.shape[1] * self.X.var() or 1)
        return rbf_kernel(X, gamma=gamma), rbf_kernel(self.new, X, gamma=gamma)


@dataclass(frozen=True)
class Trial:
    """What to call a method in a sentence, and the method."""

    name: str
    y_score: Callable[[Fold], np.ndarray]


def _linear(fold: Fold) -> np.ndarray:
    model = LogisticRegression(max_iter=40, tol=1e-3)
    return np.asarray(model.fit(fold.X, fold.y).predict_proba(fold.new))


def _neighbours(fold: Fold) -> np.ndarray:
    model = KNeighborsClassifier(min(9, len(fold.X)), weights="distance", algorithm="brute")
    return np.asarray(model.fit(fold.X, fold.y).predict_proba(fold.new))


def _support_vectors(fold: Fold, C: float) -> np.ndarray:
    training, new = fold.kernels
    model = SVC(C=C, kernel="precomputed", tol=0.03, max_iter=10_000)
    decision = model.fit(training, fold.y).decision_function(new)
    return np.asarray(np.outer(decision, [-1, 1]) if decision.ndim == 1 else decision)


def _forest(fold: Fold) -> np.ndarray:
    """Regression on a 0/1 column for each class splits just as the Gini index does."""
    marks = np.eye(fold.y.max() + 1)[fold.y]
    trees = (ExtraTreeRegressor(max_features="sqrt", random_state=seed) for seed in range(12))
    votes = [tree.fit(fold.X, marks, check_input=False).tree_.predict(fold.new) for tree in trees]
    return np.asarray(np.mean(votes, axis=0)[:, :, 0])


def _boosted(fold: Fold, rounds: int, **settings: float) -> np.ndarray:
    xgboost, classes = load_estimator("xgboost"), int(fold.y.max()) + 1
    X, new = fold.telling
    goal: dict[str, object] = {"objective": "binary:logistic"}
    if classes > 2:
        goal = {"objective": "multi:softprob", "num_class": classes}
    booster = xgboost.train(
        {"eta": 0.3, "max_bin": 32, "nthread": 1, **goal, **settings},
        xgboost.DMatrix(X, fold.y, nthread=1),
        rounds,
        verbose_eval=False,
    )
    chances = booster.inplace_predict(new)
    return np.asarray(np.column_stack([1 - chances, chances]) if classes == 2 else chances)


def _network(fold: Fold) -> np.ndarray:
    model = MLPClassifier(
        (24,), alpha=0.1, learning_rate_init=0.03, max_iter=20, shuffle=False, random_state=0
    )
    return np.asarray(model.fit(fold.X, fold.y).predict_proba(fold.new))


TRIALS = {
    "linear": Trial("straight borders", _linear),
    "neighbours": Trial("a vote of similar rows", _neighbours),
    "smooth": Trial("smooth, curved borders", partial(_support_vectors, C=1)),
    "tight": Trial("tightly curved borders", partial(_support_vectors, C=10)),
    "forest": Trial("a few randomised trees", _forest),
    "shallow": Trial("boosted small trees", partial(_boosted, rounds=25, max_depth=2)),
    "deep": Trial(
        "boosted deep trees", partial(_boosted, rounds=15, max_depth=6, colsample_bynode=0.7)
    ),
    "network": Trial("a small neural network", _network),
}
