"""How long work tells a front end where it is."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """``done`` of ``total`` steps of a stage, which is about ``share`` of its work."""

    stage: str
    done: int
    total: int
    share: float


Report = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """Tell no one."""
