"""Choose candidates to join the classic five, for the highest best-of-all accuracy.

    python benchmarks/choose_candidates.py CORPUS

On every tenth table, each classifier of a pool is scored on enough of the stored folds to test
600 rows. They are then added greedily, and shown with what each adds and costs.
"""

import sys
from pathlib import Path

import pandas as pd

from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import cross_validate, stratified_folds
from metarec.metabase.store import MetaBase
from metarec.tables.preparing import prepare

XGBOOST, SVC = "xgboost:XGBClassifier", "sklearn.svm:SVC"
ONE_THREAD = {"n_jobs": 1, "random_state": 0}
SAMPLED = {"subsample": 0.8, "colsample_bynode": 0.5, "max_bin": 64, **ONE_THREAD}
POOL = {
    "logistic": ("sklearn.linear_model:LogisticRegression", {"max_iter": 300}),
    "logistic_strong": ("sklearn.linear_model:LogisticRegression", {"C": 0.05, "max_iter": 300}),
    "lda": (
        "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
        {"solver": "lsqr", "shrinkage": 0.1},
    ),
    "naive_bayes": ("sklearn.naive_bayes:GaussianNB", {"var_smoothing": 0.05}),
    "knn_wide": (
        "sklearn.neighbors:KNeighborsClassifier",
        {"n_neighbors": 15, "weights": "distance", "p": 1},
    ),
    "svm_tight": (SVC, {"C": 10.0}),
    "svm_smooth": (SVC, {"C": 10.0, "gamma": 0.01}),
    "extra_trees": (
        "sklearn.ensemble:ExtraTreesClassifier",
        {"n_estimators": 100, "random_state": 0},
    ),
    "xgboost": (XGBOOST, ONE_THREAD),
    "xgboost_shallow": (
        XGBOOST,
        {"n_estimators": 150, "max_depth": 2, "learning_rate": 0.1, **SAMPLED},
    ),
    "xgboost_deep": (
        XGBOOST,
        {"n_estimators": 200, "max_depth": 7, "learning_rate": 0.05, **SAMPLED},
    ),
    "boosted_forest": ("metarec.classifiers.boosted_forest:BoostedForest", {}),
    "mlp_adam": (
        "sklearn.neural_network:MLPClassifier",
        {
            "hidden_layer_sizes": (64,),
            "alpha": 0.1,
            "learning_rate_init": 0.01,
            "max_iter": 100,
            "tol": 0.001,
            "random_state": 0,
        },
    ),
}

stored = MetaBase.shipped().scores.set_index(["dataset", "classifier"]).sort_index()
rows = []
for path in sorted(Path(sys.argv[1]).glob("*.parquet"))[::10]:
    dataset = prepare(pd.read_parquet(path), "target")
    splits = stratified_folds(dataset.y)[: -(-6_000 // len(dataset.labels))]
    found = {
        key: cross_validate(Candidate(key, "", "", *recipe), dataset, splits)
        for key, recipe in POOL.items()
    }
    found |= {
        key: stored.loc[path.stem, key][: len(splits)]
        for key in CLASSIC_KEYS
        if (path.stem, key) in stored.index
    }
    rows += [
        (path.stem, key, 100 * f.accuracy.mean(), f.cpu_seconds.mean()) for key, f in found.items()
    ]
results = pd.DataFrame(rows, columns=["dataset", "key", "accuracy", "seconds"])
accuracy = results.pivot(index="dataset", columns="key", values="accuracy").dropna()
minutes = results.groupby("key").seconds.mean() * 10 * 595 / 60

chosen, best = list(CLASSIC_KEYS), accuracy[list(CLASSIC_KEYS)].max(axis=1)
print(f"{len(accuracy)} tables. Best of the classic five: {best.mean():.2f}")
while rest := [key for key in POOL if key not in chosen]:
    gains = accuracy[rest].clip(lower=best, axis=0).mean() - best.mean()
    chosen.append(key := gains.idxmax())
    best = accuracy[chosen].max(axis=1)
    print(
        f"{key:16} adds {gains[key]:.2f}; alone {accuracy[key].mean():.2f}; {minutes[key]:.0f} CPU "
        "minutes for the corpus"
    )
