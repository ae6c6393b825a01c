"""Each speed figure beside its peer, in one run, on one thread unless it says otherwise.

    python benchmarks/speed.py CORPUS

Each measurement has a process of its own, so that its peak memory is its own.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification
from sklearn.metrics import silhouette_score

from metarec.worker import Worker

GROUPS = ["general", "statistical", "info-theory", "model-based", "landmarking", "clustering"]
LAZYPREDICT = """
import sys, pandas
sys.modules["catboost"] = None  # an optional extra, which would take most of its time
from lazypredict.Supervised import LazyClassifier
from sklearn.model_selection import train_test_split
table = pandas.read_csv(sys.argv[1])
y = table.pop("target")
LazyClassifier(verbose=0).fit(*train_test_split(table, y, random_state=0))
"""


def made_up(rows, columns):
    X, y = make_classification(
        rows, columns, n_informative=columns // 2, n_classes=3, random_state=0
    )
    return pd.DataFrame(X).assign(target=y)


def ours(table, threads=1):
    from metarec.features.profile import measure
    from metarec.tables.preparing import prepare

    measure(prepare(table, "target"), threads=threads)


def on_two_cores(table):
    ours(table, threads=2)


def our_indices(table):
    from metarec import clustering_indices

    clustering_indices(table.drop(columns="target"), table.target)


def silhouette(table):
    silhouette_score(table.drop(columns="target"), table.target)


def bare_product(table):
    X = table.drop(columns="target").to_numpy().copy(order="C")
    for top in range(0, len(X), 96):
        X[top : top + 96] @ X[top:].T


def pymfe(table):
    from pymfe.mfe import MFE

    X, y = table.drop(columns="target").to_numpy(), table.target.to_numpy()
    MFE(groups=GROUPS, random_state=0).fit(X, y).extract()


def classic_five(table):
    from metarec import CLASSIFIERS, prepare
    from metarec.classifiers.candidates import CLASSIC_KEYS
    from metarec.classifiers.validation import cross_validate

    for key in CLASSIC_KEYS:
        cross_validate(CLASSIFIERS[key], prepare(table, "target"))


def seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def timed(function, table):
    """Return the least CPU time of the runs that start in four seconds, and the peak in MB."""
    warnings.simplefilter("ignore")
    if function is not classic_five:
        function(table[:100] if function is pymfe else table)
    clock, found = time.perf_counter if function is on_two_cores else time.process_time, []
    while sum(found) < 4:
        started = clock()
        function(table)
        found.append(clock() - started)
    return min(found), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def apart(function, table):
    worker = Worker()
    try:
        return worker.call(timed, function, table, seconds=3_600)
    finally:
        worker.close()


def profiles():
    for shape in ((1_000, 20), (5_000, 50), (10_000, 100)):
        table = made_up(*shape)
        (mine, my_peak), (theirs, their_peak) = apart(ours, table), apart(pymfe, table)
        print(
            f"{shape}: {mine:.2f} s, {my_peak:.0f} MB against pymfe's {theirs:.1f} s, "
            f"{their_peak:.0f} MB: {theirs / mine:.0f} times faster"
        )
    print(f"Two cores against one: {mine / apart(on_two_cores, table)[0]:.2f}")
    indices = apart(our_indices, table)[0]
    for peer in (silhouette, bare_product):
        ratio = indices / apart(peer, table)[0]
        print(f"All 18 indices ({indices:.2f} s) / {peer.__name__}: {ratio:.2f}")


def real_shapes(corpus):
    from metarec.metabase.store import MetaBase

    base = MetaBase.shipped()
    costs, tables = base.costs.set_index("dataset"), base.tables[base.tables["rows"] <= 1_000]
    shares = (costs.standard_seconds + costs.clustering_seconds) / costs.classifiers_seconds
    print(
        f"Stored profiles / classic five: at most {shares.max():.2f}, "
        f"median 1/{1 / shares.median():.0f}, within 1/20 on {(shares <= 0.05).mean():.1%}"
    )
    shapes = {
        "wide": tables.features.idxmax(),
        "mostly categorical": base.profiles.nr_cat[tables.index].idxmax(),
        "many classes": tables.classes.idxmax(),
        "tiny": tables["rows"].idxmin(),
    }
    for shape, name in shapes.items():
        table = pd.read_parquet(corpus / f"{name}.parquet")
        mine = timed(ours, table)[0]
        print(
            f"{shape}, {name} {table.shape}: {mine:.2f} s, "
            f"1/{timed(classic_five, table)[0] / mine:.0f} of the classic five"
        )


def commands():
    quietly = {"check": True, "capture_output": True}
    subprocess.run([sys.executable, "-c", "import lazypredict.Supervised"], **quietly)  # warms it
    for shape in ((1_000, 20), (10_000, 50)):
        with tempfile.TemporaryDirectory() as folder:
            made_up(*shape).to_csv(file := Path(folder, "table.csv"), index=False)
            command = [sys.executable, "-m", "metarec", "recommend", file, "--target", "target"]
            subprocess.run(command, **quietly)  # fills the caches
            mine = seconds(subprocess.run, command, **quietly)
            theirs = seconds(subprocess.run, [sys.executable, "-c", LAZYPREDICT, file], **quietly)
        print(f"{shape}: recommend {mine:.1f} s, lazypredict {theirs:.1f} s: {theirs / mine:.1f}")


if __name__ == "__main__":
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LOKY_MAX_CPU_COUNT="1")
    profiles()
    commands()
    real_shapes(Path(sys.argv[1]))
