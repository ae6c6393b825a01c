"""Bring a study up to date, redoing only the parts whose inputs or behaviour have changed.

Each part is saved as soon as it is done, so an interrupted study goes on where it stopped.
"""

from pathlib import Path

import numpy as np
from joblib import Parallel

from metarec.errors import InputError
from metarec.metabase.staleness import awaited_study_parts
from metarec.progress import Progress, Report, silent
from metarec.storage import check_folder
from metarec.study.atlas import atlas_part
from metarec.study.benchmark.parts import benchmark_parts
from metarec.study.paper.dataset import paper_dataset
from metarec.study.paper.parts import paper_parts
from metarec.study.part import Part
from metarec.study.results import Study
from metarec.study.sources import Sources, outline
from metarec.study.store import Store
from metarec.study.summaries import summarise


def run_study(
    metabase: Path | None = None,
    out: Path | None = None,
    *,
    with_shipped: bool = False,
    jobs: int | None = None,
    report: Report = silent,
) -> tuple[Study, list[str]]:
    """Study a meta-base (by default the shipped one). Returns the results, and what was redone.

    If it has a folder ``fresh``, built with rows held back, the recommenders are judged on that
    too. A stored part that is declared as awaiting a rebuild is left as it is.
    """
    if jobs is not None and jobs < 1:
        raise InputError("The number of jobs must be above zero.")
    sources = Sources(metabase, with_shipped)
    out, parts = out or sources.study_folder, study_parts(sources)
    check_folder(out)
    store = Store(out, parts)

    stale = _stale(sources, store, parts)
    efforts = np.cumsum([0] + [part.effort for part in stale])
    for done, part in enumerate(stale):
        report(Progress("Testing the recommenders", done, len(stale), efforts[done] / efforts[-1]))
        store.save(part, part.compute(Parallel(n_jobs=jobs or -1)))

    # The summaries take seconds, so they are always made, and written if they differ.
    changed = {f: rows for f, rows in summarise(sources, store).items() if not store.has(f, rows)}
    for file, rows in changed.items():
        store.write(file, rows)
    store.write_fingerprints(finished_on=outline(sources.base))
    return Study.load(out), [part.name for part in stale] + ["summaries"] * bool(changed)


def stale_results(sources: Sources) -> list[str]:
    """Name the parts that `run_study` would redo or, if there are none, the summaries."""
    parts = study_parts(sources)
    store = Store(sources.study_folder, parts)
    return [part.name for part in _stale(sources, store, parts)] or [
        file for file, rows in summarise(sources, store).items() if not store.has(file, rows)
    ]


def study_parts(sources: Sources) -> list[Part]:
    """Return every unit of work, or refuse a meta-base that cannot be studied."""
    return [
        *paper_parts(paper_dataset(sources.base)),
        *benchmark_parts(sources.base, sources.holdout),
        atlas_part(sources.base),
    ]


def _stale(sources: Sources, store: Store, parts: list[Part]) -> list[Part]:
    declared = awaited_study_parts(sources.folder)
    return [
        part
        for part in parts
        if not (part.name in declared and store.holds(part)) and not store.is_current(part)
    ]
