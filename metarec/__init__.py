"""Which classifier should I use? Advice in seconds, from stored results on hundreds of tables.

The names below are imported on first use, so that ``import metarec`` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from metarec.errors import InputError

if TYPE_CHECKING:
    from metarec.advice.recommendation import recommend
    from metarec.classifiers.candidates import CLASSIFIERS
    from metarec.classifiers.raw import make_classifier
    from metarec.features.clustering import clustering_indices
    from metarec.features.profile import profile
    from metarec.features.registry import META_FEATURES
    from metarec.tables.reading import read_table

__all__ = [
    "CLASSIFIERS",
    "META_FEATURES",
    "InputError",
    "clustering_indices",
    "make_classifier",
    "profile",
    "read_table",
    "recommend",
]

_HOMES = {
    "CLASSIFIERS": "classifiers.candidates",
    "META_FEATURES": "features.registry",
    "clustering_indices": "features.clustering",
    "make_classifier": "classifiers.raw",
    "profile": "features.profile",
    "read_table": "tables.reading",
    "recommend": "advice.recommendation",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'metarec' has no attribute {name!r}")
    return getattr(import_module(f"metarec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
