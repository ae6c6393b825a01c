"""Which classifier should I use? Advice in seconds, from stored results on hundreds of tables.

The names below are imported on first use, so that ``import metarec`` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from metarec.errors import InputError, TableWarning

if TYPE_CHECKING:
    from metarec.advice.recommendation import recommend as recommend
    from metarec.audit.splitting import Splitting as Splitting
    from metarec.classifiers.candidates import CLASSIFIERS as CLASSIFIERS
    from metarec.classifiers.candidates import make_classifier as make_classifier
    from metarec.classifiers.candidates import register_classifier as register_classifier
    from metarec.classifiers.encoding import Encoder as Encoder
    from metarec.classifiers.metrics import METRICS as METRICS
    from metarec.classifiers.metrics import Metric as Metric
    from metarec.classifiers.metrics import register_metric as register_metric
    from metarec.classifiers.record import Candidate as Candidate
    from metarec.features.clustering import clustering_indices as clustering_indices
    from metarec.features.profile import profile as profile
    from metarec.features.registry import META_FEATURES as META_FEATURES
    from metarec.features.registry import register_measure as register_measure
    from metarec.features.workbench import NotApplicableError as NotApplicableError
    from metarec.groups.finding import find_groups as find_groups
    from metarec.groups.icnbcf import ICNBCF as ICNBCF
    from metarec.metabase.build import build as build
    from metarec.tables.cleaner import Cleaner as Cleaner
    from metarec.tables.preparing import prepare as prepare
    from metarec.tables.reading import read_table as read_table
    from metarec.text.chains import LexicalChains as LexicalChains
    from metarec.training.checking import check as check
    from metarec.training.cutoff import Goal as Goal
    from metarec.training.estimator import RecommendedClassifier as RecommendedClassifier
    from metarec.training.learning_curve import learning_curve as learning_curve
    from metarec.training.model import load_model as load_model
    from metarec.training.training import train as train
    from metarec.training.training import train_checked as train_checked

_HOMES = {
    "CLASSIFIERS": "classifiers.candidates",
    "Candidate": "classifiers.record",
    "Cleaner": "tables.cleaner",
    "Encoder": "classifiers.encoding",
    "Goal": "training.cutoff",
    "ICNBCF": "groups.icnbcf",
    "LexicalChains": "text.chains",
    "META_FEATURES": "features.registry",
    "METRICS": "classifiers.metrics",
    "Metric": "classifiers.metrics",
    "NotApplicableError": "features.workbench",
    "RecommendedClassifier": "training.estimator",
    "Splitting": "audit.splitting",
    "build": "metabase.build",
    "check": "training.checking",
    "clustering_indices": "features.clustering",
    "find_groups": "groups.finding",
    "learning_curve": "training.learning_curve",
    "load_model": "training.model",
    "make_classifier": "classifiers.candidates",
    "prepare": "tables.preparing",
    "profile": "features.profile",
    "read_table": "tables.reading",
    "recommend": "advice.recommendation",
    "register_classifier": "classifiers.candidates",
    "register_measure": "features.registry",
    "register_metric": "classifiers.metrics",
    "train": "training.training",
    "train_checked": "training.training",
}
__all__ = ["InputError", "TableWarning", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'metarec' has no attribute {name!r}")
    found = getattr(import_module(f"metarec.{_HOMES[name]}"), name)
    import_module("metarec.plugins").load_plugins()
    return found


def __dir__() -> list[str]:
    return __all__
