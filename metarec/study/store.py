"""A study's folder while it is being brought up to date."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from metarec.fingerprints import TOLERANCE, Fingerprint
from metarec.storage import read_frame, write_frame, write_json
from metarec.study.part import Frames, Part
from metarec.study.results import FINGERPRINTS, file_of

_DAMAGED = (OSError, ValueError, KeyError, TypeError)


class Store:
    """The stored rows and fingerprints of these parts. What is damaged counts as missing."""

    def __init__(self, folder: Path, parts: list[Part]) -> None:
        self._folder, self._parts = folder, parts
        self._fingerprints: dict[str, Fingerprint] = {}
        with suppress(*_DAMAGED):
            stored = dict(json.loads((folder / FINGERPRINTS).read_bytes())["parts"])
            self._fingerprints = {
                part.name: Fingerprint(**stored[part.name]) for part in parts if part.name in stored
            }
        self._rows: dict[str, Frames] = {file: {} for part in parts for file in part.files}
        for file, by_part in self._rows.items():
            with suppress(*_DAMAGED):
                by_part.update(list(read_frame(file_of(folder, file)).groupby("part")))

    def holds(self, part: Part) -> bool:
        """Whether there are results of a part, current or not."""
        return all(part.name in self._rows[file] for file in part.files)

    def is_current(self, part: Part) -> bool:
        """Whether today's code would compute a part's stored results from today's inputs."""
        stored = self._fingerprints.get(part.name)
        return self.holds(part) and stored is not None and not stored.outdated(part.fingerprint)

    def rows(self, file: str) -> pd.DataFrame:
        """Return all the parts' rows of one file."""
        by_part = self._rows[file]
        found = [by_part[part.name] for part in self._parts if part.name in by_part]
        return pd.concat(found, ignore_index=True)

    def save(self, part: Part, frames: Frames) -> None:
        """Keep a part's new results."""
        for file in part.files:
            self._rows[file][part.name] = frames[file].assign(part=part.name).round(6)
            self.write(file, self.rows(file))
        self._fingerprints[part.name] = part.fingerprint
        self.write_fingerprints(finished_on=None)

    def has(self, file: str, frame: pd.DataFrame) -> bool:
        """Whether a file holds this table, apart from rounding."""
        try:
            stored = read_frame(file_of(self._folder, file))
        except _DAMAGED:
            return False
        same_shape = list(stored) == list(frame) and len(stored) == len(frame)
        return same_shape and all(_alike(stored[name], frame[name]) for name in frame)

    def write(self, file: str, frame: pd.DataFrame) -> None:
        """Replace one file."""
        write_frame(frame, file_of(self._folder, file))

    def write_fingerprints(self, finished_on: str | None) -> None:
        """Note what each part was computed from and, at the end, the meta-base's `outline`."""
        parts = {name: asdict(self._fingerprints[name]) for name in sorted(self._fingerprints)}
        content, path = {"metabase": finished_on, "parts": parts}, self._folder / FINGERPRINTS
        with suppress(*_DAMAGED):
            if json.loads(path.read_bytes()) == content:
                return
        write_json(content, path)


def _alike(stored: pd.Series, new: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(stored) and pd.api.types.is_numeric_dtype(new):
        return bool(np.allclose(stored, new, rtol=TOLERANCE, atol=1e-9, equal_nan=True))
    return bool(stored.astype("str").equals(new.astype("str").reset_index(drop=True)))
