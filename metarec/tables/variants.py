"""One category typed in several ways: Male, male, MALE."""

import unicodedata

import pandas as pd

from metarec.tables.findings import Finding
from metarec.wording import quote, quote_all

_MOST_SPELLINGS = 2_000
_WELL_FILLED = 10


def plain_form(text: str) -> str:
    """What all the spellings of one category have in common."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def variants(
    sizes: pd.Series, name: str, shortest: int = 1
) -> tuple[dict[str, str], list[Finding]]:
    """Map each spelling to the commonest that differs only in case, spacing or a final full stop.

    ``sizes`` gives the rows with each spelling. Those under ``shortest`` letters are left alone.
    """
    if len(sizes) > _MOST_SPELLINGS:
        return {}, []
    rows = dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0])))
    commonest: dict[str, str] = {}
    changed = {}
    for text in rows:
        key = plain_form(text)
        if len(key) >= shortest and commonest.setdefault(key, text) != text:
            changed[text] = commonest[key]
    # Phonetic codes such as hid and hId: well-filled pairs that all differ inside the word.
    is_notation = len(changed) > 1 and all(
        old[0] == new[0]
        and old[0].islower()
        and len(old) == len(new)
        and 2 * rows[old] > rows[new] >= _WELL_FILLED
        for old, new in changed.items()
    )
    if not changed or is_notation:
        return {}, []
    message = (
        f"In {quote(name)}, spellings that differ only in case, spacing or a full stop are one "
        f"value: {quote_all(changed)} counted as {quote_all(dict.fromkeys(changed.values()))}."
    )
    advice = "To keep them apart, set the column's kind to categorical."
    return changed, [Finding("merged_spellings", "info", (name,), message, advice)]
