"""The candidates: one record each.

To add one, add a record and run `metarec build`. Keys are stored in the meta-base, so they never
change. A build notices changed settings, and recomputes that candidate's scores.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from types import MappingProxyType
from typing import Any

from sklearn.pipeline import Pipeline

from metarec.classifiers.encoding import encoder
from metarec.errors import InputError
from metarec.tables.dataset import MAX_CATEGORIES
from metarec.wording import quote, suggest


@dataclass(frozen=True)
class Candidate:
    """A classifier with fixed settings.

    Attributes
    ----------
    key, name, description : the stored key, and what users are told.
    estimator : ``module:Class``, imported on use.
    settings : the estimator's arguments.
    encoded : whether it needs numbers, or takes categories and gaps as they are.
    """

    key: str
    name: str
    description: str
    estimator: str
    settings: Mapping[str, Any]
    encoded: bool = True

    @property
    def stamp(self) -> str:
        """A short text that changes with anything that would change the scores."""
        recipe = (self.estimator, sorted(self.settings.items()), self.encoded)
        return hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]

    def pipeline(self) -> Pipeline:
        """Return an unfitted pipeline for the features of a prepared `Dataset`."""
        encode = encoder() if self.encoded else "passthrough"
        classify = resolve_name(self.estimator)(**self.settings)
        return Pipeline([("encode", encode), ("classify", classify)])


_CLASSIC = (
    Candidate(
        key="c45",
        name="Decision tree (C4.5)",
        description="A flow chart of questions about one column at a time. It is quick, and you "
        "can read why it gave each answer.",
        estimator="metarec.classifiers.c45:C45Classifier",
        settings={"confidence": 0.25, "min_leaf_rows": 2, "max_categories": MAX_CATEGORIES},
        encoded=False,
    ),
    Candidate(
        key="knn",
        name="Nearest neighbours",
        description="Finds the three most similar rows and lets them vote, the nearer ones "
        "counting for more. It suits tables in which every column matters.",
        estimator="sklearn.neighbors:KNeighborsClassifier",
        settings={"n_neighbors": 3, "weights": "distance"},
    ),
    Candidate(
        key="mlp",
        name="Neural network",
        description="Learns its own weighted mixes of the columns. It suits smooth patterns that "
        "involve many columns at once, but its answers are hard to explain.",
        estimator="sklearn.neural_network:MLPClassifier",
        settings={
            "hidden_layer_sizes": (32,),
            "activation": "tanh",
            "solver": "sgd",
            "learning_rate_init": 0.3,
            "momentum": 0.5,
            "nesterovs_momentum": False,
            "max_iter": 200,
            "random_state": 0,
        },
    ),
    Candidate(
        key="random_forest",
        name="Random forest",
        description="Grows 500 different decision trees and lets them vote. A dependable "
        "all-rounder that copes with useless columns and odd values.",
        estimator="sklearn.ensemble:RandomForestClassifier",
        settings={"n_estimators": 500, "random_state": 0},
    ),
    Candidate(
        key="svm",
        name="Support vector machine",
        description="Draws a smooth, curved border that keeps as far from each class as it can. "
        "It suits noisy measurements, and is slow on very many rows.",
        estimator="sklearn.svm:SVC",
        settings={"kernel": "rbf", "C": 1.0, "gamma": "scale"},
    ),
)

CLASSIC_KEYS = tuple(candidate.key for candidate in _CLASSIC)
CLASSIFIERS: Mapping[str, Candidate] = MappingProxyType({c.key: c for c in _CLASSIC})


def find_candidate(key: str) -> Candidate:
    """Return the candidate with this key, or refuse and suggest the nearest."""
    if key not in CLASSIFIERS:
        raise InputError(f"There is no classifier {quote(key)}. {suggest(key, CLASSIFIERS)}")
    return CLASSIFIERS[key]
