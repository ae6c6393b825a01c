"""Tell whether a stored result is what today's code would compute, without computing it again.

A fingerprint holds a hash of the result's inputs, and what the code gave on a few small, made-up
probes. Behaviour is compared, never source, so a refactoring voids nothing, while a changed
definition or library release does.
"""

import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

TOLERANCE = 2e-4
"""Processors round differently, and a solver that stops when close enough magnifies that."""
_PROBES_TO_FORGIVE_ONE = 4

Value = float | str | None


def hash_of(*inputs: object) -> str:
    """Return a short text that changes with any of these frames, arrays and plain values."""
    return hashlib.sha256("\0".join(map(_as_text, inputs)).encode()).hexdigest()[:16]


def _as_text(value: object) -> str:
    if isinstance(value, pd.DataFrame | pd.Series):
        return str(value.to_csv(float_format="%.6g", lineterminator="\n"))
    if isinstance(value, Mapping):
        return repr(sorted((str(key), _as_text(item)) for key, item in value.items()))
    if isinstance(value, list | tuple):
        return repr([_as_text(item) for item in value])
    if isinstance(value, np.ndarray | np.generic):
        return _as_text(value.tolist())
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))  # a function shows its address


@dataclass(frozen=True)
class Fingerprint:
    """What a result was computed from, and how the code behaved at the time.

    Store it as ``dataclasses.asdict(fingerprint)``, which is strict JSON, and read it back with
    ``Fingerprint(**stored)``.

    Attributes
    ----------
    inputs : a hash of what must be exactly the same, such as params.
    probes : for each probe, the values of each named result. They need only be close.
    """

    inputs: str
    probes: dict[str, dict[str, list[Value]]]

    @classmethod
    def of(cls, *inputs: object, probes: Mapping[str, Any]) -> "Fingerprint":
        """Take one. Each probe's results are a frame, or a mapping of names to values or arrays."""
        results = {
            probe: {str(name): _plain(values) for name, values in found.items()}
            for probe, found in probes.items()
        }
        return cls(hash_of(*inputs), results)

    @property
    def names(self) -> set[str]:
        """The names of the results."""
        return {name for results in self.probes.values() for name in results}

    def changed(self, today: "Fingerprint") -> set[str]:
        """Return the names of the stored results that today's code would not give.

        A result that only one side has is not compared, so adding one voids no other. Rounding
        can tip a tie in a tree, so of four or more probes one alone may differ.
        """
        if self.inputs != today.inputs or self.probes.keys() != today.probes.keys():
            return self.names
        shared = self.names & today.names
        differing = [
            {name for name in shared if not _close(old.get(name), today.probes[probe].get(name))}
            for probe, old in self.probes.items()
        ]
        forgiven = len(self.probes) >= _PROBES_TO_FORGIVE_ONE
        return set[str]().union(*differing) if sum(map(bool, differing)) > forgiven else set()

    def outdated(self, today: "Fingerprint") -> set[str]:
        """Return the names of today's results that have changed, or were never stored."""
        return today.names - (self.names - self.changed(today))


def _plain(values: Any) -> list[Value]:
    return [_plain_value(value) for value in np.ravel(np.asarray(values, dtype=object))]


def _plain_value(value: Any) -> Value:
    if pd.isna(value):
        return None
    if isinstance(value, int | float | np.number | np.bool_) and math.isfinite(value):
        return float(f"{float(value):.7g}")
    return str(value)


def _close(old: list[Value] | None, new: list[Value] | None) -> bool:
    if old is None or new is None or len(old) != len(new):
        return old == new
    return all(
        math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
        if isinstance(a, float) and isinstance(b, float)
        else a == b
        for a, b in zip(old, new, strict=True)
    )
