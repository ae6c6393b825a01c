"""The candidates whose params are fixed: the paper's classic five, and nine more."""

from typing import Any

from metarec.classifiers.encoding import Encoder
from metarec.classifiers.record import OPENMP, Candidate
from metarec.tables.dataset import MAX_CATEGORIES

_FOREST_SPACE: dict[str, list[Any]] = {
    "max_features": ["sqrt", 0.1, 0.33, 0.7],
    "min_samples_leaf": [1, 3, 10],
}
_SVM_SPACE: dict[str, list[Any]] = {
    "C": [0.1, 0.3, 1.0, 3.0, 10.0, 100.0],
    "gamma": ["scale", 0.001, 0.01, 0.1, 1.0],
}
_LOGISTIC_SPACE = {"C": [0.003, 0.01, 0.05, 0.2, 1.0, 5.0, 100.0]}
_BOOSTING_SPACE: dict[str, list[Any]] = {
    "n_estimators": [50, 150, 400],
    "max_depth": [1, 2, 4, 6, 9],
    "learning_rate": [0.03, 0.1, 0.3],
    "min_child_weight": [0.3, 1, 5],
    "colsample_bynode": [0.3, 0.6, 1.0],
}

CLASSIC = (
    Candidate(
        key="c45",
        family="tree",
        name="Decision tree (C4.5)",
        standard_name="C4.5",
        description="A flow chart of questions about one column at a time. It is quick, and you "
        "can read why it gave each answer.",
        estimator="metarec.classifiers.c45:C45Classifier",
        params={"confidence": 0.25, "min_leaf_rows": 2, "max_categories": MAX_CATEGORIES},
        encoder=Encoder(only_for_text=True),
        explainable=True,
        search_space={
            "confidence": [0.01, 0.05, 0.1, 0.25, 0.5],
            "min_leaf_rows": [1, 2, 5, 10, 25],
        },
    ),
    Candidate(
        key="knn",
        family="neighbours",
        name="Nearest neighbours",
        standard_name="k-nearest neighbours, k = 3",
        description="Finds the three most similar rows and lets them vote, the nearer ones "
        "counting for more. It suits tables in which every column matters.",
        estimator="sklearn.neighbors:KNeighborsClassifier",
        params={"n_neighbors": 3, "weights": "distance"},
        explainable=True,
        search_space={
            "n_neighbors": [1, 3, 5, 9, 15, 25, 45],
            "weights": ["uniform", "distance"],
            "p": [1, 2],
        },
    ),
    Candidate(
        key="mlp",
        family="network",
        name="Neural network",
        standard_name="Multilayer perceptron",
        description="Learns its own weighted mixes of the columns. It suits smooth patterns that "
        "involve many columns at once, but its answers are hard to explain.",
        estimator="sklearn.neural_network:MLPClassifier",
        params={
            "hidden_layer_sizes": (32,),
            "activation": "tanh",
            "solver": "sgd",
            "learning_rate_init": 0.3,
            "momentum": 0.5,
            "nesterovs_momentum": False,
            "max_iter": 200,
            "random_state": 0,
        },
        search_space={
            "hidden_layer_sizes": [(8,), (32,), (128,)],
            "alpha": [1e-4, 0.01, 0.1, 1.0],
            "learning_rate_init": [0.03, 0.1, 0.3],
        },
    ),
    Candidate(
        key="random_forest",
        family="forest",
        name="Random forest",
        standard_name="Random forest, 500 trees",
        description="Grows 500 different decision trees and lets them vote. A dependable "
        "all-rounder that copes with useless columns and odd values.",
        estimator="sklearn.ensemble:RandomForestClassifier",
        params={"n_estimators": 500, "random_state": 0},
        bytes_per_cell=5_000,
        search_space=_FOREST_SPACE,
    ),
    Candidate(
        key="svm",
        family="support_vectors",
        name="Support vector machine",
        standard_name="RBF SVM, C = 1",
        description="Draws a smooth, curved border that keeps as far from each class as it can. "
        "It suits noisy measurements, and is slow on very many rows.",
        estimator="sklearn.svm:SVC",
        params={"kernel": "rbf", "C": 1.0, "gamma": "scale"},
        search_space=_SVM_SPACE,
        growth=2.2,
    ),
)

_ONE_THREAD = {"n_jobs": 1, "random_state": 0}
_SAMPLED = {"subsample": 0.8, "colsample_bynode": 0.5, "max_bin": 64, **_ONE_THREAD}

