"""Small, quick cousins of the candidates.

Each learns from ``X`` and classes ``y`` numbered from 0, and returns how far each ``new`` row leans
towards each class. On a table of usual size the libraries' wrappers cost more than their fits, so
trees and boosters are called one level down.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeRegressor

from metarec.classifiers.record import load_estimator


@dataclass(frozen=True)
class Trial:
    """What to call a method in a sentence, and the method."""

    name: str
    leanings: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def _linear(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    return np.asarray(LogisticRegression(max_iter=40, tol=1e-3).fit(X, y).predict_proba(new))


def _neighbours(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    model = KNeighborsClassifier(min(9, len(X)), weights="distance", algorithm="brute")
    return np.asarray(model.fit(X, y).predict_proba(new))


def _support_vectors(X: np.ndarray, y: np.ndarray, new: np.ndarray, C: float) -> np.ndarray:
    """One matrix product gives the kernel far sooner than libsvm does, row by row."""
    kernel = partial(rbf_kernel, gamma=1 / (X.shape[1] * X.var() or 1))
    X = X.astype(float)
    model = SVC(C=C, kernel="precomputed", tol=0.03, max_iter=10_000).fit(kernel(X), y)
    decision = model.decision_function(kernel(new, X))
    return np.asarray(np.outer(decision, [-1, 1]) if decision.ndim == 1 else decision)


def _forest(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Regression on a 0/1 column for each class splits just as the Gini index does."""
    marks = np.eye(y.max() + 1)[y]
    trees = (ExtraTreeRegressor(max_features="sqrt", random_state=seed) for seed in range(12))
    votes = [tree.fit(X, marks, check_input=False).tree_.predict(new) for tree in trees]
    return np.asarray(np.mean(votes, axis=0)[:, :, 0])


def _boosted(
    X: np.ndarray, y: np.ndarray, new: np.ndarray, rounds: int, **settings: float
) -> np.ndarray:
    xgboost, classes = load_estimator("xgboost"), int(y.max()) + 1
    goal: dict[str, object] = {"objective": "multi:softprob", "num_class": classes}
    goal = {"objective": "binary:logistic"} if classes == 2 else goal
    booster = xgboost.train(
        {"eta": 0.3, "max_bin": 32, "nthread": 1, **goal, **settings},
        xgboost.DMatrix(X, y, nthread=1),
        rounds,
        verbose_eval=False,
    )
    chances = booster.inplace_predict(new)
    return np.asarray(np.column_stack([1 - chances, chances]) if classes == 2 else chances)


def _network(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    model = MLPClassifier(
        (24,), alpha=0.1, learning_rate_init=0.03, max_iter=20, shuffle=False, random_state=0
    )
    return np.asarray(model.fit(X, y).predict_proba(new))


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
