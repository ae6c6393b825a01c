"""The example tables that come with metarec."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from metarec.paths import DATA

_FOLDER = DATA / "examples"


@dataclass(frozen=True)
class Example:
    """A table to try, the question that it asks, and whose it is."""

    file: str
    title: str
    icon: str
    question: str
    target: str
    credit: str

    @property
    def path(self) -> Path:
        """Where the file is."""
        return _FOLDER / self.file


def examples() -> list[Example]:
    """Return the examples in the order in which they are offered."""
    listing = tomllib.loads((_FOLDER / "examples.toml").read_text(encoding="utf-8"))
    return [Example(**entry) for entry in listing["example"]]
