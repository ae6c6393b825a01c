"""Small helpers for the sentences that the library writes."""

from collections.abc import Iterable
from difflib import get_close_matches


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Write '1 row' or '1,200 rows'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quote(value: object, longest: int = 80) -> str:
    """Put a user's name or value in quotes, cut short if it would swamp the sentence."""
    text = str(value)
    return f"“{text if len(text) <= longest else text[: longest - 1] + '…'}”"


def join(words: Iterable[str]) -> str:
    """Write 'a, b and c'."""
    *rest, last = words
    return f"{', '.join(rest)} and {last}" if rest else last


def quote_all(values: Iterable[object], most: int = 8) -> str:
    """Quote the first few values, and count the rest."""
    quoted = [quote(value) for value in values]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return join(quoted)


def suggest(name: str, choices: Iterable[str]) -> str:
    """Name the choice nearest to a mistyped name, or else list the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {quote(by_folded[nearest[0]])}?"
    return f"The choices are {quote_all(by_folded.values(), most=20)}."


def figure(value: float) -> str:
    """Write a measure with about three digits that matter."""
    if value != value:
        return "missing"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def duration(seconds: float) -> str:
    """Write a time roughly, in a unit that suits it."""
    if seconds < 0.1:
        return "under 0.1 s"
    for size, unit in ((86_400, "days"), (3_600, "h"), (60, "min")):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
