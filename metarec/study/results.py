"""The study's stored results. `data/README.md` describes each file."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import pandas as pd

from metarec.paths import DATA
from metarec.storage import read_frame

_LARGE = ("predictions", "importance", "effects")


@dataclass(frozen=True)
class Study:
    """A table for each file."""

    predictions: pd.DataFrame
    importance: pd.DataFrame
    effects: pd.DataFrame
    picks: pd.DataFrame
    nmse: pd.DataFrame
    gains: pd.DataFrame
    tests: pd.DataFrame
    claims: pd.DataFrame
    contest: pd.DataFrame
    fresh: pd.DataFrame
    calibration: pd.DataFrame
    chosen_inputs: pd.DataFrame
    targets: pd.DataFrame
    agreement: pd.DataFrame
    atlas: pd.DataFrame

    @classmethod
    def load(cls, folder: Path) -> "Study":
        """Read what `metarec study` wrote."""
        return cls(**{part.name: read_frame(file_of(folder, part.name)) for part in fields(cls)})

    @staticmethod
    @cache
    def shipped() -> "Study":
        """Return the study that comes with metarec."""
        return Study.load(DATA / "study")


def file_of(folder: Path, part: str) -> Path:
    """Where a part is stored: as CSV, unless it is large and meant for programs."""
    return folder / f"{part}.{'parquet' if part in _LARGE else 'csv'}"
