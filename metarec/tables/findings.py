"""What is worth knowing about a table, as data that every front end shows."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["info", "warning"]


@dataclass(frozen=True)
class Finding:
    """One thing noticed about a table.

    Attributes
    ----------
    kind : a stable key, such as ``"identifier"`` or ``"label_copy"``.
    severity : ``"warning"`` if it may mislead a result, else ``"info"``.
    columns : the columns concerned.
    message : what was found, and what was done about it.
    advice : what the user can do.
    """

    kind: str
    severity: Severity
    columns: tuple[str, ...]
    message: str
    advice: str

    def __str__(self) -> str:
        return f"{self.message} {self.advice}"
