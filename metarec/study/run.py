"""Bring a study up to date, redoing only the parts whose inputs have changed.

A part is one method under one scheme. It is stamped with its inputs and settings, and saved as soon
as it is done, so an interrupted study goes on where it stopped.
"""

import hashlib
import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from metarec.advice.model import meta_model, training_digest
from metarec.classifiers.metrics import METRICS
from metarec.errors import InputError
from metarec.metabase.store import MetaBase
from metarec.paths import DATA
from metarec.progress import Progress, Report, silent
from metarec.storage import read_frame, write_frame, write_json
from metarec.study import experiment, importance, measures
from metarec.study.claims import check_claims
from metarec.study.evidence import SCHEMES, Evidence
from metarec.study.methods import BASELINES, LEARNERS, SHIPPED
from metarec.study.regressors import REGRESSORS
from metarec.study.results import Study, file_of
from metarec.wording import quote

METHOD_VERSION = 1
"""Raise it when the experiment changes in a way that the regressors' settings do not show."""

_STAMPS = "stamps.json"
_SUMMARIES = ("picks", "nmse", "gains", "tests", "claims")


@dataclass(frozen=True)
class _Part:
    method: str
    scheme: str
    metric: str = "accuracy"

    @property
    def name(self) -> str:
        return f"{self.method}/{self.scheme}/{self.metric}"

    @property
    def explains(self) -> bool:
        """Importances come from the forests that this part fits anyway."""
        return (self.method, self.scheme) == ("forest_all", "family")

    @property
    def effort(self) -> int:
        return (
            1
            + 20 * self.method.startswith("forest")
            + 10 * self.explains
            + 5 * (self.method == SHIPPED)
        )


_PARTS = [_Part(*pair) for pair in product([*BASELINES, *LEARNERS], SCHEMES)]
_PARTS += [_Part(SHIPPED, "family", metric) for metric in METRICS]


def run_study(
    metabase: Path | None = None,
    out: Path | None = None,
    *,
    jobs: int | None = None,
    report: Report = silent,
) -> tuple[Study, list[str]]:
    """Study a meta-base (by default the shipped one). Returns the results, and what was redone."""
    base, out = MetaBase.load(metabase or DATA), out or (metabase or DATA) / "study"
    evidence = Evidence.of(base)
    if jobs is not None and jobs < 1:
        raise InputError("The number of jobs must be above zero.")
    stamps, predictions = _stored(out)
    wanted = {part.name: _stamp(part, evidence, base) for part in _PARTS}
    explained = all(file_of(out, name).exists() for name in ("importance", "effects"))
    stale = [
        p for p in _PARTS if stamps.get(p.name) != wanted[p.name] or (p.explains and not explained)
    ]

    def save(name: str, stamp: str, frames: dict[str, pd.DataFrame]) -> None:
        try:
            out.mkdir(parents=True, exist_ok=True)
            for part, frame in frames.items():
                write_frame(frame, file_of(out, part))
            stamps[name] = stamp
            write_json(dict(sorted(stamps.items())), out / _STAMPS)
        except OSError as error:
            raise InputError(
                f"Cannot write to {quote(out, 300)}. Choose another folder."
            ) from error

    efforts = np.cumsum([0] + [part.effort for part in stale])
    for done, part in enumerate(stale):
        report(Progress("Testing the recommenders", done, len(stale), efforts[done] / efforts[-1]))
        frames = _compute(part, evidence, base, jobs)
        predictions[part.name] = frames["predictions"].assign(**vars(part))
        kept = [predictions[p.name] for p in _PARTS if p.name in predictions]
        save(
            part.name,
            wanted[part.name],
            frames | {"predictions": pd.concat(kept, ignore_index=True)},
        )

    # The summaries take seconds, and their wording and tests are code, so they are always compared.
    summaries = _summarise(evidence, base, out)
    stamp = _digest(*summaries.values())
    redone = [part.name for part in stale]
    if stamps.get("summaries") != stamp or not all(
        file_of(out, name).exists() for name in _SUMMARIES
    ):
        save("summaries", stamp, summaries)
        redone.append("summaries")
    return Study.load(out), redone


def _stored(out: Path) -> tuple[dict[str, str], dict[str, pd.DataFrame]]:
    """Return the stamps and predictions of an earlier run. If they are damaged, start afresh."""
    try:
        stamps = dict(json.loads((out / _STAMPS).read_bytes()))
        groups = read_frame(file_of(out, "predictions")).groupby(["method", "scheme", "metric"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}, {}
    return stamps, {_Part(*key).name: rows for key, rows in groups}


def _digest(*inputs: object) -> str:
    texts = [i.to_csv(float_format="%.6g") if hasattr(i, "to_csv") else repr(i) for i in inputs]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


def _stamp(part: _Part, evidence: Evidence, base: MetaBase) -> str:
    if part.method == SHIPPED:
        return training_digest(base, part.metric)
    inputs = [
        METHOD_VERSION,
        evidence.accuracy,
        evidence.families if part.scheme == "family" else None,
    ]
    if part.method in LEARNERS:
        regressor, feature_set = LEARNERS[part.method]
        settings = REGRESSORS[regressor].estimator().get_params()
        inputs += [
            evidence.features(feature_set),
            {k: v for k, v in settings.items() if not hasattr(v, "fit")},
        ]
    return _digest(*inputs)


def _compute(
    part: _Part, evidence: Evidence, base: MetaBase, jobs: int | None
) -> dict[str, pd.DataFrame]:
    if part.method == SHIPPED:
        return {"predictions": experiment.ranked(meta_model(base, part.metric).held_out)}
    splits = evidence.splits(part.scheme)
    if part.method in BASELINES:
        return {
            "predictions": pd.concat(
                experiment.baseline_fold(evidence, part.method, *s) for s in splits
            )
        }
    folds = Parallel(n_jobs=jobs or -1)(
        delayed(_run_fold)(part, evidence, *split) for split in splits
    )
    predictions, *explanations = map(list, zip(*folds, strict=True))
    frames = {"predictions": pd.concat(predictions)}
    if explanations:
        errors, effects = explanations
        frames |= {
            "importance": importance.importances(errors),
            "effects": importance.mean_effects(effects),
        }
    return frames


def _run_fold(
    part: _Part, evidence: Evidence, train: np.ndarray, test: np.ndarray
) -> tuple[pd.DataFrame, ...]:
    models = experiment.fit_fold(evidence, part.method, train)
    explanations = importance.explain_fold(evidence, models, train, test) if part.explains else ()
    return experiment.predict_fold(evidence, part.method, models, test), *explanations


def _summarise(evidence: Evidence, base: MetaBase, out: Path) -> dict[str, pd.DataFrame]:
    predictions = read_frame(file_of(out, "predictions"))
    columns = ["dataset", "method", "metric", "rank", "classifier"]
    parts = {
        "picks": predictions.query("scheme == 'family'")[columns].sort_values(
            columns, ignore_index=True
        )
    }
    by_scheme = predictions.query("metric == 'accuracy'").groupby("scheme")
    outcomes = {scheme: measures.Outcomes.of(evidence, rows) for scheme, rows in by_scheme}
    for measure in (measures.nmse, measures.gains, measures.tests):
        frame = pd.concat(
            {scheme: measure(found) for scheme, found in outcomes.items()}, names=["scheme"]
        )
        parts[measure.__name__] = frame.reset_index("scheme")
    ranked_measures = {"importance": read_frame(file_of(out, "importance"))}
    return parts | {"claims": check_claims(evidence, base.costs, parts | ranked_measures)}
