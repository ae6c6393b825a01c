"""What a study is made from: a meta-base, and the measurements that lie beside it."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from metarec.fingerprints import hash_of
from metarec.metabase.store import HEADER, MetaBase, open_metabase
from metarec.paths import DATA
from metarec.storage import read_frame


@dataclass(frozen=True)
class Sources:
    """The shipped meta-base, a user's own in ``metabase``, or both as one."""

    metabase: Path | None = None
    with_shipped: bool = False

    @property
    def folder(self) -> Path:
        """Where the meta-base is."""
        return self.metabase or DATA

    @property
    def joined(self) -> bool:
        """Whether a user's tables are added to the shipped ones."""
        return self.with_shipped and self.metabase is not None

    @property
    def study_folder(self) -> Path:
        """Where its study is kept."""
        return self.folder / ("study-with-shipped" if self.joined else "study")

    @property
    def command(self) -> str:
        """The command that makes its study."""
        own = ["--metabase", str(self.metabase)] if self.metabase else []
        return shlex.join(["metarec", "study", *own, *["--with-shipped"] * self.joined])

    @cached_property
    def base(self) -> MetaBase:
        """The meta-base."""
        return open_metabase(self.metabase, with_shipped=self.with_shipped)

    @cached_property
    def holdout(self) -> MetaBase:
        """The same tables, measured on two thirds of their rows and scored on the rest."""
        folder = self.folder / "fresh"
        if self.joined or not (folder / HEADER).exists():
            return MetaBase.empty()
        return MetaBase.load(folder)

    def beside(self, file: str) -> pd.DataFrame | None:
        """Return what a script in `benchmarks/` stored beside the meta-base, if it did."""
        path = self.folder / file
        return read_frame(path) if path.exists() else None


def outline(base: MetaBase) -> str:
    """Return a short text that changes when a meta-base gains, loses or changes a score."""
    return hash_of(
        base.tables.family, base.mean_scores("accuracy"), len(base.profiles), len(base.trials)
    )
