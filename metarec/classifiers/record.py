"""What a candidate is, and how its record becomes a pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from metarec.classifiers.encoding import Encoder
from metarec.errors import InputError
from metarec.tables.cleaner import Cleaner

OPENMP = "On a Mac, run “brew install libomp”; on Linux, install the package libgomp1."


class UnavailableError(InputError):
    """A classifier's library cannot be loaded on this machine."""


def load_estimator(name: str, remedy: str = OPENMP) -> Any:
    """Import ``module:Class``, or say how to make it available."""
    try:
        return resolve_name(name)
    except (ImportError, OSError, ValueError) as error:  # XGBoost's own error is a ValueError
        raise UnavailableError(f"{name} cannot be loaded here. {remedy}") from error


@dataclass(frozen=True)
class Candidate:
    """A classifier with fixed params.

    Attributes
    ----------
    key, name, description : the stored key, and what users are told.
    estimator : a scikit-learn classifier, or its ``module:Class``, which is imported on use.
    params : the estimator's arguments.
    quick_params : replace some of them while a large table is checked, but not in the final fit.
    search_space : the values that tuning may try for some of them.
    encoder : a transformer of the cleaned table, which is fitted with ``y``. With None, the
        estimator gets that DataFrame itself.
    install : what to tell someone who cannot import it.
    standard_name : what the field calls it, if not its name.
    family : the kind of method. A short list takes one of each, and charts give each one colour.
    explainable : whether a person can follow how it reaches an answer.
    numbered_classes : whether it takes only classes numbered from 0.
    growth : its time to fit grows as the rows to this power.
    bytes_per_cell : about how large it gets, for each row times each class, if that can be much.
    shortlisted_up_to : on tables of up to so many rows it joins every short list, since it sets its
        own strength and helps almost any blend.
    """

    key: str
    name: str
    description: str
    estimator: str | BaseEstimator
    params: Mapping[str, Any] = field(default_factory=dict)
    search_space: Mapping[str, list[Any]] = field(default_factory=dict)
    encoder: BaseEstimator | None = field(default_factory=Encoder)
    install: str = "Install the package that has it."
    standard_name: str = ""
    family: str = "other"
    explainable: bool = False
    numbered_classes: bool = False
    growth: float = 1.2
    bytes_per_cell: int = 0
    shortlisted_up_to: float = 0
    quick_params: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, estimator: BaseEstimator, name: str | None = None) -> "Candidate":
        """Wrap a user's estimator. A pipeline that picks its own columns gets them unencoded."""
        steps = [step for _, step in getattr(estimator, "steps", [("", estimator)])]
        name = name or type(steps[-1]).__name__
        encoder = None if isinstance(steps[0], ColumnTransformer | Cleaner) else Encoder()
        return cls(name, name, "Your own classifier.", estimator, encoder=encoder, growth=2)

    def tuned(self, params: Mapping[str, Any]) -> "Candidate":
        """Return the same candidate with some params changed."""
        return replace(self, params={**self.params, **params})

    def classifier(self) -> BaseEstimator:
        """Return the unfitted estimator."""
        if isinstance(self.estimator, str):
            return load_estimator(self.estimator, self.install)(**self.params)
        return clone(self.estimator).set_params(**self.params)

    def pipeline(self, text_as: str = "tfidf") -> Pipeline:
        """Return the unfitted encoder and estimator, for a table that has been cleaned."""
        encoder = "passthrough" if self.encoder is None else clone(self.encoder)
        if isinstance(encoder, Encoder):
            encoder.set_params(text_as=text_as)
        return Pipeline([("encode", encoder), ("classify", self.classifier())])
