"""`metarec.train` against the strongest rivals, on a held-back third of each table.

    python benchmarks/against_rivals.py business FOLDER WORK [PYTHON_WITH_AUTOGLUON]
    python benchmarks/against_rivals.py research FOLDER WORK
    python benchmarks/against_rivals.py large FOLDER WORK

``business`` is every table, with no option set, against AutoGluon. Its labels are cut at the base
rate wherever ours are. ``research`` is 100 tables of 300 to 3,000 rows, one from a family, by
accuracy. Both update `data/rivals.csv`. ``large`` is a made-up 200,000 x 20 and the four largest
tables of the folder, against HistGradientBoosting. A table's family is left out of the meta-base.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from holdout import HERE, rival, run, split
from sklearn import metrics
from sklearn.datasets import make_classification

from metarec.advice.meta_dataset import advising_metric
from metarec.advice.model import meta_model
from metarec.classifiers.default_metric import choose_metric, is_uneven
from metarec.metabase.store import MetaBase, open_metabase
from metarec.paths import DATA

RIVALS = {
    "business": ["autogluon"],
    "research": ["catboost", "random_forest", "fixed_blend"],
    "large": ["hist_gradient_boosting"],
}
SCORES = ["accuracy", "balanced_accuracy", "roc_auc", "brier"]


def tables(corpus, folder):
    manifest = pd.read_csv(folder / "manifest.csv", index_col="name")
    if corpus == "research":
        drawn = manifest.sort_index().query("300 <= rows <= 3000").sample(frac=1, random_state=0)
        manifest = drawn.drop_duplicates("family")[:100]
    if corpus == "large":
        X, y = make_classification(200_000, 20, n_informative=10, flip_y=0.1, random_state=0)
        yield "made_up", "", pd.DataFrame(X).add_prefix("x").assign(target=y.astype(str))
        manifest = manifest.nlargest(4, "rows")
    for name, family in manifest.family.items():
        yield name, family, pd.read_parquet(folder / f"{name}.parquet")


def without_family(family, metric, folder):
    """Return a meta-base whose meta-model is cached, as the shipped one's is after a first use."""
    base, path = MetaBase.shipped(), folder / "metabase"
    if own := list(base.tables.index[base.tables.family == family]):
        path.mkdir(exist_ok=True)
        base.without(own).save(path)
        base = open_metabase(path)
    meta_model(base, advising_metric(base, metric))
    return path if own else ""


def scored(found, y, shares):
    """By scikit-learn's own functions. Without labels, probabilities are divided by ``shares``."""
    classes = sorted(set(y))
    chances, marks = found.reindex(columns=classes, fill_value=0), pd.get_dummies(y)[classes]
    labels = found.prediction if "prediction" in found else (chances / shares).idxmax(axis=1)
    return {
        "accuracy": metrics.accuracy_score(y, labels),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, labels),
        "roc_auc": metrics.roc_auc_score(marks, chances),
        "brier": np.square(chances.to_numpy() - marks.to_numpy()).sum(axis=1).mean(),
    }


def compare(corpus, name, family, table, work, python):
    folder, counts = work / name, table.target.astype(str).value_counts()
    paths, option = split(table, folder), "accuracy" if corpus == "research" else "auto"
    y, metric = pd.read_parquet(paths[1]).target.astype(str), choose_metric(option, counts)[0]
    for contender in ["metarec", *RIVALS[corpus]]:
        if contender in ("metarec", "fixed_blend"):
            is_new = contender == "metarec" and not (folder / "metarec.usage").exists()
            base = without_family(family, metric.key, folder) if is_new else ""
            how = "train" if contender == "metarec" else contender
            command = [sys.executable, HERE / "ours.py", how, *paths, option, base]
            found, seconds, peak = run(contender, command, folder)
        else:
            found, seconds, peak = rival(contender, table, folder, python)
        about = {"corpus": corpus, "dataset": name, "contender": contender}
        used = {"cpu_seconds": seconds, "peak_mb": peak, "uneven": is_uneven(counts)}
        yield about | scored(found, y, counts**metric.prior_power) | used


def summary(rows, title):
    """Print our lead over each rival, with its standard error. In Brier, less is better."""
    wide = rows.pivot(index="dataset", columns="contender")
    print(f"\n{title}: {len(wide)} tables")
    for other in rows.contender.unique()[1:]:
        leads = pd.DataFrame({s: wide[s].metarec - wide[s][other] for s in SCORES})
        leads *= [100, 100, 100, 1]
        shown = ", ".join(f"{s} {c.mean():+.4f} ± {c.sem():.4f}" for s, c in leads.items())
        times = wide.cpu_seconds.metarec / wide.cpu_seconds[other]
        total = wide.cpu_seconds.metarec.sum() / wide.cpu_seconds[other].sum()
        print(f"  over {other}: {shown}; time {total:.2f} in all, {times.median():.2f} at median")


if __name__ == "__main__":
    corpus, folder, work, python = [*sys.argv[1:], sys.executable][:4]
    found = []
    for name, family, table in tables(corpus, Path(folder)):
        found += (own := list(compare(corpus, name, family, table, Path(work), python)))
        shown = (
            "{contender} AUC {roc_auc:.4f}, {cpu_seconds:.0f} s, {peak_mb:.0f} MB" for _ in own
        )
        print(name, *(text.format(**row) for text, row in zip(shown, own, strict=True)), flush=True)

    rows = pd.DataFrame(found)
    summary(rows, "All")
    if corpus != "large":
        chosen_on = rows.dataset.isin(pd.read_csv(DATA / "chosen_on.csv").family)
        summary(rows[~chosen_on], "Those that played no part in choosing the candidates")
        summary(rows[rows.uneven], "Uneven")
        file = DATA / "rivals.csv"
        others = [pd.read_csv(file).query("corpus != @corpus")] if file.exists() else []
        rows = pd.concat([*others, rows.drop(columns=["peak_mb", "uneven"])])
        rows.to_csv(file, index=False, float_format="%.5g")
