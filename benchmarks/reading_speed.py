"""CPU time of `read_table` on clean CSV files of 300,000 rows and 20 columns, over pandas'."""

import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from metarec import read_table
from metarec.tables.formats.source import read_cells

ROWS = 300_000


def tables() -> dict[str, pd.DataFrame]:
    """Make a table of measurements, and a business export without and with two unique texts."""
    random = np.random.default_rng(0)
    label = random.choice(["yes", "no"], ROWS)
    numbers = pd.DataFrame(random.normal(size=(ROWS, 19)).round(4)).add_prefix("x")
    mixed = numbers.iloc[:, :8].assign(
        **{f"count{j}": random.integers(0, 10 ** (j + 1), ROWS) for j in range(5)},
        **{f"kind{j}": random.choice(["red", "dark, green", "blue"], ROWS) for j in range(5)},
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 1500, ROWS), "D"),
    )
    serial = pd.Series(random.permutation(ROWS)).astype(str)
    keyed = mixed.assign(x0="C-" + serial.str.zfill(7), x1="user" + serial + "@example.org")
    found = {"numbers": numbers, "mixed": mixed, "keyed": keyed}
    return {name: table.assign(label=label) for name, table in found.items()}


def seconds(read: Callable[[io.BytesIO], object], content: bytes) -> float:
    """Return the least CPU time of three readings."""
    times = []
    for _ in range(3):
        start = time.process_time()
        read(io.BytesIO(content))
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    for name, table in tables().items():
        content = table.to_csv(index=False).encode()
        theirs, ours, cells = (seconds(f, content) for f in (pd.read_csv, read_table, read_cells))
        print(
            f"{name:8} pandas {theirs:.2f} s, read_table {ours:.2f} s (the cells {cells:.2f} s): "
            f"{ours / theirs:.1f} times"
        )
