"""Score FLAML's zero-shot LightGBM on the fresh rows, for the study to set beside our advice.

    python benchmarks/flaml_zero_shot.py CORPUS data/fresh

It writes flaml.csv into the second folder, for the tables on which the study reports.
"""

import sys
from pathlib import Path

import pandas as pd
from flaml.default import LGBMClassifier

from metarec import prepare
from metarec.classifiers.validation import fresh_split
from metarec.metabase.store import MetaBase
from metarec.storage import write_frame
from metarec.study.subsets import halves

corpus, out = map(Path, sys.argv[1:3])
half, rows = halves(MetaBase.shipped().tables.family), []
for name in half.index[half == "report"].intersection(MetaBase.load(out).scores.dataset):
    dataset = prepare(pd.read_parquet(corpus / f"{name}.parquet"), "target")
    X = dataset.features.astype(dict.fromkeys(dataset.features.select_dtypes("str"), "category"))
    X = X.set_axis([f"c{j}" for j in range(X.shape[1])], axis=1)
    y = dataset.y
    train, test = fresh_split(dataset.y)
    model = LGBMClassifier(n_jobs=1, verbose=-1).fit(
        X.iloc[train], pd.Series(y[train], X.index[train])
    )
    rows.append({"dataset": name, "accuracy": (model.predict(X.iloc[test]) == y[test]).mean()})
write_frame(pd.DataFrame(rows), out / "flaml.csv")
