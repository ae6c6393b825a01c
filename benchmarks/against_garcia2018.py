"""Compare our classic classifiers' accuracy with the first author's 2018 results.

    python benchmarks/against_garcia2018.py CORPUS ACCURACY_CSV

ACCURACY_CSV has the columns openml_id, ANN, C4.5, kNN and SVM, from github.com/lpfgarcia/complex.
Our accuracies are the stored ones.
"""

import argparse
from pathlib import Path

import pandas as pd

from metarec.metabase.store import MetaBase

HIS_NAMES = {"c45": "C4.5", "knn": "kNN", "mlp": "ANN", "svm": "SVM"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("accuracy", type=Path)
args = parser.parse_args()

manifest = pd.read_csv(args.corpus / "manifest.csv")
same_copy = manifest[manifest.source.str.endswith("lpfgarcia/complex")]
his = same_copy.merge(pd.read_csv(args.accuracy), on="openml_id").set_index("name")

ours = MetaBase.shipped().mean_scores("accuracy")

print(f"{len(his)} tables; differences in accuracy points, ours minus his")
for key, his_name in HIS_NAMES.items():
    difference = 100 * (ours[key] - his[his_name]).dropna()
    print(f"{key:4} median absolute {difference.abs().median():.2f}, mean {difference.mean():+.2f}")
