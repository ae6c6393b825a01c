"""The names under which the paper's ways of choosing a classifier are stored and shown."""

from metarec.study.paper.dataset import FEATURE_SETS
from metarec.study.paper.regressors import REGRESSORS

PERFECT = "perfect"
BASELINES = {"random": "At random", "most_frequent_winner": "Always the usual winner"}
LEARNERS = {
    f"{regressor}_{features}": (regressor, features)
    for regressor in REGRESSORS
    for features in FEATURE_SETS
}


def method_name(method: str) -> str:
    """Return a method's plain name."""
    if method in LEARNERS:
        regressor, features = LEARNERS[method]
        return f"{REGRESSORS[regressor].name}, {FEATURE_SETS[features].lower()}"
    return {**BASELINES, PERFECT: "A perfect chooser"}[method]
