"""CPU time of the advice on tables of awkward shapes, against that on plain numbers.

    python benchmarks/shapes.py [FOLDER ...]

Each folder's tables are profiled too, and the total and the slowest are shown.
"""

import os
import sys
import time
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LOKY_MAX_CPU_COUNT="1")

import numpy as np
import pandas as pd

import metarec
from metarec.features.profile import profile_of


def table_of(rows, columns, categories=None):
    """A noisy label of two classes, which the first five columns bear on."""
    random = np.random.default_rng(0)
    if categories:
        codes = random.integers(categories, size=(rows, columns))
        effects, cells = random.normal(size=categories)[codes], np.char.add("c", codes.astype(str))
    else:
        effects = cells = random.normal(size=(rows, columns))
    label = effects[:, :5].sum(axis=1) + 2 * random.normal(size=rows)
    return pd.DataFrame(cells).add_prefix("x").assign(target=label > np.median(label))


def cpu_seconds(function, *arguments, runs=2):
    found = []
    for _ in range(runs):
        started = time.process_time()
        function(*arguments)
        found.append(time.process_time() - started)
    return min(found)


if __name__ == "__main__":
    plain = cpu_seconds(metarec.recommend, table_of(6_000, 25), "target", runs=3)
    print(f"6,000 × 25 numbers: {plain:.2f} s")
    for rows, columns, categories in ((6_000, 25, 40), (6_000, 150, 40), (800, 4_000, None)):
        spent = cpu_seconds(metarec.recommend, table_of(rows, columns, categories), "target")
        kind = f"columns of {categories} categories" if categories else "numbers"
        print(f"{rows:,} × {columns:,} {kind}: {spent:.2f} s, {spent / plain:.1f} times as long")
    for folder in sys.argv[1:]:
        times = pd.Series(
            {
                path.stem: cpu_seconds(profile_of, metarec.prepare(table, "target"), runs=1)
                for path in sorted(Path(folder).glob("*.parquet"))
                for table in [pd.read_parquet(path)]
            }
        )
        print(f"A profile takes {times.mean():.2f} s on average, and the slowest are")
        print(times.nlargest(3).round(2).to_string())
