"""The experiment's units of work."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from metarec.study.paper import experiment, importance
from metarec.study.paper.evidence import SCHEMES, Evidence
from metarec.study.paper.methods import BASELINES, LEARNERS
from metarec.study.paper.regressors import REGRESSORS
from metarec.study.part import METHOD_VERSION, Frames, Part, digest


def paper_parts(evidence: Evidence) -> Iterator[Part]:
    """The paper's experiment on the classic five: every method under each scheme."""
    features = {name: digest(evidence.features(name)) for _, name in set(LEARNERS.values())}
    for method, scheme in product([*BASELINES, *LEARNERS], SCHEMES):
        inputs: list[object] = [
            METHOD_VERSION,
            evidence.accuracy,
            evidence.families if scheme == "family" else None,
        ]
        if method in LEARNERS:
            regressor, feature_set = LEARNERS[method]
            inputs += [features[feature_set], repr(REGRESSORS[regressor].estimator()).split()]
        explains = (method, scheme) == ("forest_all", "family")  # from forests fitted anyway
        yield Part(
            f"{method}/{scheme}",
            digest(*inputs),
            1 + 20 * method.startswith("forest") + 15 * explains,
            partial(_paper_part, evidence, method, scheme, explains),
            ("importance", "effects") * explains,
        )


def _paper_part(
    evidence: Evidence, method: str, scheme: str, explains: bool, parallel: Parallel
) -> Frames:
    folds = parallel(
        delayed(_paper_fold)(evidence, method, explains, *split)
        for split in evidence.splits(scheme)
    )
    predictions, *explanations = map(list, zip(*folds, strict=True))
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


def _paper_fold(
    evidence: Evidence, method: str, explains: bool, train: np.ndarray, test: np.ndarray
) -> tuple[pd.DataFrame, ...]:
    if method in BASELINES:
        return (experiment.baseline_fold(evidence, method, train, test),)
    models = experiment.fit_fold(evidence, method, train)
    explanations = importance.explain_fold(evidence, models, train, test) if explains else ()
    return experiment.predict_fold(evidence, method, models, test), *explanations
