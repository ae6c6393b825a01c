"""The experiment's units of work."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from metarec.advice.meta_dataset import MetaDataset
from metarec.fingerprints import hash_of
from metarec.study import probe
from metarec.study.paper import experiment, importance
from metarec.study.paper.dataset import FEATURE_SETS, SCHEMES, features, splits
from metarec.study.paper.methods import BASELINES, LEARNERS
from metarec.study.part import Frames, Part
from metarec.study.subsets import Splits

_EXPLAINED = "forest_all"


def paper_parts(meta: MetaDataset) -> Iterator[Part]:
    """The paper's experiment on the classic five: every method under each scheme."""
    hashes = {name: hash_of(features(meta, name)) for name in FEATURE_SETS}
    accuracy, made_up = hash_of(meta.scores), MetaDataset.of(probe.made_up_base(), "accuracy")

    @cache
    def run_probe(method: str) -> Frames:
        fold = [(probe.TRAIN, probe.TEST)]
        return _compute(made_up, method, "family", method == _EXPLAINED, fold, Parallel(1))

    for method, scheme in product([*BASELINES, *LEARNERS], SCHEMES):
        regressor, feature_set = LEARNERS.get(method, (None, ""))
        folds = splits(meta, scheme)
        explains = (method, scheme) == (_EXPLAINED, "family")  # from forests fitted anyway
        yield Part(
            f"{method}/{scheme}",
            (accuracy, hashes.get(feature_set), folds),
            partial(run_probe, f"{regressor}_all" if regressor else method),
            partial(_compute, meta, method, scheme, explains, folds),
            1 + 20 * (regressor == "forest") + 15 * explains,
            ("predictions", *("importance", "effects") * explains),
        )


def _compute(
    meta: MetaDataset, method: str, scheme: str, explains: bool, folds: Splits, parallel: Parallel
) -> Frames:
    found = parallel(delayed(_fold)(meta, method, explains, *fold) for fold in folds)
    predictions, *explanations = map(list, zip(*found, strict=True))
    frames = {
        "predictions": pd.concat(predictions).assign(
            method=method, scheme=scheme, metric="accuracy"
        )
    }
    if explains:
        errors, effects = explanations
        frames |= {
            "importance": importance.importances(errors),
            "effects": importance.mean_effects(effects),
        }
    return frames


def _fold(
    meta: MetaDataset, method: str, explains: bool, train: np.ndarray, test: np.ndarray
) -> tuple[pd.DataFrame, ...]:
    if method in BASELINES:
        return (experiment.baseline_fold(meta, method, train, test),)
    models = experiment.fit_fold(meta, method, train)
    explanations = importance.explain_fold(meta, models, train, test) if explains else ()
    return experiment.predict_fold(meta, method, models, test), *explanations
