"""The contest's units of work."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd
from joblib import Parallel, delayed

from metarec.advice.model import MetaDataset
from metarec.classifiers.metrics import METRICS
from metarec.metabase.store import MetaBase
from metarec.study.contest.designs import (
    AGREEMENT_DESIGN,
    BEST_FIXED,
    DESIGNS,
    SHIPPED,
    SMALL_DESIGNS,
    WITH_AGREEMENT,
    Design,
)
from metarec.study.part import METHOD_VERSION, Frames, Part, digest
from metarec.study.subsets import family_splits


def contest_parts(base: MetaBase, fresh: MetaBase) -> Iterator[Part]:
    """Every design for accuracy, and the shipped one and its fixed rival for the other metrics."""
    fresh_inputs = digest(
        fresh.profiles, fresh.trial_results.drop(columns="cpu_seconds", errors="ignore")
    )
    for metric in METRICS:
        meta = MetaDataset.of(base, metric)
        for method, design in (DESIGNS | SMALL_DESIGNS).items():
            if metric == "accuracy" or method in (SHIPPED, BEST_FIXED):
                stamp = digest(METHOD_VERSION, meta.fingerprint, fresh_inputs)
                yield Part(
                    f"{method}/{metric}",
                    stamp,
                    design.effort,
                    partial(_contest_part, method, design, meta, fresh),
                )
    if len(base.groups):
        meta = MetaDataset.of(base, "accuracy")
        agreement = base.groups.set_index("dataset").agreement
        meta = replace(meta, profiles=meta.profiles.join(agreement.astype(float)))
        yield Part(
            f"{WITH_AGREEMENT}/accuracy",
            digest(METHOD_VERSION, meta.fingerprint),
            AGREEMENT_DESIGN.effort,
            partial(_contest_part, WITH_AGREEMENT, AGREEMENT_DESIGN, meta, MetaBase.empty()),
        )


def _contest_part(
    method: str, design: Design, meta: MetaDataset, fresh: MetaBase, parallel: Parallel
) -> Frames:
    tables = meta.scores.index
    on_fresh = (fresh.profiles, fresh.trial_results.reindex(fresh.profiles.index))
    folds = parallel(
        delayed(_contest_fold)(design, meta, tables[train], tables[test], *on_fresh)
        for train, test in family_splits(meta.families)
    )
    predictions = pd.concat(rows.assign(fold=fold) for fold, rows in enumerate(folds))
    return {"predictions": predictions.assign(method=method, metric=meta.metric)}


def _contest_fold(
    design: Design,
    meta: MetaDataset,
    train: pd.Index,
    test: pd.Index,
    fresh_profiles: pd.DataFrame,
    fresh_trials: pd.DataFrame,
) -> pd.DataFrame:
    """Rank the held-out tables twice: seeing all their rows, and seeing only two thirds."""
    rank = design.learn(meta.take(train))
    found = [rank(meta.profiles.loc[test], meta.trials.loc[test]).assign(scheme="family")]
    if len(fresh := test.intersection(fresh_profiles.index)):
        found.append(
            rank(fresh_profiles.loc[fresh], fresh_trials.loc[fresh]).assign(scheme="fresh")
        )
    return pd.concat(found)
