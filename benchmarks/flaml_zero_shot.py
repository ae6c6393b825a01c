"""Score FLAML's zero-shot LightGBM on the fresh rows, for the study to set beside our advice.

    python benchmarks/flaml_zero_shot.py CORPUS data/fresh

It writes flaml.csv into the second folder. Tables that the file already has are kept.
"""

import sys
from pathlib import Path

import pandas as pd
from flaml.default import LGBMClassifier

from metarec import prepare
from metarec.classifiers.validation import fresh_split
from metarec.metabase.store import MetaBase
from metarec.storage import read_frame, write_frame

corpus, out = map(Path, sys.argv[1:3])
file = out / "flaml.csv"
rows = read_frame(file).to_dict("records") if file.exists() else []
for name in MetaBase.load(out).tables.index.difference([row["dataset"] for row in rows]):
    dataset = prepare(pd.read_parquet(corpus / f"{name}.parquet"), "target")
    X = dataset.features.astype(dict.fromkeys(dataset.features.select_dtypes("str"), "category"))
    X = X.set_axis([f"c{j}" for j in range(X.shape[1])], axis=1)
    y = dataset.y
    train, test = fresh_split(dataset.y)
    model = LGBMClassifier(n_jobs=1, verbose=-1).fit(
        X.iloc[train], pd.Series(y[train], X.index[train])
    )
    rows.append({"dataset": name, "accuracy": (model.predict(X.iloc[test]) == y[test]).mean()})
    write_frame(pd.DataFrame(rows).sort_values("dataset"), file)
