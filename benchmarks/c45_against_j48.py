"""Compare our C4.5 with Weka's J48 on the same rows: tree sizes, predictions and accuracy.

    python benchmarks/c45_against_j48.py CORPUS [--every 10] [--weka /usr/share/java/weka.jar]

It needs Java and Weka (Debian: `apt-get install weka`).
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import arff
import numpy as np
import pandas as pd

from metarec.classifiers.c45 import C45Classifier
from metarec.tables.preparing import prepare


def write_arff(path, table, categories):
    attributes = [(f"c{j}", categories.get(name, "NUMERIC")) for j, name in enumerate(table)]
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    path.write_text(arff.dumps({"relation": "table", "attributes": attributes, "data": rows}))


def j48(train, test, jar):
    """Return J48's number of leaves and its predictions. The last column is the class."""
    categories = {
        name: sorted(c.dropna().unique()) for name, c in train.select_dtypes("str").items()
    }
    test = test.apply(lambda c: c.where(c.isin(categories[c.name])) if c.name in categories else c)
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, name) for name in ("train.arff", "test.arff")]
        for path, table in zip(files, (train, test), strict=True):
            write_arff(path, table, categories)
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", jar, "weka.classifiers.trees.J48"]
        command += ["-t", files[0], "-T", files[1]]
        summary = subprocess.check_output(command, text=True)
        listing = subprocess.check_output([*command, "-p", "0"], text=True)
    leaves = int(re.search(r"Number of Leaves\s*:\s*(\d+)", summary)[1])
    return leaves, np.array(re.findall(r"^\s*\d+\s+\S+\s+\d+:(\S+)", listing, re.MULTILINE))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--every", type=int, default=10, help="take every n-th table")
parser.add_argument("--weka", default="/usr/share/java/weka.jar")
args = parser.parse_args()

results = {}
for path in sorted(args.corpus.glob("*.parquet"))[:: args.every]:
    dataset = prepare(pd.read_parquet(path), "target")
    table = pd.concat([dataset.features, dataset.labels], axis=1).sample(frac=1, random_state=0)
    for name, column in table.select_dtypes("str").items():  # names that need no quoting
        table[name] = ("v" + column.rank(method="dense").astype("Int64").astype("str")).astype(
            "str"
        )
    train, test = table.iloc[len(table) // 3 :], table.iloc[: len(table) // 3]
    leaves, theirs = j48(train, test, args.weka)
    model = C45Classifier().fit(train.drop(columns="target"), train.target)
    ours = model.predict(test.drop(columns="target"))
    results[path.stem] = {
        "our_leaves": model.get_n_leaves(),
        "j48_leaves": leaves,
        "same_prediction": (ours == theirs).mean(),
        "our_accuracy": (ours == test.target).mean(),
        "j48_accuracy": (theirs == test.target).mean(),
    }
results = pd.DataFrame.from_dict(results, orient="index")
same_size = results.our_leaves == results.j48_leaves
print(results[~same_size | (results.same_prediction < 1)].round(4).to_string())
print(f"{len(results)} tables, {same_size.sum()} with the same number of leaves")
print(results[["same_prediction", "our_accuracy", "j48_accuracy"]].mean().round(4).to_string())
