"""The names of columns: making them unique, and finding the one that a user means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from metarec.errors import InputError
from metarec.tables.cells import cell_text
from metarec.tables.findings import Finding
from metarec.wording import quote, quote_all, suggest


def _tidy(name: object) -> str:
    return " ".join(unicodedata.normalize("NFC", cell_text(name)).split())


def unique_names(names: Iterable[object]) -> tuple[list[str], list[Finding]]:
    """Give every column a name of its own, as trimmed text."""
    given = [_tidy(name) or f"column {position}" for position, name in enumerate(names, start=1)]
    taken, seen, unique = set(given), Counter[str](), []
    for name in given:
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            name = f"{name} ({seen[name]})"
            taken.add(name)
        unique.append(name)
    repeated = [name for name, times in seen.items() if times > 1]
    if not repeated:
        return unique, []
    renamed = [new for old, new in zip(given, unique, strict=True) if old != new]
    message = (
        f"More than one column is headed {quote_all(repeated)}. "
        f"All are used, the later ones as {quote_all(renamed)}."
    )
    advice = "Give each its own heading to tell them apart."
    return unique, [Finding("duplicate_names", "warning", (*repeated, *renamed), message, advice)]


def find_column(name: object, columns: Iterable[str]) -> str:
    """Return the column that a user means, or refuse and suggest the nearest name."""
    wanted, names = _tidy(name), list(columns)
    if wanted not in names:
        raise InputError(f"The table has no column {quote(wanted)}. {suggest(wanted, names)}")
    return wanted


def name_words(name: str) -> list[str]:
    """Split a heading such as ``customerID`` or ``zip_code`` into its words."""
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|#", name) or [name]
