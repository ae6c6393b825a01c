"""What a candidate is, and how its record becomes a pipeline."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier
from sklearn.pipeline import Pipeline

from metarec.classifiers.encoding import encoder
from metarec.errors import InputError
from metarec.tables.dataset import Dataset


class UnavailableError(InputError):
    """A classifier's library cannot be loaded on this machine."""


def load_estimator(name: str) -> Any:
    """Import ``module:Class``, or say how to make it available."""
    try:
        return resolve_name(name)
    except (ImportError, OSError, ValueError) as error:  # XGBoost's own error is a ValueError
        raise UnavailableError(
            "XGBoost cannot be loaded here. On a Mac, run “brew install libomp”; elsewhere, "
            "install metarec again."
        ) from error


@dataclass(frozen=True)
class Candidate:
    """A classifier with fixed params.

    Attributes
    ----------
    key, name, description : the stored key, and what users are told.
    estimator : ``module:Class``, imported on use.
    params : the estimator's arguments.
    search_space : the values that tuning may try for some of them.
    encoded : whether it needs numbers, or takes categories and gaps as they are.
    explainable : whether a person can follow how it reaches an answer.
    family : the kind of method. Charts give family one colour.
    """

    key: str
    name: str
    description: str
    estimator: str
    params: Mapping[str, Any]
    search_space: Mapping[str, list[Any]] = field(default_factory=dict)
    encoded: bool = True
    explainable: bool = False
    family: str = "other"

    @property
    def stamp(self) -> str:
        """A short text that changes with anything that would change the scores."""
        recipe = (self.estimator, sorted(self.params.items()), self.encoded)
        return hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]

    @property
    def needs_numbered_classes(self) -> bool:
        """Whether the estimator takes only classes numbered from 0, with none missing."""
        return self.estimator.startswith("xgboost")

    def tuned(self, params: Mapping[str, Any]) -> "Candidate":
        """Return the same candidate with some params changed."""
        return replace(self, params={**self.params, **params})

    def classifier(self) -> BaseEstimator:
        """Return the unfitted estimator."""
        classifier = load_estimator(self.estimator)(**self.params)
        if self.needs_numbered_classes:
            # A vote of one numbers them, and keeps a saved model free of metarec's own classes.
            return VotingClassifier([("booster", classifier)], voting="soft")
        return classifier

    def pipeline(self, dataset: Dataset) -> Pipeline:
        """Return an unfitted pipeline for a prepared table's features. It learns nothing yet."""
        encode = encoder(dataset.features, dataset.texts, for_raw_classifier=not self.encoded)
        return Pipeline([("encode", encode), ("classify", self.classifier())])
