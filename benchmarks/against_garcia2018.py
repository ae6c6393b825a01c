"""Compare our classic classifiers' accuracy with the first author's 2018 results.

    python benchmarks/against_garcia2018.py CORPUS ACCURACY_CSV [--refit]

ACCURACY_CSV has the columns openml_id, ANN, C4.5, kNN and SVM, from github.com/lpfgarcia/complex.
Our accuracies are the stored ones, unless --refit is given.
"""

import argparse
from pathlib import Path

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.validation import cross_validate
from metarec.tables.dataset import prepare

HIS_NAMES = {"c45": "C4.5", "knn": "kNN", "mlp": "ANN", "svm": "SVM"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("accuracy", type=Path)
parser.add_argument("--refit", action="store_true")
args = parser.parse_args()

manifest = pd.read_csv(args.corpus / "manifest.csv")
same_copy = manifest[manifest.source.str.endswith("lpfgarcia/complex")]
his = same_copy.merge(pd.read_csv(args.accuracy), on="openml_id").set_index("name")

if args.refit:
    ours = pd.DataFrame(index=his.index, columns=list(HIS_NAMES), dtype=float)
    for name in his.index:
        dataset = prepare(pd.read_parquet(args.corpus / f"{name}.parquet"), "target")
        for key in HIS_NAMES:
            ours.loc[name, key] = cross_validate(CLASSIFIERS[key], dataset).accuracy.mean()
else:
    from metarec.metabase.store import MetaBase

    ours = MetaBase.shipped().mean_scores("accuracy")

print(f"{len(his)} tables; differences in accuracy points, ours minus his")
for key, his_name in HIS_NAMES.items():
    difference = 100 * (ours[key] - his[his_name]).dropna()
    print(f"{key:4} median absolute {difference.abs().median():.2f}, mean {difference.mean():+.2f}")
