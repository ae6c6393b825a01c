"""The study's units of work: each is one method's predictions for tables that were held out."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from metarec.advice.model import Lessons
from metarec.classifiers.metrics import METRICS
from metarec.metabase.store import MetaBase
from metarec.study import experiment, importance
from metarec.study.designs import (
    AGREEMENT_DESIGN,
    BEST_FIXED,
    DESIGNS,
    SHIPPED,
    SMALL_DESIGNS,
    WITH_AGREEMENT,
    Design,
)
from metarec.study.evidence import SCHEMES, Evidence, family_splits
from metarec.study.methods import BASELINES, LEARNERS
from metarec.study.regressors import REGRESSORS

METHOD_VERSION = 1
"""Raise it when the experiment changes in a way that the regressors' settings do not show."""

Frames = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Part:
    """``stamp`` changes with its inputs. ``compute`` gives ``predictions`` and ``extras``."""

    name: str
    stamp: str
    effort: int
    compute: Callable[[Parallel], Frames]
    extras: tuple[str, ...] = ()


def digest(*inputs: object) -> str:
    """A short text that changes with any of the inputs."""
    texts = [
        i.to_csv(float_format="%.6g", lineterminator="\n") if hasattr(i, "to_csv") else repr(i)
        for i in inputs
    ]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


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


def contest_parts(base: MetaBase, fresh: MetaBase) -> Iterator[Part]:
    """Every design for accuracy, and the shipped one and its fixed rival for the other metrics."""
    fresh_inputs = digest(
        fresh.profiles, fresh.trial_results.drop(columns="cpu_seconds", errors="ignore")
    )
    for metric in METRICS:
        lessons = Lessons.of(base, metric)
        for method, design in (DESIGNS | SMALL_DESIGNS).items():
            if metric == "accuracy" or method in (SHIPPED, BEST_FIXED):
                stamp = digest(METHOD_VERSION, lessons.digest, fresh_inputs)
                yield Part(
                    f"{method}/{metric}",
                    stamp,
                    design.effort,
                    partial(_contest_part, method, design, lessons, fresh),
                )
    if len(base.groups):
        lessons = Lessons.of(base, "accuracy")
        agreement = base.groups.set_index("dataset").agreement
        lessons = replace(lessons, profiles=lessons.profiles.join(agreement.astype(float)))
        yield Part(
            f"{WITH_AGREEMENT}/accuracy",
            digest(METHOD_VERSION, lessons.digest),
            AGREEMENT_DESIGN.effort,
            partial(_contest_part, WITH_AGREEMENT, AGREEMENT_DESIGN, lessons, MetaBase.empty()),
        )


def _contest_part(
    method: str, design: Design, lessons: Lessons, fresh: MetaBase, parallel: Parallel
) -> Frames:
    tables = lessons.scores.index
    on_fresh = (fresh.profiles, fresh.trial_results.reindex(fresh.profiles.index))
    folds = parallel(
        delayed(_contest_fold)(design, lessons, tables[train], tables[test], *on_fresh)
        for train, test in family_splits(lessons.families)
    )
    predictions = pd.concat(rows.assign(fold=fold) for fold, rows in enumerate(folds))
    return {"predictions": predictions.assign(method=method, metric=lessons.metric)}


def _contest_fold(
    design: Design,
    lessons: Lessons,
    train: pd.Index,
    test: pd.Index,
    fresh_profiles: pd.DataFrame,
    fresh_trials: pd.DataFrame,
) -> pd.DataFrame:
    """Rank the held-out tables twice: seeing all their rows, and seeing only two thirds."""
    rank = design.learn(lessons.take(train))
    found = [rank(lessons.profiles.loc[test], lessons.trials.loc[test]).assign(scheme="family")]
    if len(fresh := test.intersection(fresh_profiles.index)):
        found.append(
            rank(fresh_profiles.loc[fresh], fresh_trials.loc[fresh]).assign(scheme="fresh")
        )
    return pd.concat(found)
