"""The meta-base: stored results on many tables, and its files. `data/README.md` has the format."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.classifiers.metrics import METRICS
from metarec.errors import InputError
from metarec.paths import DATA
from metarec.storage import read_frame, write_frame, write_json
from metarec.wording import quote

FORMAT_VERSION = 1
HEADER = "metabase.json"

# Each part's file, the columns that tell its rows apart, and its other required columns.
_PARTS = {
    "datasets": (
        "datasets.csv",
        ["dataset"],
        ["family", "rows", "features", "classes", "origin", "commonest_share", "digest"],
    ),
    "meta_features": ("meta_features.parquet", ["dataset"], []),
    "undefined": ("undefined.parquet", ["dataset", "key"], ["reason"]),
    "scores": ("scores.parquet", ["dataset", "classifier", "fold"], [*METRICS, "cpu_seconds"]),
    "costs": ("costs.csv", ["dataset"], ["standard_seconds", "clustering_seconds"]),
    "trials": ("trials.parquet", ["dataset"], []),
    "groups": ("groups.csv", ["dataset"], ["groups", "agreement"]),
    "sketches": ("sketches.parquet", ["dataset", "column"], []),
    "runs": ("runs.parquet", ["dataset", "task"], ["stamp", "failure"]),
}
RESULT_PARTS = tuple(part for part in _PARTS if part != "runs")
"""The parts that a task can give rows for."""


@dataclass(frozen=True, eq=False)
class MetaBase:
    """Results on a collection of tables. Every part has a ``dataset`` column.

    Attributes
    ----------
    datasets : each table's shape, family and credit.
    meta_features : a column for each measure.
    undefined : why a measure is missing.
    scores : the metrics and CPU seconds of each classifier on each fold.
    costs : CPU seconds of the standard and the clustering measures, and of the classic five.
    trials : the scores of the trial fits, and their CPU seconds.
    groups : how many natural groups each table has, and how well they agree with its classes.
    sketches : a few numbers about each column, by which a table is recognised.
    runs : every finished task, what it was computed from, and why it failed if it did.
    versions : the releases of each library that computed any of this.
    fresh_rows : whether the scores come from one third of each table, and all else from the rest.
    """

    datasets: pd.DataFrame
    meta_features: pd.DataFrame
    undefined: pd.DataFrame
    scores: pd.DataFrame
    costs: pd.DataFrame
    trials: pd.DataFrame
    groups: pd.DataFrame
    sketches: pd.DataFrame
    runs: pd.DataFrame
    versions: dict[str, list[str]] = field(default_factory=dict)
    fresh_rows: bool = False

    @classmethod
    def empty(cls) -> "MetaBase":
        """Return a meta-base of no tables."""
        parts: dict[str, Any] = {
            part: pd.DataFrame(columns=keys + others) for part, (_, keys, others) in _PARTS.items()
        }
        return cls(**parts)

    @staticmethod
    @cache
    def shipped() -> "MetaBase":
        """Return the meta-base that comes with metarec."""
        return MetaBase.load(DATA)

    @classmethod
    def load(cls, folder: str | Path) -> "MetaBase":
        """Read a folder that `metarec build` wrote, or refuse it with the reason."""
        folder = Path(folder)
        if not (folder / HEADER).is_file():
            raise InputError(
                f"{quote(folder)} is not a meta-base: it has no {HEADER}. "
                "Give the folder that a build wrote."
            )
        file, parts = HEADER, {}
        try:
            header = json.loads((folder / HEADER).read_bytes())
            version, versions = header["format_version"], header.get("versions", {})
            for part, (file, keys, others) in _PARTS.items() if version == FORMAT_VERSION else ():
                parts[part] = read_frame(folder / file)
                if not set(keys + others) <= set(parts[part]):
                    raise ValueError("a column is missing")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"The meta-base in {quote(folder)} is damaged: {file} cannot be read. "
                "Restore it from a copy, or build into a new folder."
            ) from error
        if version != FORMAT_VERSION:
            raise InputError(
                f"The meta-base in {quote(folder)} has format version {quote(version)}, and this "
                f"metarec reads version {FORMAT_VERSION}. Upgrade metarec, or build into a new "
                "folder."
            )
        return cls(**parts, versions=versions, fresh_rows=header.get("fresh_rows", False))

    def save(self, folder: Path) -> "MetaBase":
        """Write every part, in an order that does not depend on how the build went. Return that."""
        seconds = self.scores.groupby(["dataset", "classifier"]).cpu_seconds.sum().unstack()
        classic = seconds.reindex(columns=CLASSIC_KEYS).sum(axis=1, skipna=False)
        parts = {part: getattr(self, part) for part in _PARTS}
        parts["costs"] = self.costs.assign(classifiers_seconds=self.costs.dataset.map(classic))
        for part, (file, keys, _) in _PARTS.items():
            parts[part] = parts[part].sort_values(keys, ignore_index=True)
            write_frame(parts[part], folder / file)
        write_json(
            {
                "format_version": FORMAT_VERSION,
                "fresh_rows": self.fresh_rows,
                "versions": self.versions,
            },
            folder / HEADER,
        )
        return replace(self, **parts)

    def with_rows(self, **rows: list[dict[str, Any]]) -> "MetaBase":
        """Add rows to the named parts. A row's cells replace those stored under its keys."""
        parts: dict[str, Any] = {}
        for part, new in rows.items():
            keys, old = _PARTS[part][1], getattr(self, part)
            merged = {tuple(row[key] for key in keys): row for row in old.to_dict("records")}
            for row in new:
                merged.setdefault(tuple(row[key] for key in keys), {}).update(row)
            frame = pd.DataFrame(merged.values())
            parts[part] = frame.reindex(columns=list(dict.fromkeys([*old, *frame])))
        return replace(self, **parts)

    def without(self, datasets: Iterable[str]) -> "MetaBase":
        """Leave out everything about these tables."""
        names = list(datasets)
        frames = {part: getattr(self, part) for part in _PARTS}
        return replace(self, **{part: f[~f.dataset.isin(names)] for part, f in frames.items()})

    def plus(self, other: "MetaBase") -> "MetaBase":
        """Add another meta-base's tables. A name that both use is told apart in the other."""
        taken = {*self.datasets.dataset}
        names = {name: f"{name} (own)" for name in other.datasets.dataset if name in taken}
        parts: dict[str, Any] = {
            part: pd.concat(
                [getattr(self, part), getattr(other, part).replace({"dataset": names})],
                ignore_index=True,
            )
            for part in _PARTS
        }
        return MetaBase(**parts)

    @cached_property
    def trial_results(self) -> pd.DataFrame:
        """The trial fits, indexed by table."""
        return self.trials.set_index("dataset").astype(float)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """The meta-features, indexed by table."""
        return self.meta_features.set_index("dataset").astype(float)

    @cached_property
    def tables(self) -> pd.DataFrame:
        """Shape, family and credit, indexed by table."""
        return self.datasets.set_index("dataset")

    def mean_scores(self, column: str) -> pd.DataFrame:
        """Return the mean over the folds, with a row a table and a column a classifier."""
        return self.scores.groupby(["dataset", "classifier"])[column].mean().unstack().astype(float)


def open_metabase(folder: str | Path | None = None, *, with_shipped: bool = False) -> MetaBase:
    """Return the shipped meta-base, a user's own, or both as one. A changed one is read again."""
    if folder is None:
        return MetaBase.shipped()
    folder = Path(folder).resolve()
    changed = tuple(path.stat().st_mtime_ns for path in sorted(folder.glob("[!.]*.*")))
    return _open(folder, with_shipped, changed)


@lru_cache(maxsize=4)
def _open(folder: Path, with_shipped: bool, _changed: tuple[int, ...]) -> MetaBase:
    own = MetaBase.load(folder)
    return MetaBase.shipped().plus(own) if with_shipped else own
