"""The candidates that set their own strength, from the training rows alone."""

from math import inf
from typing import Any

from metarec.classifiers.encoding import Encoder
from metarec.classifiers.record import OPENMP, Candidate

_TARGET_FROM = 13
_BOOSTING_SPACE: dict[str, list[Any]] = {
    "learning_rate": [0.03, 0.06, 0.1],
    "num_leaves": [3, 7, 15, 31, 95],
    "min_leaf_rows": [1, 3, 10, 30],
    "l2": [0.0, 1.0, 10.0],
}

SELF_TUNING = (
    Candidate(
        key="bagged_boosting",
        family="boosting",
        name="Self-stopping boosted trees",
        standard_name="Bagged LightGBM, early-stopped",
        description="Adds trees that correct each other's mistakes until that stops helping, four "
        "times over. A strong all-rounder, above all on large tables.",
        estimator="metarec.classifiers.bagged_boosting:BaggedBoosting",
        params={"learning_rate": 0.06, "num_leaves": 31},
        search_space=_BOOSTING_SPACE,
        encoder=Encoder("raw", _TARGET_FROM),
        install=OPENMP,
        quick_params={"bags": 2},
        shortlisted_up_to=inf,
    ),
    Candidate(
        key="bagged_extra_boosting",
        family="boosting",
        name="Randomised boosted trees",
        standard_name="Bagged LightGBM, extra trees",
        description="Boosting that stops by itself, with trees that cut the columns at random "
        "places. It suits noisy tables with smooth patterns.",
        estimator="metarec.classifiers.bagged_boosting:BaggedBoosting",
        params={"learning_rate": 0.1, "num_leaves": 15, "extra_trees": True},
        search_space=_BOOSTING_SPACE,
        encoder=Encoder("raw", _TARGET_FROM),
        install=OPENMP,
        quick_params={"bags": 2},
        shortlisted_up_to=inf,
    ),
    Candidate(
        key="splines",
        family="linear",
        name="A curve for each column",
        standard_name="Logistic regression on splines",
        description="Learns a smooth curve for each column, and adds them up. It suits noisy "
        "tables in which each column has an effect of its own.",
        estimator="metarec.classifiers.tuned_logistic:TunedLogistic",
        search_space={"largest_C": [0.02, 0.3, 5, 1_000]},
        encoder=Encoder("splines", _TARGET_FROM),
        shortlisted_up_to=inf,
    ),
    Candidate(
        key="kernel_ridge",
        family="support_vectors",
        name="Smooth surface",
        standard_name="Kernel ridge",
        description="Fits a smooth surface through the rows, and works out how much it may bend. "
        "It suits measurements, and tables with many columns.",
        estimator="metarec.classifiers.kernel_ridge:KernelRidge",
        search_space={"centres": [300, 3_000]},
        encoder=Encoder("robust", _TARGET_FROM),
        shortlisted_up_to=3_000,
    ),
    Candidate(
        key="bagged_network",
        family="network",
        name="Team of neural networks",
        standard_name="Bagged MLP, early-stopped",
        description="Trains four small networks until they stop improving, and averages them. It "
        "suits smooth patterns in which columns act together.",
        estimator="metarec.classifiers.bagged_network:BaggedNetwork",
        search_space={
            "units": [32, 64, 192],
            "learning_rate": [0.001, 0.005, 0.015],
            "weight_decay": [0.01, 0.1, 1.0],
        },
        encoder=Encoder("robust", _TARGET_FROM),
        shortlisted_up_to=3_000,
    ),
)
