"""A unit of the study's work: one method's predictions for tables that were held out."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from joblib import Parallel

METHOD_VERSION = 1
"""Raise it when the experiment changes in a way that the regressors' settings do not show."""

Frames = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Part:
    """``stamp`` changes with its inputs. ``compute`` gives ``predictions`` and ``extras``."""

    name: str
    stamp: str
    effort: int
    compute: Callable[[Parallel], Frames]
    extras: tuple[str, ...] = ()


def digest(*inputs: object) -> str:
    """A short text that changes with any of the inputs."""
    texts = [
        i.to_csv(float_format="%.6g", lineterminator="\n") if hasattr(i, "to_csv") else repr(i)
        for i in inputs
    ]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
