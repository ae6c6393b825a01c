"""A whole profile beside pymfe's standard and clustering groups, on one thread.

    python benchmarks/profile_speed.py

Each measurement has a process of its own, so that its peak memory is its own.
"""

import resource
import time
import warnings

import pandas as pd
from sklearn.datasets import make_classification
from sklearn.metrics import silhouette_score

from metarec.worker import Worker


def ours(X, y):
    from metarec.features.profile import measure
    from metarec.tables.dataset import prepare

    measure(prepare(pd.DataFrame(X).assign(label=y), "label"))


def our_indices(X, y):
    from metarec import clustering_indices

    clustering_indices(X, y)


def pymfe(X, y):
    from pymfe.mfe import MFE

    groups = ["general", "statistical", "info-theory", "model-based", "landmarking", "clustering"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        MFE(groups=groups, random_state=0).fit(X, y).extract()


def timed(function, rows, columns):
    """Return CPU seconds after a warm-up that imports and compiles, and the peak in MB."""
    warm_up_rows = min(rows, 4_100) if function in (ours, our_indices) else 100
    for n, q in ((warm_up_rows, 8), (rows, columns)):
        X, y = make_classification(n, q, n_informative=q // 2, n_classes=3, random_state=0)
        started = time.process_time()
        function(X, y)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def apart(*arguments):
    worker = Worker()
    try:
        return worker.call(timed, *arguments, seconds=3_600)
    finally:
        worker.close()


if __name__ == "__main__":
    for shape in ((1_000, 20), (5_000, 50), (10_000, 100)):
        (mine, my_peak), (theirs, their_peak) = apart(ours, *shape), apart(pymfe, *shape)
        print(
            f"{shape}: {mine:.2f} s, {my_peak:.0f} MB against {theirs:.1f} s, {their_peak:.0f} MB: "
            f"{theirs / mine:.0f} times faster"
        )
    ratio = apart(our_indices, *shape)[0] / apart(silhouette_score, *shape)[0]
    print(f"All 18 indices / scikit-learn's silhouette at {shape}: {ratio:.2f}")
