"""Score FLAML's zero-shot LightGBM on the fresh rows, for the study to set beside our advice.

    python benchmarks/flaml_zero_shot.py FOLDER data/fresh

It scores those of the folder's tables that the meta-base holds, on the rows that the build used,
and adds them to its flaml.csv. Tables that the file already has are kept.
"""

import sys
from pathlib import Path

import pandas as pd
from flaml.default import LGBMClassifier

from metarec.classifiers.validation import fresh_split
from metarec.metabase.folder import table_files
from metarec.metabase.store import MetaBase
from metarec.metabase.tasks import TableFile, read_dataset
from metarec.storage import read_frame, write_frame

folder, out = map(Path, sys.argv[1:3])
base, paths, file = MetaBase.load(out), table_files(folder), out / "flaml.csv"
rows = read_frame(file).to_dict("records") if file.exists() else []
for name in base.tables.index.intersection(list(paths)).difference(
    [row["dataset"] for row in rows]
):
    path = paths[name]
    dataset = read_dataset(TableFile(path.name, path.read_bytes(), None, True, base.most_rows))
    X = dataset.features.astype(dict.fromkeys(dataset.features.select_dtypes("str"), "category"))
    X = X.set_axis([f"c{j}" for j in range(X.shape[1])], axis=1)
    y = dataset.y
    train, test = fresh_split(dataset.y)
    model = LGBMClassifier(n_jobs=1, verbose=-1).fit(
        X.iloc[train], pd.Series(y[train], X.index[train])
    )
    rows.append({"dataset": name, "accuracy": (model.predict(X.iloc[test]) == y[test]).mean()})
    write_frame(pd.DataFrame(rows).sort_values("dataset"), file)
