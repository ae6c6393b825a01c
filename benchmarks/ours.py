"""metarec as a whole process: fit on one Parquet file, and write its answers for another.

    python benchmarks/ours.py train|fixed_blend TRAIN TEST METRIC METABASE OUT

``train`` is `metarec.train` with no other option. ``fixed_blend`` has no advice and no check: it
is the plain mean of the best fixed set of candidates that was found for the research corpus.
"""

import sys

import pandas as pd

import metarec

FIXED_BLEND = ["bagged_extra_boosting", "splines", "kernel_ridge", "extra_trees"]


def train(table, new, metric, metabase):
    trained = metarec.train(table, "target", metric=metric, metabase=metabase or None)
    found = trained.model.predict(new).iloc[:, new.shape[1] :]
    found = found.rename(columns=lambda name: name.removeprefix("probability of "))
    print(f"  {trained.check.validation} {trained.model.members} {trained.model.promise}")
    return found.assign(promised=trained.score)


def fixed_blend(table, new, *_):
    y = table.pop("target").astype(str)
    models = [metarec.make_classifier(key).fit(table, y) for key in FIXED_BLEND]
    mean = sum(model.predict_proba(new) for model in models) / len(models)
    return pd.DataFrame(mean, columns=models[0].classes_)


if __name__ == "__main__":
    how, training, test, metric, metabase, out = sys.argv[1:]
    table, new = pd.read_parquet(training), pd.read_parquet(test).drop(columns="target")
    {"train": train, "fixed_blend": fixed_blend}[how](table, new, metric, metabase).to_parquet(out)
