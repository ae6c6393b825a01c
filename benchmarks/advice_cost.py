"""What advice costs, and whether it changes when a table is shuffled, renamed or rescaled.

    python benchmarks/advice_cost.py CORPUS [data/advice_cost.csv]

The cost is a ratio within this run, on the folder's five stored tables nearest the median in size:
the CPU time of `recommend` over that of cross-validating every candidate. Given a file, it writes
the figures there, for the study to set beside their targets.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

import metarec
from metarec.classifiers.validation import cross_validate
from metarec.metabase.folder import table_files
from metarec.metabase.store import MetaBase
from metarec.storage import write_frame


def timed(function, *arguments, clock=time.process_time):
    started = clock()
    function(*arguments)
    return clock() - started


def disguised(table, random):
    table = table.iloc[random.permutation(len(table)), random.permutation(table.shape[1])].copy()
    for name in table.select_dtypes("number"):
        table[name] = table[name].astype(float) * random.uniform(0.01, 100) + random.uniform(
            -50, 50
        )
    labels = table.target.unique()
    return table.assign(
        target=table.target.map(dict(zip(labels, random.permutation(len(labels)), strict=True)))
    )


corpus, stored = Path(sys.argv[1]), MetaBase.shipped().tables
stored = stored[stored.index.isin(list(table_files(corpus)))]
X, y = make_classification(1_000, 20, n_informative=10, random_state=0)
usual = pd.DataFrame(X).assign(target=y)
metarec.recommend(usual, "target")
print(
    f"1,000 x 20, warm: {timed(metarec.recommend, usual, 'target', clock=time.perf_counter):.2f} s"
)

by_size = (stored["rows"] * stored["features"] ** 0.5).sort_values().index
ratios = []
with threadpool_limits(1):
    for name in by_size[len(by_size) // 2 - 2 :][:5]:
        table = pd.read_parquet(corpus / f"{name}.parquet")
        dataset = metarec.prepare(table, "target")
        everything = sum(
            timed(cross_validate, candidate, dataset) for candidate in metarec.CLASSIFIERS.values()
        )
        ratios.append(everything / timed(metarec.recommend, table, "target"))
print(
    f"Advice / checking all: 1/{np.median(ratios):.0f} (from 1/{min(ratios):.0f} to "
    f"1/{max(ratios):.0f})"
)

changes, random = {}, np.random.default_rng(0)
for name in stored.index[::15]:
    table = pd.read_parquet(corpus / f"{name}.parquet")
    before, after = (
        metarec.recommend(t, "target").ranking.set_index("classifier").expected
        for t in (table, disguised(table, random))
    )
    changes[name] = 100 * (before - after).abs().max()
print(
    f"Largest change on {len(changes)} disguised tables: {max(changes.values()):.3f} points "
    f"({max(changes, key=changes.get)})"
)
if len(sys.argv) > 2:
    figures = {
        "times_cheaper": np.median(ratios),
        "largest_change": max(changes.values()),
        "disguised": len(changes),
    }
    write_frame(pd.DataFrame([figures]), Path(sys.argv[2]))
