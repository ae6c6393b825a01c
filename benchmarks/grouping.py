"""ICNBCF beside k-means, mini-batch k-means and Birch, on Wine and 20 tables of the corpus.

    python benchmarks/grouping.py CORPUS

No method is told the number of classes: the rivals take the count with the best silhouette. The
threshold rule was settled on the 80 tables that follow these 20, and on no table about wine.
"""

import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import Birch, MiniBatchKMeans
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score, rand_score
from sklearn.preprocessing import scale

from metarec import ICNBCF, prepare
from metarec.groups.methods import as_points, kmeans, with_clearest_count
from metarec.metabase.folder import table_files
from metarec.metabase.store import MetaBase


def birch(X):
    """One tree serves every count. Its radius is half a typical row's distance from the middle."""
    tree = Birch(threshold=0.5 * X.var(axis=0).sum() ** 0.5, n_clusters=None).fit(X)

    class Cut:
        def __init__(self, count):
            self.count = min(count, len(tree.subcluster_centers_))

        def fit(self, X):
            self.labels_ = tree.set_params(n_clusters=self.count).partial_fit().predict(X)
            return self

    return with_clearest_count(Cut, X)


METHODS = {
    "ICNBCF": lambda X: ICNBCF(standardise=False).fit(X),
    "k-means": lambda X: with_clearest_count(kmeans, X),
    "mini-batch k-means": lambda X: with_clearest_count(
        lambda count: MiniBatchKMeans(count, random_state=0), X
    ),
    "Birch": birch,
}


def quality(y, labels):
    """The F-measure gives each class its best-matched group, weighted by the class's size."""
    both = pd.crosstab(y, labels).to_numpy()
    f = (2 * both / (both.sum(axis=1)[:, None] + both.sum(axis=0))).max(axis=1)
    return {
        "groups": both.shape[1],
        "F": f @ both.sum(axis=1) / len(y),
        "Rand": rand_score(y, labels),
        "adjusted Rand": adjusted_rand_score(y, labels),
    }


def compare(tables):
    found = pd.DataFrame(
        {"method": name, **quality(y, method(X).labels_)}
        for X, y in tables
        for name, method in METHODS.items()
    )
    print(found.groupby("method", sort=False).agg(["mean", "sem"]).round(3).to_string())


def cost(method, X):
    started = time.process_time()
    method(X)
    seconds = time.process_time() - started
    tracemalloc.start()
    method(X)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak:.0f} MB"


def corpus_tables(folder):
    about = MetaBase.shipped().tables
    about = about[about.index.isin(list(table_files(folder)))].reset_index()
    wine = (about.dataset + about.family).str.contains("wine", case=False)
    about = about[about.rows.between(100, 2500) & about.features.between(3, 60)]
    about = about[(about.classes <= 10) & ~wine[about.index]].drop_duplicates("family")
    for name in about.sort_values("dataset").dataset.sample(frac=1, random_state=0)[:20]:
        dataset = prepare(pd.read_parquet(folder / f"{name}.parquet"), "target")
        points, order = as_points(dataset)
        yield points[order], dataset.y[order]


random, (X, y) = np.random.default_rng(0), load_wine(return_X_y=True)
X = scale(X)
print("Wine, 50 orders of arrival")
compare((X[order], y[order]) for order in (random.permutation(len(y)) for _ in range(50)))
print("20 tables of the corpus")
tables = list(corpus_tables(Path(sys.argv[1])))
compare(tables)

X = max((X for X, _ in tables), key=len)
larger = np.tile(X, (10, 1)) + random.normal(0, 0.1, (10 * len(X), X.shape[1]))
print(f"The largest, {X.shape}, and ten times its rows with a little noise")
for name, method in METHODS.items():
    print(f"{name}: {cost(method, X)}; then {cost(method, larger)}")
