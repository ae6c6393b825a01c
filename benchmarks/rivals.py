"""One rival, as a whole process: fit on one Parquet file, and write probabilities for another.

    python benchmarks/rivals.py RIVAL TRAIN TEST OUT

Each gets the raw columns and one core. It needs nothing of metarec, so that AutoGluon can have an
environment of its own: torch, then ``autogluon.tabular[lightgbm,catboost,xgboost]``.
"""

import sys
import time
from tempfile import TemporaryDirectory

import pandas as pd


def autogluon(X, y, new):
    """Its default preset without fastai, for at most 90 seconds of its own CPU time."""
    started = time.time()
    time.time = lambda: started + time.process_time()  # so that a busy machine cannot cut it short
    from autogluon.tabular import TabularPredictor

    with TemporaryDirectory() as folder:
        metric = "roc_auc" if y.nunique() == 2 else "log_loss"
        model = TabularPredictor("target", eval_metric=metric, path=f"{folder}/m", verbosity=0)
        model.fit(X.assign(target=y), time_limit=90, num_cpus=1, excluded_model_types=["FASTAI"])
        return model.predict_proba(new)


def catboost(X, y, new):
    """Its defaults, with its own handling of categories."""
    from catboost import CatBoostClassifier

    words = list(X.select_dtypes(exclude="number"))
    X, new = (t.astype(dict.fromkeys(words, object)) for t in (X, new))
    X, new = (t.assign(**{name: t[name].map(str) for name in words}) for t in (X, new))
    model = CatBoostClassifier(thread_count=1, verbose=0, allow_writing_files=False)
    return _probabilities(model.fit(X, y, cat_features=words), new)


def random_forest(X, y, new):
    """500 trees, on filled numbers and up to 32 columns of 0 and 1 for each column of words."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import OneHotEncoder

    numbers = SimpleImputer(strategy="median", add_indicator=True)
    words = OneHotEncoder(max_categories=32, handle_unknown="infrequent_if_exist")
    return _encoded(RandomForestClassifier(500, random_state=0), numbers, words, X, y, new)


def hist_gradient_boosting(X, y, new):
    """Its defaults, with its own handling of the 250 commonest categories."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.preprocessing import OrdinalEncoder

    words = OrdinalEncoder(max_categories=250, handle_unknown="use_encoded_value", unknown_value=-1)
    first = list(range(X.select_dtypes(exclude="number").shape[1]))
    model = HistGradientBoostingClassifier(categorical_features=first or None, random_state=0)
    return _encoded(model, "passthrough", words, X, y, new)


def _encoded(classifier, numbers, words, X, y, new):
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline

    names = list(X.select_dtypes(exclude="number"))
    X, new = (t.astype(dict.fromkeys(names, "str")) for t in (X, new))
    encoder = make_column_transformer((words, names), remainder=numbers, sparse_threshold=0)
    return _probabilities(make_pipeline(encoder, classifier).fit(X, y), new)


def _probabilities(model, new):
    return pd.DataFrame(model.predict_proba(new), columns=model.classes_)


RIVALS = {f.__name__: f for f in (autogluon, catboost, random_forest, hist_gradient_boosting)}

if __name__ == "__main__":
    rival, train, test, out = sys.argv[1:]
    X, new = (pd.read_parquet(path) for path in (train, test))
    y = X.pop("target").astype(str)
    RIVALS[rival](X, y, new[X.columns]).to_parquet(out)
