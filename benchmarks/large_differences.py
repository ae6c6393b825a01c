"""Expected against real accuracy, on made-up tables where the classifiers differ by tens of points.

    python benchmarks/large_differences.py [METABASE]

The real accuracy is that of a check on ten folds.
"""

import sys

import numpy as np
import pandas as pd

import metarec

RULES = {
    "two signs agree": lambda X: X[0] * X[1] > 0,
    "outside a ring": lambda X: X[0] ** 2 + X[1] ** 2 > 2 * np.log(2),
    "stripes": lambda X: np.sin(3 * X[0]) > 0,
    "a slanting border": lambda X: X.sum(axis=1) > 0,
}
SHAPES = [(500, 4), (1_500, 8)]

metabase, random, errors = (sys.argv[1:] or [None])[0], np.random.default_rng(2027), {}
for name, rule in RULES.items():
    for rows, columns in SHAPES:
        X = pd.DataFrame(random.normal(size=(rows, columns)))
        table = X.add_prefix("x").assign(y=rule(X))
        ranking = metarec.recommend(table, "y", metabase=metabase).ranking.set_index("classifier")
        checked = metarec.check(table, "y", classifiers=list(ranking.index)).predictions
        real = {key: one.scores(metarec.METRICS["accuracy"]).mean() for key, one in checked.items()}
        errors[f"{name}, {rows:,} x {columns}"] = 100 * (ranking.expected - pd.Series(real))

errors = pd.DataFrame(errors).abs()
summary = {
    "mean error": errors.mean(),
    "within 10": (errors <= 10).sum(),
    "largest": errors.max(),
    "for": errors.idxmax(),
}
print(pd.DataFrame(summary).round(1).to_string())
print(f"Within 10 points: {(errors <= 10).to_numpy().sum()} of {errors.size}")
