"""Which classifier should I use? Advice in seconds, from stored results on hundreds of tables.

The names below are imported on first use, so that ``import metarec`` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from metarec.errors import InputError

if TYPE_CHECKING:
    from metarec.advice.recommendation import recommend as recommend
    from metarec.classifiers.candidates import CLASSIFIERS as CLASSIFIERS
    from metarec.classifiers.raw import make_classifier as make_classifier
    from metarec.classifiers.validation import score_model as score_model
    from metarec.features.clustering import clustering_indices as clustering_indices
    from metarec.features.profile import profile as profile
    from metarec.features.registry import META_FEATURES as META_FEATURES
    from metarec.groups.finding import find_groups as find_groups
    from metarec.groups.icnbcf import ICNBCF as ICNBCF
    from metarec.tables.preparing import prepare as prepare
    from metarec.tables.reading import read_table as read_table
    from metarec.text.chains import LexicalChains as LexicalChains
    from metarec.training.checking import check as check
    from metarec.training.estimator import RecommendedClassifier as RecommendedClassifier
    from metarec.training.folds import Splitting as Splitting
    from metarec.training.model import load_model as load_model
    from metarec.training.training import train as train

_HOMES = {
    "CLASSIFIERS": "classifiers.candidates",
    "ICNBCF": "groups.icnbcf",
    "LexicalChains": "text.chains",
    "META_FEATURES": "features.registry",
    "RecommendedClassifier": "training.estimator",
    "Splitting": "training.folds",
    "check": "training.checking",
    "clustering_indices": "features.clustering",
    "find_groups": "groups.finding",
    "load_model": "training.model",
    "make_classifier": "classifiers.raw",
    "prepare": "tables.preparing",
    "profile": "features.profile",
    "read_table": "tables.reading",
    "recommend": "advice.recommendation",
    "score_model": "classifiers.validation",
    "train": "training.training",
}
__all__ = ["InputError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'metarec' has no attribute {name!r}")
    return getattr(import_module(f"metarec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
