"""One category typed in several ways: Male, male, MALE."""

import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from metarec.tables.findings import Finding
from metarec.wording import quote, quote_all

TRUE_WORDS = frozenset({"true", "t", "1", "yes", "y", "wahr", "vrai", "verdadero", "ja", "oui"})
FALSE_WORDS = frozenset({"false", "f", "0", "no", "n", "falsch", "faux", "falso", "nein", "non"})
_MOST_SPELLINGS = 2_000
_WELL_FILLED = 10


def plain_form(text: str) -> str:
    """What all the spellings of one category have in common."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def variants(
    words: pd.Series, sizes: np.ndarray, name: str, shortest: int = 1
) -> tuple[dict[str, str], list[Finding]]:
    """Map each spelling to the commonest that differs only in case, spacing or a final full stop.

    ``sizes`` counts the rows with each of the ``words``. Those under ``shortest`` letters are left
    alone. In a column of nothing but yes and no, ``Y``, ``Yes`` and ``TRUE`` are one too.
    """
    if len(words) > _MOST_SPELLINGS:
        return {}, []
    totals = Counter[str]()
    for word, size in zip(words.tolist(), sizes.tolist(), strict=True):
        if isinstance(word, str):
            totals[word] += size
    rows = dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))
    forms = {text: plain_form(text) for text in rows}
    if is_yes_or_no := _are_truths(set(forms.values())):
        forms = {text: str(form in TRUE_WORDS) for text, form in forms.items()}
    commonest: dict[str, str] = {}
    changed = {}
    for text, key in forms.items():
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
    alike = "mean the same" if is_yes_or_no else "differ only in case, spacing or a full stop"
    message = (
        f"In {quote(name)}, spellings that {alike} are one value: {quote_all(changed)} counted as "
        f"{quote_all(dict.fromkeys(changed.values()))}."
    )
    advice = "To keep them apart, treat the column as categories."
    return changed, [Finding("merged_spellings", "info", (name,), message, advice)]


def _are_truths(forms: set[str]) -> bool:
    """A whole word must show it: ``t``, ``f``, ``n`` and ``y`` alone may be four codes."""
    both = bool(forms & TRUE_WORDS and forms & FALSE_WORDS)
    return both and forms <= TRUE_WORDS | FALSE_WORDS and max(map(len, forms)) > 1
