"""The time and memory of whole commands, and what a second core gives a check.

    python benchmarks/whole_commands.py [penguins] [predict] [classes] [cores]

Times are ratios within this run. All but the last are CPU times on one thread; run that one on an
idle machine.
"""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from holdout import measured
from sklearn.datasets import make_classification

from metarec.paths import DATA
from metarec.training.checking import plan_for, run_check
from metarec.training.job import Job


def command(*arguments):
    return measured([sys.executable, "-m", "metarec", *arguments], stdout=subprocess.DEVNULL)


def penguins(folder):
    """They are easy, and get a shorter check. With a tenth of the labels shuffled they are not."""
    table = pd.read_csv(easy := DATA / "examples/penguins.csv")
    table.loc[::10, "species"] = table.species[::10].sample(frac=1, random_state=0).to_numpy()
    table.to_csv(noisy := folder / "noisy_penguins.csv", index=False)
    for file in (easy, noisy):
        task = file, "--target", "species"
        advising = min(command("recommend", *task)[0] for _ in range(2))
        training, _ = command("train", *task, "--out", folder / file.stem)
        print(f"train on {file.stem}: {training:.1f} s, {training / advising:.1f} times recommend")


def predict(folder):
    codes = np.random.default_rng(0).integers(40, size=(120_000, 120))
    table = pd.DataFrame(np.array([f"v{n}" for n in range(40)])[codes]).add_prefix("c")
    table.assign(y=codes[:, :3].sum(axis=1) > 58)[:3_000].to_csv(folder / "t.csv", index=False)
    command("train", folder / "t.csv", "--target", "y", "--out", folder / "model")
    for rows in (60_000, 120_000):
        table[:rows].to_csv(new := folder / "new.csv", index=False)
        _, peak = command("predict", folder / "model", new, "--out", folder / f"{rows}.csv")
        print(f"predict on {rows:,} rows of 120 columns of 40 categories: {peak:,.0f} MB")


def classes(folder):
    X, y = make_classification(5_000, 20, n_informative=15, n_classes=100, random_state=0)
    table = pd.DataFrame(X.round(3)).add_prefix("x").assign(y=[f"c{n}" for n in y])
    table.to_csv(file := folder / "t.csv", index=False)
    seconds, peak = command("train", file, "--target", "y", "--out", folder / "model")
    size = file.stat().st_size / 1e3
    print(f"train on {size:,.0f} kB with 100 classes: {seconds:.0f} s, {peak:,.0f} MB")


def cores(_):
    X, y = make_classification(20_000, 40, n_informative=15, n_classes=3, random_state=0)
    plan, seconds = plan_for(pd.DataFrame(X).assign(y=y), "y"), []
    for workers in (1, 2):
        started = time.perf_counter()
        Job(partial(run_check, plan, 600), workers).wait()
        seconds.append(time.perf_counter() - started)
    print(f"a check of 20,000 x 40 is {seconds[0] / seconds[1]:.2f} times as fast on two cores")


if __name__ == "__main__":
    for part in (penguins, predict, classes, cores):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with TemporaryDirectory() as scratch:
                part(Path(scratch))
