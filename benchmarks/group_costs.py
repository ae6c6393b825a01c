"""Time each group of measures on its own, for the Runtime cost page.

    python benchmarks/group_costs.py CORPUS data/group_costs.csv

It takes every twentieth table, and writes CPU seconds on one thread. Each group starts from the
prepared table, so it pays for everything that it needs.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from metarec import META_FEATURES, prepare
from metarec.features.profile import measure
from metarec.storage import write_frame
from metarec.study.measures import TRIAL_FITS, groups


def seconds_of(dataset, group):
    started = time.process_time()
    profile = measure(dataset, [key for key, f in META_FEATURES.items() if f.group == group])
    if group == TRIAL_FITS:
        profile.trials.results()
    return time.process_time() - started


corpus, out = map(Path, sys.argv[1:3])
rows = []
with threadpool_limits(1):
    for path in sorted(corpus.glob("*.parquet"))[::20]:
        dataset = prepare(pd.read_parquet(path), "target")
        for group in groups():
            if not rows or rows[0][0] == path.stem:  # compiling is not measuring
                seconds_of(dataset, group)
            rows.append((path.stem, group, seconds_of(dataset, group)))
table = pd.DataFrame(rows, columns=["dataset", "group", "seconds"])
write_frame(table, out)
print(table.groupby("group").seconds.median())
