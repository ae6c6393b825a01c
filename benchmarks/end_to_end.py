"""From training rows to a model: metarec three ways, a plain forest, lazypredict and FLAML.

    python benchmarks/end_to_end.py CORPUS [TABLES]

Tables of 300 to 3,000 rows are drawn, one from a family. Everything is chosen and fitted on two
thirds of the rows, with the table's family out of the meta-base, and scored on the rest. CPU time
is on one thread, and includes the advice and the final fit. Each core takes a table at a time, and
prints its accuracies and seconds.
"""

import contextlib
import io
import logging
import sys
import time
import warnings
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path

import pandas as pd
from flaml import AutoML
from lazypredict.Supervised import LazyClassifier
from sklearn.base import clone
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from metarec import CLASSIFIERS, prepare
from metarec.advice.recommendation import advise
from metarec.classifiers.validation import cross_validate, fit_and_test, fresh_split
from metarec.features.profile import measure
from metarec.metabase.store import MetaBase


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def ours(dataset, split, base):
    """The three ways share their cross-validations, and each is charged for those that it needs."""
    seen = dataset.take(split[0])
    advice, advising = timed(lambda: advise(measure(seen), base, "accuracy"))
    ranked = list(advice.ranking.classifier)
    folds = {key: cross_validate(CLASSIFIERS[key], seen) for key in ranked}
    found = {}
    for name, keys in (
        ("first pick", ranked[:1]),
        ("top three", ranked[:3]),
        ("all", ranked),
        ("forest", ["random_forest"]),
    ):
        checking = sum(folds[key].cpu_seconds.sum() for key in keys) * (len(keys) > 1)
        final = fit_and_test(
            CLASSIFIERS[max(keys, key=lambda key: folds[key].accuracy.mean())], dataset, split
        )
        found[name] = (
            final.scores["accuracy"],
            advising * (name not in ("all", "forest")) + checking + final.cpu_seconds,
        )
    return found


def lazypredict(X, y):
    """Its winner on a quarter of the training rows, fitted again on all of them."""
    lazy = LazyClassifier(verbose=0, ignore_warnings=True)
    table = lazy.fit(*train_test_split(X, y, stratify=y, random_state=0))[0]
    return clone(lazy.models[table.Accuracy.idxmax()]).fit(X, y)


def flaml(X, y, seconds):
    automl = AutoML(
        task="classification", metric="accuracy", time_budget=seconds, n_jobs=1, verbose=0, seed=0
    )
    automl.fit(X, y)
    return automl


def contenders(path):
    """Return each contender's accuracy and CPU seconds on one table."""
    warnings.simplefilter("ignore")
    logging.disable()
    stored = MetaBase.shipped()
    families = stored.tables.family
    base = stored.without(families.index[families == families[path.stem]])
    dataset = prepare(pd.read_parquet(path), "target")
    train, test = split = fresh_split(dataset.y)
    X = dataset.features.set_axis([f"c{j}" for j in range(dataset.features.shape[1])], axis=1)
    X, y = X.astype(dict.fromkeys(X.select_dtypes("str"), object)), dataset.y
    with threadpool_limits(1), contextlib.redirect_stderr(io.StringIO()):
        advise(measure(dataset.take(train)), base, "accuracy")  # fits, imports and compiles
        found = ours(dataset, split, base)
        for peer, more in ((lazypredict, []), (flaml, [found["top three"][1]])):
            model, seconds = timed(peer, X.iloc[train], y[train], *more)
            found[peer.__name__] = (model.predict(X.iloc[test]) == y[test]).mean(), seconds
    shown = (f"{name} {score:.4f} {seconds:.1f}" for name, (score, seconds) in found.items())
    print(f"{path.stem}: {', '.join(shown)}", flush=True)
    return found


if __name__ == "__main__":
    tables = MetaBase.shipped().tables.query("300 <= rows <= 3000").sample(frac=1, random_state=0)
    names = tables.drop_duplicates("family").index[: int((sys.argv[2:] or [100])[0])]
    with get_context("spawn").Pool() as pool:
        paths = [Path(sys.argv[1], f"{name}.parquet") for name in names]
        results = pd.DataFrame(pool.map(contenders, paths, chunksize=1))

    accuracy, seconds = (results.map(itemgetter(i)) for i in (0, 1))
    leads = 100 * accuracy.rsub(accuracy["top three"], axis=0)
    summary = {
        "accuracy": 100 * accuracy.mean(),
        "top three's lead": leads.mean(),
        "its error": leads.sem(),
        "CPU / all": seconds.sum() / seconds["all"].sum(),
        "on the median table": seconds.div(seconds["all"], axis=0).median(),
    }
    print(f"{len(accuracy)} tables", pd.DataFrame(summary).round(2).to_string(), sep="\n")
