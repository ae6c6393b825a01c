"""Every candidate, by its key. Keys are stored in the meta-base, so they never change."""

from collections.abc import Mapping
from types import MappingProxyType

from sklearn.ensemble import VotingClassifier
from sklearn.pipeline import Pipeline

from metarec.classifiers.fixed import CLASSIC, FURTHER
from metarec.classifiers.record import Candidate
from metarec.classifiers.self_tuning import SELF_TUNING
from metarec.errors import InputError
from metarec.tables.cleaner import Cleaner
from metarec.wording import quote, suggest

MODEL_FAMILIES = {
    "tree": "Single tree",
    "neighbours": "Nearest neighbours",
    "network": "Neural network",
    "forest": "Forest",
    "support_vectors": "Support vectors",
    "boosting": "Boosted trees",
    "linear": "Logistic regression",
    "other": "Other",
}
"""The plain name of each kind of method."""

CLASSIC_KEYS = tuple(candidate.key for candidate in CLASSIC)
_REGISTERED = {candidate.key: candidate for candidate in (*CLASSIC, *FURTHER, *SELF_TUNING)}
_OURS = frozenset(_REGISTERED)
CLASSIFIERS: Mapping[str, Candidate] = MappingProxyType(_REGISTERED)


def register_classifier(candidate: Candidate) -> Candidate:
    """Add a candidate, so that its key can be used wherever one of metarec's can."""
    if candidate.key in _OURS | {"all", "blend"}:
        raise InputError(f"The key {quote(candidate.key)} is taken. Choose another.")
    _REGISTERED[candidate.key] = candidate
    return candidate


def find_candidate(key: str) -> Candidate:
    """Return the candidate with this key, or refuse and suggest the nearest."""
    if key not in CLASSIFIERS:
        raise InputError(f"There is no classifier {quote(key)}. {suggest(key, CLASSIFIERS)}")
    return CLASSIFIERS[key]


def make_classifier(key: str) -> Pipeline:
    """Return an unfitted scikit-learn estimator with the params that the meta-base used.

    It fits a DataFrame with categories, dates, free text and gaps, and uses every column that it
    is given. ``key`` is one of `metarec.CLASSIFIERS`.
    """
    candidate = find_candidate(key)
    encode, (name, classifier) = candidate.pipeline().steps
    if candidate.numbered_classes:  # a vote of one numbers them
        classifier = VotingClassifier([("booster", classifier)], voting="soft")
    return Pipeline([("clean", Cleaner()), encode, (name, classifier)])
