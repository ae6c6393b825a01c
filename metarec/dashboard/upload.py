"""A visitor's file, how it is to be read, and the results that come from it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import uuid4

from metarec.errors import InputError
from metarec.tables.formats.result import Reading
from metarec.tables.formats.source import named_file, read_cells

Result = TypeVar("Result")


@dataclass
class _Stage:
    """One remembered result. The lock lets a reloaded page wait for work that is under way."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    choices: str | None = None
    result: Any = None


class Results:
    """Results by name, each remembered with the choices behind it."""

    def __init__(self) -> None:
        self._stages: dict[str, _Stage] = {}

    def get(self, name: str, compute: Callable[[], Result], *choices: object) -> Result:
        """Return a result, computing it if any of the choices has changed."""
        stage, given = self._stages.setdefault(name, _Stage()), repr(choices)
        with stage.lock:
            if stage.choices != given:
                stage.choices = stage.result = None
                try:
                    stage.result = compute()
                except InputError as refusal:  # finding out may have been slow, so keep that too
                    stage.result = InputError(str(refusal))
                stage.choices = given
            result: Result = stage.result
        if isinstance(result, InputError):
            raise InputError(str(result))
        return result


@dataclass(eq=False)
class Upload:
    """A file in memory.

    Attributes
    ----------
    file_options : the visitor's arguments for `read_cells`.
    value_options : the visitor's ``decimal`` and ``day_first``.
    last_reading : how it was last read without a refusal, which tells the controls what to offer.
    """

    name: str
    content: bytes = field(repr=False)
    file_options: dict[str, Any] = field(default_factory=dict)
    value_options: dict[str, Any] = field(default_factory=dict)
    last_reading: Reading | None = field(default=None, repr=False)
    id: str = field(default_factory=lambda: uuid4().hex)
    _results: Results = field(default_factory=Results, repr=False)

    def reading(self) -> Reading:
        """The file's cells."""
        self.last_reading = self.remember(
            "reading",
            lambda: read_cells(named_file(self.name, self.content), **self.file_options),
            self.file_options,
        )
        return self.last_reading

    def remember(self, name: str, compute: Callable[[], Result], *choices: object) -> Result:
        """Return the result of that name, computing it if any of the choices has changed."""
        return self._results.get(name, compute, *choices)
