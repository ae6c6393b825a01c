"""Bring a study up to date, redoing only the parts whose inputs have changed.

Each part is saved as soon as it is done, so an interrupted study goes on where it stopped.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel

from metarec.errors import InputError
from metarec.metabase.store import HEADER, MetaBase
from metarec.paths import DATA
from metarec.progress import Progress, Report, silent
from metarec.storage import read_frame, write_frame, write_json
from metarec.study import atlas
from metarec.study.agreement import by_agreement
from metarec.study.contest import judging
from metarec.study.contest.designs import SHIPPED
from metarec.study.contest.parts import contest_parts
from metarec.study.contest.targets import check_targets
from metarec.study.paper import measures
from metarec.study.paper.claims import check_claims
from metarec.study.paper.evidence import Evidence
from metarec.study.paper.methods import BASELINES, LEARNERS
from metarec.study.paper.parts import paper_parts
from metarec.study.part import Frames, digest
from metarec.study.results import Study, file_of
from metarec.wording import quote

_STAMPS = "stamps.json"


def run_study(
    metabase: Path | None = None,
    out: Path | None = None,
    *,
    jobs: int | None = None,
    report: Report = silent,
) -> tuple[Study, list[str]]:
    """Study a meta-base (by default the shipped one). Returns the results, and what was redone.

    If it has a folder ``fresh``, built with fresh rows held back, the designs are judged on that
    too.
    """
    folder = metabase or DATA
    base, out = MetaBase.load(folder), out or folder / "study"
    fresh = (
        MetaBase.load(folder / "fresh")
        if (folder / "fresh" / HEADER).exists()
        else MetaBase.empty()
    )
    evidence = Evidence.of(base)
    if jobs is not None and jobs < 1:
        raise InputError("The number of jobs must be above zero.")
    stamps, predictions = _stored(out)

    def is_stale(name: str, stamp: str, files: tuple[str, ...]) -> bool:
        return stamps.get(name) != stamp or not all(file_of(out, file).exists() for file in files)

    def save(name: str, stamp: str, frames: Frames) -> None:
        try:
            out.mkdir(parents=True, exist_ok=True)
            for file, frame in frames.items():
                write_frame(frame, file_of(out, file))
            stamps[name] = stamp
            write_json(dict(sorted(stamps.items())), out / _STAMPS)
        except OSError as error:
            raise InputError(
                f"Cannot write to {quote(out, 300)}. Choose another folder."
            ) from error

    parts = [*paper_parts(evidence), *contest_parts(base, fresh)]
    stale = [
        part
        for part in parts
        if is_stale(part.name, part.stamp, part.extras) or part.name not in predictions
    ]
    efforts = np.cumsum([0] + [part.effort for part in stale])
    for done, part in enumerate(stale):
        report(Progress("Testing the recommenders", done, len(stale), efforts[done] / efforts[-1]))
        frames = part.compute(Parallel(n_jobs=jobs or -1))
        predictions[part.name] = frames["predictions"].assign(part=part.name)
        kept = pd.concat(
            [predictions[p.name] for p in parts if p.name in predictions], ignore_index=True
        )
        save(part.name, part.stamp, frames | {"predictions": kept.round(5)})

    redone = [part.name for part in stale]
    if is_stale("atlas", stamp := digest(atlas.mapped_measures(base)), ("atlas",)):
        save("atlas", stamp, {"atlas": atlas.lay_out(base)})
        redone.append("atlas")

    # The summaries take seconds, so they are always made, and written if they differ.
    stored = {name: read_frame(file_of(out, name)) for name in ("predictions", "importance")}
    summaries = _summarise_paper(evidence, base, **stored) | _summarise_contest(
        base, fresh, folder, stored["predictions"]
    )
    if is_stale("summaries", stamp := digest(*summaries.values()), tuple(summaries)):
        save("summaries", stamp, summaries)
        redone.append("summaries")
    return Study.load(out), redone


def _stored(out: Path) -> tuple[dict[str, str], Frames]:
    """Return the stamps and predictions of an earlier run. If they are damaged, start afresh."""
    try:
        stamps = dict(json.loads((out / _STAMPS).read_bytes()))
        return stamps, dict(list(read_frame(file_of(out, "predictions")).groupby("part")))
    except (OSError, ValueError, KeyError, TypeError):
        return {}, {}


def _summarise_paper(
    evidence: Evidence, base: MetaBase, predictions: pd.DataFrame, importance: pd.DataFrame
) -> Frames:
    by_scheme = predictions[predictions.method.isin([*LEARNERS, *BASELINES])].groupby("scheme")
    outcomes = {scheme: measures.Outcomes.of(evidence, rows) for scheme, rows in by_scheme}
    frames = {
        measure.__name__: pd.concat(
            {s: measure(found) for s, found in outcomes.items()}, names=["scheme"]
        ).reset_index("scheme")
        for measure in (measures.nmse, measures.gains, measures.tests)
    }
    return frames | {
        "claims": check_claims(evidence, base.costs, frames | {"importance": importance}),
        "agreement": by_agreement(base, outcomes["family"], predictions),
    }


def _summarise_contest(
    base: MetaBase, fresh: MetaBase, folder: Path, predictions: pd.DataFrame
) -> Frames:
    by_family = predictions[predictions.scheme == "family"]
    designs = by_family[~by_family.method.isin([*LEARNERS, *BASELINES])]
    flaml_file = folder / "fresh" / "flaml.csv"
    flaml = read_frame(flaml_file).set_index("dataset").accuracy if flaml_file.exists() else None
    cost_file = folder / "advice_cost.csv"
    measured = read_frame(cost_file).iloc[0] if cost_file.exists() else None
    results = judging.contest(base, designs)
    on_fresh = judging.fresh_contest(
        fresh, base.tables.family, predictions[predictions.scheme == "fresh"], flaml
    )

    columns = ["dataset", "method", "metric", "rank", "classifier"]
    listed = by_family[by_family.method.isin([*LEARNERS, *BASELINES, SHIPPED])]
    return {
        "picks": listed[columns].sort_values(columns, ignore_index=True),
        "contest": results,
        "fresh": on_fresh
        if len(on_fresh)
        else pd.DataFrame(columns=["metric", "half", "subset", "method"]),
        "calibration": judging.calibration(base, designs),
        "chosen_inputs": judging.chosen_inputs(designs),
        "targets": check_targets(results, on_fresh, measured),
    }
