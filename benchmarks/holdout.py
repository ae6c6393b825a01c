"""What the benchmarks on held-back rows share: the split, the contenders' runs, and their scores.

Every contender is a whole process on one thread, from reading two thirds of a table to writing its
answers for the rest. Answers and CPU seconds are kept in a work folder, so a run can be resumed.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import pandas as pd
from sklearn.model_selection import train_test_split

HERE = Path(__file__).parent
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1")
_MEASURE = """
import resource, subprocess, sys
subprocess.check_call(sys.argv[2:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=open(sys.argv[1], "w"))
"""


def split(table, folder):
    """Write a table's training and held-back rows, unless that was done."""
    paths = folder / "train.parquet", folder / "test.parquet"
    if not paths[1].exists():
        folder.mkdir(parents=True, exist_ok=True)
        parts = train_test_split(table, test_size=1 / 3, stratify=table.target, random_state=0)
        for part, path in zip(parts, paths, strict=True):
            part.sort_index().to_parquet(path, index=False)
    return paths


def measured(command, **options):
    """Return a command's CPU seconds, and the peak in MB of the largest of its processes."""
    # A process starts with its parent's peak, so a small one stands between.
    with NamedTemporaryFile("r") as usage:
        between = [sys.executable, "-S", "-c", _MEASURE, usage.name, *command]
        subprocess.run(between, env=os.environ | ONE_THREAD, check=True, **options)
        return tuple(map(float, usage.read().split()))


def run(name, command, folder):
    """Return what a command writes to its last argument, its CPU seconds and its peak in MB."""
    out, usage = folder / f"{name}.parquet", folder / f"{name}.usage"
    if not usage.exists():
        usage.write_text("{} {}".format(*measured([*command, out])))
    return pd.read_parquet(out), *map(float, usage.read_text().split())


def rival(name, table, folder, python=sys.executable):
    """Run one of `rivals.py`."""
    return run(name, [python, HERE / "rivals.py", name, *split(table, folder)], folder)
