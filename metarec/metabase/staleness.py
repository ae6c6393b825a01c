"""Which results a meta-base lacks, and which are not what today's code would compute."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from metarec.fingerprints import Fingerprint, hash_of
from metarec.metabase.probes import FAILURE, Probes
from metarec.metabase.store import MetaBase
from metarec.metabase.tasks import PROFILE

AWAITING = "awaiting_rebuild.json"


@dataclass(frozen=True)
class Due:
    """A task whose results on a table are missing or out of date.

    Attributes
    ----------
    names : the measures or metrics concerned.
    today : how the task behaves now.
    stamp : what a result computed now is stored under: the table's digest, and today's id.
    stored : whether the meta-base holds an older result.
    """

    dataset: str
    task: str
    names: frozenset[str]
    today: Fingerprint
    stamp: str
    stored: bool

    @property
    def obstacle(self) -> str | None:
        """Why the task failed on every probe, if it did."""
        if self.today.names != {FAILURE}:
            return None
        return str(next(iter(self.today.probes.values()))[FAILURE][0])


def id_of(fingerprint: Fingerprint) -> str:
    """Return the name under which a meta-base stores a fingerprint."""
    return hash_of(fingerprint.inputs, fingerprint.probes)


def due(
    base: MetaBase, tasks: Collection[str], probes: Probes, *, retry_failed: bool = False
) -> Iterator[Due]:
    """Yield what a build would have to compute of these tasks, for every table in ``base``."""
    runs = base.runs.set_index(["dataset", "task"]).to_dict("index")
    with_text = base.tables.reindex(columns=["text_columns"]).text_columns > 0
    for task in tasks:
        for has_text, tables in base.tables.groupby(with_text):
            today = probes.fingerprint(task, fresh_rows=base.fresh_rows, has_text=bool(has_text))
            outdated = {key: old.outdated(today) for key, old in base.fingerprints.items()}
            lacking = _lacking_measures(base, today.names) if task == PROFILE else {}
            today_id, everything = id_of(today), today.names
            for name, digest in tables.digest.items():
                run = runs.get((name, task), {"stamp": "", "failure": None})
                old_digest, _, old_id = run["stamp"].partition("-")
                names = outdated.get(old_id, everything) if old_digest == digest else everything
                if failed := pd.notna(run["failure"]):
                    names = everything if names or retry_failed else names
                else:
                    names = names | lacking.get(name, set())
                if names:
                    stored = (name, task) in runs and not failed
                    yield Due(name, task, frozenset(names), today, f"{digest}-{today_id}", stored)


def _lacking_measures(base: MetaBase, keys: set[str]) -> dict[str, set[str]]:
    """For each table, the measures that have neither a value nor a reason for having none."""
    empty = base.profiles.reindex(base.tables.index, columns=sorted(keys)).isna()
    explained = base.undefined.groupby("dataset").key.agg(set)
    return {
        name: set(empty.columns[row]) - explained.get(name, set())
        for name, row in zip(empty.index, empty.to_numpy(), strict=True)
    }


def awaited_results(folder: Path, tables: Collection[str]) -> set[tuple[str, str]]:
    """Return each table and task that a meta-base's folder declares as awaiting a rebuild."""
    return {
        (table, task)
        for task, named in _declared(folder).get("tasks", {}).items()
        for table in (tables if named == "all" else named)
    }


def awaited_study_parts(folder: Path) -> set[str]:
    """Return the parts of the study that a meta-base's folder declares as awaiting a rebuild."""
    return set(_declared(folder).get("study", ()))


def _declared(folder: Path) -> dict[str, dict[str, str | list[str]]]:
    path = folder / AWAITING
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
