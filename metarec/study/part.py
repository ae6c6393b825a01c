"""A unit of the study's work, and how to tell whether its stored results are current."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from joblib import Parallel

from metarec.fingerprints import Fingerprint

Frames = dict[str, pd.DataFrame]
_SAMPLED_ROWS = 9


@dataclass(frozen=True)
class Part:
    """Something that takes a while to compute, such as one method's held-out predictions.

    Attributes
    ----------
    inputs : what it is computed from.
    probe : runs the same code, quickly: as a rule, on the made-up meta-base of `probe.py`.
    compute : gives rows for each of ``files``.
    effort : a guess at its relative cost.
    """

    name: str
    inputs: tuple[object, ...]
    probe: Callable[[], Frames]
    compute: Callable[[Parallel], Frames]
    effort: int
    files: tuple[str, ...] = ("predictions",)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """Its inputs, and how today's code behaves on the probe."""
        found = self.probe()
        results = {
            f"{file}.{name}": _condensed(column)
            for file in self.files
            for name, column in found[file].items()
        }
        return Fingerprint.of(*self.inputs, probes={"probe": results})


def _condensed(column: pd.Series) -> list[object]:
    """The length, some evenly spaced values and, of numbers, the total size."""
    rows = np.unique(np.linspace(0, len(column) - 1, _SAMPLED_ROWS).astype(int))
    total = [column.abs().sum()] if pd.api.types.is_float_dtype(column) else []
    return [len(column), *column.iloc[rows], *total]
