"""The meta-base: stored results on many tables, and its files. `data/README.md` has the format."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.errors import InputError
from metarec.fingerprints import Fingerprint
from metarec.paths import DATA
from metarec.storage import read_frame, write_frame, write_json
from metarec.wording import quote

FORMAT_VERSION = 1
HEADER = "metabase.json"
_FINGERPRINTS = "fingerprints.json"


class _Part(NamedTuple):
    file: str
    keys: tuple[str, ...]  # the columns that tell its rows apart
    required: tuple[str, ...] = ()
    indexed: bool = False


_ABOUT = ("family", "rows", "features", "classes", "origin", "commonest_share", "digest")
_PARTS = {
    "tables": _Part("datasets.csv", ("dataset",), _ABOUT, indexed=True),
    "profiles": _Part("meta_features.parquet", ("dataset",), indexed=True),
    "trials": _Part("trials.parquet", ("dataset",), indexed=True),
    "undefined": _Part("undefined.parquet", ("dataset", "key"), ("reason",)),
    "scores": _Part("scores.parquet", ("dataset", "classifier", "fold"), ("cpu_seconds",)),
    "costs": _Part("costs.csv", ("dataset",), ("standard_seconds", "clustering_seconds")),
    "groups": _Part("groups.csv", ("dataset",), ("groups", "agreement")),
    "sketches": _Part("sketches.parquet", ("dataset", "column")),
    "runs": _Part("runs.parquet", ("dataset", "task"), ("stamp", "failure")),
}
PART_OF_FILE = {Path(part.file).stem: name for name, part in _PARTS.items()}
"""The part that each file holds, by the file's name without its ending."""


@dataclass(frozen=True, eq=False)
class MetaBase:
    """Results on a collection of tables.

    The first three parts are indexed by table, and the others name it in a ``dataset`` column.

    Attributes
    ----------
    tables : each table's shape, family and credit.
    profiles : a column for each measure.
    trials : the scores of the trial fits, and their CPU seconds.
    undefined : why a measure is missing.
    scores : the metrics and CPU seconds of each classifier on each fold.
    costs : CPU seconds of the standard and the clustering measures, and of the classic five.
    groups : how many natural groups each table has, and how well they agree with its classes.
    sketches : a few numbers about each column, by which a table is recognised.
    runs : every finished task, and why it failed if it did. Its ``stamp`` joins the digest of the
        prepared table and the id of the task's fingerprint at the time.
    fingerprints : by id. Results from before fingerprints were stored have none.
    versions : the releases of each library that computed any of this.
    fresh_rows : whether the scores come from one third of each table, and all else from the rest.
    most_rows : the size to which larger tables were sampled, if they were.
    """

    tables: pd.DataFrame
    profiles: pd.DataFrame
    trials: pd.DataFrame
    undefined: pd.DataFrame
    scores: pd.DataFrame
    costs: pd.DataFrame
    groups: pd.DataFrame
    sketches: pd.DataFrame
    runs: pd.DataFrame
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    versions: dict[str, list[str]] = field(default_factory=dict)
    fresh_rows: bool = False
    most_rows: int | None = None

    @classmethod
    def empty(cls) -> "MetaBase":
        """Return a meta-base of no tables."""
        parts = {name: pd.DataFrame(columns=[*p.keys, *p.required]) for name, p in _PARTS.items()}
        return cls(**_opened(parts))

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
        file, parts = HEADER, dict[str, Any]()
        try:
            header = json.loads((folder / HEADER).read_bytes())
            version, versions = header["format_version"], header.get("versions", {})
            for name, part in _PARTS.items() if version == FORMAT_VERSION else ():
                frame = read_frame(folder / (file := part.file))
                if not {*part.keys, *part.required} <= set(frame):
                    raise ValueError("a column is missing")
                parts |= _opened({name: frame})
            if version == FORMAT_VERSION and (folder / (file := _FINGERPRINTS)).exists():
                stored = dict(json.loads((folder / file).read_bytes()))
                parts["fingerprints"] = {key: Fingerprint(**one) for key, one in stored.items()}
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
        options = {name: header[name] for name in ("fresh_rows", "most_rows") if name in header}
        return cls(**parts, **options, versions=versions)

    def save(self, folder: Path) -> "MetaBase":
        """Write every part, in an order that does not depend on how the build went. Return that."""
        seconds = self.scores.groupby(["dataset", "classifier"]).cpu_seconds.sum().unstack()
        classic = seconds.reindex(columns=CLASSIC_KEYS).sum(axis=1, skipna=False)
        parts = self._stored()
        parts["costs"] = self.costs.assign(classifiers_seconds=self.costs.dataset.map(classic))
        for name, part in _PARTS.items():
            parts[name] = parts[name].sort_values(list(part.keys), ignore_index=True)
            write_frame(parts[name], folder / part.file)
        fingerprints = {key: asdict(one) for key, one in sorted(self.fingerprints.items())}
        write_json(fingerprints, folder / _FINGERPRINTS)
        write_json(
            {
                "format_version": FORMAT_VERSION,
                "fresh_rows": self.fresh_rows,
                "most_rows": self.most_rows,
                "versions": self.versions,
            },
            folder / HEADER,
        )
        return replace(self, **_opened(parts))

    def with_rows(self, **rows: list[dict[str, Any]]) -> "MetaBase":
        """Add rows to the named parts. A row's cells replace those stored under its keys."""
        parts = self._stored()
        for part, new in rows.items():
            keys, old = _PARTS[part].keys, parts[part]
            merged = {tuple(row[key] for key in keys): row for row in old.to_dict("records")}
            for row in new:
                merged.setdefault(tuple(row[key] for key in keys), {}).update(row)
            frame = pd.DataFrame(merged.values())
            parts[part] = frame.reindex(columns=list(dict.fromkeys([*old, *frame])))
        return replace(self, **_opened(parts))

    def without(self, datasets: Iterable[str]) -> "MetaBase":
        """Leave out everything about these tables."""
        names = list(datasets)
        kept = {part: rows[~rows.dataset.isin(names)] for part, rows in self._stored().items()}
        return replace(self, **_opened(kept))

    def plus(self, other: "MetaBase") -> "MetaBase":
        """Add another meta-base's tables. A name that both use is told apart in the other."""
        names = {name: f"{name} (own)" for name in other.tables.index if name in self.tables.index}
        theirs = other._stored()
        parts = {
            part: pd.concat([ours, theirs[part].replace({"dataset": names})], ignore_index=True)
            for part, ours in self._stored().items()
        }
        return MetaBase(**_opened(parts), fingerprints=self.fingerprints | other.fingerprints)

    def _stored(self) -> dict[str, pd.DataFrame]:
        """Return each part as its file has it, with a ``dataset`` column."""
        return {
            name: getattr(self, name).reset_index(drop=not part.indexed)
            for name, part in _PARTS.items()
        }

    def mean_scores(self, column: str) -> pd.DataFrame:
        """Return the mean over the folds, with a row a table and a column a classifier.

        It is NaN wherever that score was not stored.
        """
        scores = self.scores.reindex(columns=["dataset", "classifier", column])
        return scores.groupby(["dataset", "classifier"])[column].mean().unstack().astype(float)


def _opened(parts: dict[str, pd.DataFrame]) -> dict[str, Any]:
    """Turn parts as their files have them into those of a `MetaBase`."""
    indexed = {name: f.set_index("dataset") for name, f in parts.items() if _PARTS[name].indexed}
    return parts | {name: f if name == "tables" else _numbers(f) for name, f in indexed.items()}


def _numbers(frame: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(frame.to_numpy(float), frame.index, frame.columns)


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
