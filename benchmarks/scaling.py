"""Time and memory from a CSV file to advice as files grow, and how files past a limit are refused.

    python benchmarks/scaling.py

A shape is the rows and columns, then any categories of one column, and classes. The refusals run
as the real command, under a cap of 2 GB on address space (Linux only).
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from metarec.worker import Worker


def write(path, rows, columns, towns=8, classes=2):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns - 1)).round(3)
    table = pd.DataFrame(X).add_prefix("x")
    table["town"] = random.choice([f"t{n}" for n in range(towns)], rows)
    labels = [f"c{n}" for n in range(classes)]
    table["label"] = pd.qcut(X[:, 0] + random.normal(size=rows), classes, labels).astype(str)
    pyarrow.csv.write_csv(pa.Table.from_pandas(table), path)


def timed(warm_up, path):
    import metarec

    for file in (warm_up, path):
        started = time.process_time()
        table = metarec.read_table(file)
        read = time.process_time()
        metarec.recommend(table, "label")
    return (
        read - started,
        time.process_time() - started,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )


def refusal(path):
    started = time.monotonic()
    result = subprocess.run(
        [sys.executable, "-m", "metarec", "profile", path, "--target", "label"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        capture_output=True,
        text=True,
        check=False,
    )
    return (
        f"status {result.returncode} after {time.monotonic() - started:.1f} s: "
        f"{result.stderr[-130:].strip()}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small, path = Path(scratch, "small.csv"), Path(scratch, "table.csv")
        write(small, 4_100, 4)
        for shapes in (
            [(n, 20) for n in (10_000, 100_000, 1_000_000)],
            [(1_000, q) for q in (50, 500, 5_000)],
            [(10_000, 20, towns) for towns in (40, 400, 4_000)],
            [(10_000, 20, 8, classes) for classes in (10, 100)],
        ):
            first = None
            for shape in shapes:
                write(path, *shape)
                read, seconds, peak = (worker := Worker()).call(timed, small, path, seconds=3_600)
                worker.close()
                first = first or seconds
                size = path.stat().st_size / 2**20
                print(
                    f"{shape}, {size:.1f} MB: {seconds:.1f} s ({read:.1f} to read), "
                    f"{seconds / first:.1f} times the first, peak {peak:.0f} MB"
                )

        row = b"1.234567," * 10
        too_large = {
            "bytes": lambda: os.truncate(path, 201 * 2**20),
            "rows": lambda: path.write_bytes(
                b"a,b,c,d,e,f,g,h,i,j,label\n" + (row + b"x\n") * 2_000_001
            ),
            "columns": lambda: path.write_bytes((row * 2_000 + b"x\n") * 1_000),
            "classes": lambda: path.write_bytes(
                b"a,b,c,d,e,f,g,h,i,j,label\n"
                + b"".join(row + b"c%d\n" % n for n in range(101)) * 19_000
            ),
        }
        for limit, make in too_large.items():
            make()
            print(f"Too many {limit}: {refusal(path)}")
