"""The annealing and LambdaMART of the study, on fold 1 of LETOR's MQ2008.

    python benchmarks/mq2008.py FOLDER

FOLDER holds train.txt.gz and test.txt.gz. The annealing sees 1,500 of the training documents.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file
from sklearn.preprocessing import scale

from metarec.study.benchmark.annealing import NeighbourScore, anneal
from metarec.study.benchmark.ranking_quality import fit_lambdamart, ranking_quality
from metarec.study.benchmark.recommenders import ANNEALING_STEPS

(X, grades, queries), (test_X, test_grades, test_queries) = (
    load_svmlight_file(Path(sys.argv[1], f"{part}.txt.gz"), query_id=True, n_features=46)
    for part in ("train", "test")
)
X, test_X = X.toarray(), test_X.toarray()
rows = np.random.default_rng(0).permutation(len(X))[:1_500]
score = NeighbourScore(scale(X[rows]), grades[rows], queries[rows])
subsets = {"all": np.ones(46, dtype=bool), "annealed": anneal(score, 46, steps=ANNEALING_STEPS)}

results = {}
for name, subset in subsets.items():
    merit = fit_lambdamart(X[:, subset], grades, queries).predict(test_X[:, subset])
    ranked = pd.DataFrame({"query": test_queries, "grade": test_grades}).iloc[
        np.argsort(-merit, kind="stable")
    ]
    results[f"{name} ({subset.sum()})"] = pd.DataFrame(
        ranking_quality(g.to_numpy()) for _, g in ranked.groupby("query").grade
    )
everything, annealed = results.values()
table = {name: found.mean() for name, found in results.items()} | {
    "error of the difference": (annealed - everything).sem()
}
print(f"k = {score.k}", pd.DataFrame(table).round(3).T.to_string(), sep="\n")
