"""The study's stored results. `data/README.md` describes each file."""

import json
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from metarec.metabase.store import MetaBase
from metarec.paths import DATA
from metarec.storage import read_frame
from metarec.study.sources import Sources, outline

FINGERPRINTS = "stamps.json"
_FILES = {
    "benchmark": "contest.csv",
    "holdout": "fresh.csv",
    **{
        large: f"{large}.parquet"
        for large in ("predictions", "importance", "effects", "advice_importance")
    },
}


@dataclass(frozen=True, eq=False)
class Study:
    """A table for each file."""

    predictions: pd.DataFrame
    picks: pd.DataFrame
    atlas: pd.DataFrame

    benchmark: pd.DataFrame
    holdout: pd.DataFrame
    calibration: pd.DataFrame
    targets: pd.DataFrame
    advice_importance: pd.DataFrame
    chosen_inputs: pd.DataFrame
    group_gains: pd.DataFrame
    cheat_sheet: pd.DataFrame

    nmse: pd.DataFrame
    gains: pd.DataFrame
    tests: pd.DataFrame
    claims: pd.DataFrame
    importance: pd.DataFrame
    effects: pd.DataFrame
    agreement: pd.DataFrame

    @classmethod
    def load(cls, folder: Path) -> "Study":
        """Read what `metarec study` wrote."""
        return cls(**{part.name: read_frame(file_of(folder, part.name)) for part in fields(cls)})

    @staticmethod
    @cache
    def shipped() -> "Study":
        """Return the study that comes with metarec."""
        return Study.load(DATA / "study")


def file_of(folder: Path, table: str) -> Path:
    """Where a table is stored: as CSV, unless it is large and meant for programs."""
    return folder / _FILES.get(table, f"{table}.csv")


def open_study(sources: Sources) -> Study | None:
    """Return a meta-base's study, unless it is missing, unfinished or older than the scores."""
    if sources.metabase is None:
        return Study.shipped()
    folder = sources.study_folder
    try:
        return _own(folder, sources.base, (folder / FINGERPRINTS).stat().st_mtime_ns)
    except (OSError, ValueError, KeyError, TypeError):
        return None


@lru_cache(maxsize=2)
def _own(folder: Path, base: MetaBase, _changed: int) -> Study | None:
    finished_on = json.loads((folder / FINGERPRINTS).read_bytes())["metabase"]
    return Study.load(folder) if finished_on == outline(base) else None