FURTHER = (
    Candidate(
        key="boosted_forest",
        family="boosting",
        name="Boosted forest",
        standard_name="RF(Xgb) hybrid",
        description="Combines many flow charts of yes/no questions, in rounds that each mend the "
        "mistakes of those before. A steady all-rounder.",
        estimator="metarec.classifiers.boosted_forest:BoostedForest",
        params={"trees": 8, "rounds": 25, "eta": 0.3, "l2": 1, "l1": 0, "max_depth": 6},
        search_space={
            "rounds": [10, 25, 60, 150],
            "eta": [0.1, 0.3, 0.6],
            "max_depth": [3, 6, 10],
            "l2": [0.1, 1, 10],
        },
        install=OPENMP,
    ),
    Candidate(
        key="extra_trees",
        family="forest",
        name="Extra trees",
        standard_name="Extremely randomised trees",
        description="A forest whose trees cut the columns at random places. It suits smooth "
        "patterns in tables with little noise.",
        estimator="sklearn.ensemble:ExtraTreesClassifier",
        params={"n_estimators": 100, "random_state": 0},
        bytes_per_cell=1_600,
        search_space=_FOREST_SPACE,
    ),
    Candidate(
        key="logistic",
        family="linear",
        name="Logistic regression",
        standard_name="Logistic regression, C = 1",
        description="Gives each column a weight and adds them up. It is quick, its weights can be "
        "read, and it is hard to beat when the pattern is simple.",
        estimator="sklearn.linear_model:LogisticRegression",
        params={"max_iter": 300},
        explainable=True,
        search_space=_LOGISTIC_SPACE,
    ),
    Candidate(
        key="logistic_strong",
        family="linear",
        name="Cautious logistic regression",
        standard_name="Logistic regression, C = 0.05",
        description="Logistic regression that keeps its weights small. It suits few rows, many "
        "columns and much noise.",
        estimator="sklearn.linear_model:LogisticRegression",
        params={"C": 0.05, "max_iter": 300},
        explainable=True,
        search_space=_LOGISTIC_SPACE,
    ),
    Candidate(
        key="svm_smooth",
        family="support_vectors",
        name="Smooth support vectors",
        standard_name="RBF SVM, C = 10, small gamma",
        description="A support vector machine whose borders bend only gently. It suits patterns "
        "that are almost, but not quite, straight.",
        estimator="metarec.classifiers.smooth_svm:SmoothSVC",
        params={"C": 10.0, "gamma": 0.01},
        search_space=_SVM_SPACE | {"gamma": [0.001, 0.003, 0.01, 0.03, 0.1]},
        growth=2.2,
    ),
    Candidate(
        key="svm_tight",
        family="support_vectors",
        name="Tight support vectors",
        standard_name="RBF SVM, C = 10",
        description="A support vector machine whose borders follow the rows closely. It suits "
        "intricate patterns in clean measurements.",
        estimator="sklearn.svm:SVC",
        params={"C": 10.0},
        search_space=_SVM_SPACE,
        growth=2.2,
    ),
    Candidate(
        key="xgboost",
        family="boosting",
        name="Boosted trees (XGBoost)",
        standard_name="XGBoost, defaults",
        description="Adds 100 trees in turn, each correcting the mistakes of those before. "
        "It suits large tables with sharp rules.",
        estimator="xgboost:XGBClassifier",
        params=_ONE_THREAD,
        search_space=_BOOSTING_SPACE,
        install=OPENMP,
        numbered_classes=True,
    ),
    Candidate(
        key="xgboost_deep",
        family="boosting",
        name="Deep boosted trees",
        standard_name="XGBoost, depth 7",
        description="Boosting in 200 small steps, with deep trees. It suits large tables in which "
        "many columns act together.",
        estimator="xgboost:XGBClassifier",
        params={"n_estimators": 200, "max_depth": 7, "learning_rate": 0.05, **_SAMPLED},
        search_space=_BOOSTING_SPACE,
        install=OPENMP,
        numbered_classes=True,
    ),
    Candidate(
        key="xgboost_shallow",
        family="boosting",
        name="Shallow boosted trees",
        standard_name="XGBoost, depth 2",
        description="Boosting with trees of only two questions. It suits noisy tables in which "
        "each column has its own, perhaps curved, effect.",
        estimator="xgboost:XGBClassifier",
        params={"n_estimators": 150, "max_depth": 2, "learning_rate": 0.1, **_SAMPLED},
        search_space=_BOOSTING_SPACE,
        install=OPENMP,
        numbered_classes=True,
    ),
)
