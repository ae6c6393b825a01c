"""What 10,000 tables would cost to build, and advice from a made-up meta-base of that size.

    python benchmarks/large_metabase.py

The made-up tables are jittered copies of the stored ones. They show times, and nothing of quality.
"""

import os
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import metarec
from metarec.examples import examples
from metarec.metabase.store import MetaBase

TABLES = 10_000
base, random = MetaBase.shipped(), np.random.default_rng(0)
spent = base.scores.cpu_seconds.sum() + base.trials.cpu_seconds.sum()
spent += base.costs[["standard_seconds", "clustering_seconds"]].sum().sum()
print(
    f"The {len(base.tables)} tables took {spent / 3600:.1f} CPU hours, so {TABLES:,} like them "
    f"would take {spent / 3600 * TABLES / len(base.tables):.0f}"
)


def copies(part, jitter=0.01):
    found = []
    for n in range(-(-TABLES // len(base.tables))):
        numbers = part.select_dtypes("float")
        copy = part.assign(**numbers * random.normal(1, jitter, numbers.shape))
        found.append(copy.assign(**part.filter(["dataset", "family"]) + f" {n}"))
    return pd.concat(found, ignore_index=True).copy()


def seconds(**options):
    started = time.perf_counter()
    metarec.recommend(table, example.target, **options)
    return time.perf_counter() - started


example = examples()[0]
table = metarec.read_table(example.path)
indexed = {
    name: copies(getattr(base, name).reset_index()).set_index("dataset")
    for name in ("tables", "profiles", "trials")
}
large = replace(
    MetaBase.empty(), scores=copies(base.scores), sketches=copies(base.sketches), **indexed
)
with tempfile.TemporaryDirectory() as folder:
    large.without(large.tables.index[TABLES:]).save(Path(folder))
    os.environ["METAREC_CACHE"] = folder + "/.cache"
    del large
    seconds()
    usual, first, later = seconds(), seconds(metabase=folder), seconds(metabase=folder)
print(
    f"First advice {first:.0f} s, later {later:.2f} s, or {later / usual:.1f} times the shipped "
    f"meta-base's; peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
)
