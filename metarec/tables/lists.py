"""Tick-all answers and other lists, such as ``1,4`` or ``Email; Phone``."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from operator import methodcaller
from typing import Self

import numpy as np
import pandas as pd

from metarec.portable import Step, pipe
from metarec.tables.cells import in_one, may_be_gaps
from metarec.tables.column_format import ColumnFormat
from metarec.tables.findings import Finding
from metarec.tables.steps import (
    AS_TEXT,
    UNCHANGED,
    by_dtype,
    on_text,
    refuse,
    sub,
)
from metarec.wording import count, quote, quote_all

MAX_OPTIONS = 50
_SEPARATORS = (";", "|", "\n", ",")
_SAMPLE = 2_000
_FEWEST_LISTS = 3
_FEWEST_PAIRS = 6  # of digits: fewer could be decimals that all happen to rise


@dataclass(frozen=True)
class Options(ColumnFormat):
    """A column of lists, which becomes a yes/no feature for each of the commonest ``options``."""

    kind = "list"

    separator: str = ","
    options: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, texts: pd.Series) -> "Options":
        """Choose the separator that most spellings have. A comma may be part of an option."""
        having = {s: int(texts.str.contains(s, regex=False).sum()) for s in _SEPARATORS}
        having[","] //= 4
        return cls(max(having, key=having.__getitem__) if any(having.values()) else ",")

    def read(self, texts: pd.Series) -> pd.Series:
        """Make the spellings that mean 'no value' missing."""
        return texts.mask(may_be_gaps(texts))

    def _tight(self) -> Step:
        """Drop the spaces around options, and the brackets and quotes of Python and JSON."""
        between = re.escape(self.separator)
        return pipe(
            sub(r"""^[\[{] *['"]?|['"]? *[\]}]$""", ""),
            sub(rf"""['"]? *{between} *['"]?""", self.separator),
        )

    def split(self, texts: pd.Series) -> list[list[str]]:
        """Return each spelling's options."""
        return [[o for o in text.split(self.separator) if o] for text in self._tight()(texts)]

    def fitted(self, values: pd.Series) -> tuple[Self, list[Finding]]:
        """Add the options, each in its commonest spelling."""
        sizes, spelled, ticks = values.value_counts(), Counter[str](), Counter[str]()
        for options, rows in zip(self.split(sizes.index.to_series()), sizes, strict=True):
            spelled.update(dict.fromkeys(options, rows))
        commonest: dict[str, str] = {}
        for option in sorted(spelled, key=lambda option: (-spelled[option], option)):
            ticks[commonest.setdefault(option.lower(), option)] += spelled[option]
        options, name = [option for option, _ in ticks.most_common(MAX_OPTIONS)], str(values.name)
        message = (
            f"{quote(name)} holds lists, so it gives a yes/no feature for each of its "
            f"{'commonest ' * (len(ticks) > len(options))}{count(len(options), 'option')}"
            + (f": {quote_all(options, most=4)}." if options else ".")
        )
        advice = "To take each cell as one value, treat the column as categories."
        return replace(self, options=options), [Finding("lists", "info", (name,), message, advice)]

    def parts(self, name: str) -> dict[str, Step]:
        """Whether each option is in the list. An empty cell has none ticked."""
        ready = pipe(methodcaller("fillna", ""), self._tight(), on_text("lower"))
        ends = methodcaller("add", self.separator), methodcaller("radd", self.separator)
        return {
            f"{name} ({option})": pipe(
                ready,
                *ends,
                on_text(
                    "contains",
                    option.lower().center(len(option.lower()) + 2, self.separator),
                    regex=False,
                ),
                methodcaller("astype", float),
            )
            for option in self.options
        }

    def exported(self) -> Step:
        """Take any cell but a decimal, which pandas may have made of a list."""
        why = "pandas has read a list as the decimal {}. Read the file with dtype=str."
        return pipe(
            by_dtype(refuse(pipe(methodcaller("mod", 1), methodcaller("gt", 0)), why), UNCHANGED),
            AS_TEXT,
            methodcaller("mask", may_be_gaps),
        )

    def made_up(self, random: np.random.Generator, rows: int) -> np.ndarray:
        """Tick a third of the options."""
        ticked = random.random((rows, len(self.options))) < 1 / 3
        return np.array([self.separator.join(np.array(self.options)[row]) for row in ticked])


def are_lists(texts: pd.Series) -> bool:
    """Judge a column by its distinct spellings.

    Lists differ in length, and are made of a few options that also come first or alone. That is
    not so of ``Paris, France``, of sentences, or of numbers with a comma.
    """
    marks, letters = ",;|\n", in_one(texts)
    if not any(ord(mark) in letters for mark in marks):
        return False
    if texts.str.contains(f"[{marks}]").sum() < _FEWEST_LISTS:
        return False
    texts = texts.sort_values().iloc[:: len(texts) // _SAMPLE + 1]
    lists = [options for options in Options.of(texts).split(texts) if options]
    longer = [options for options in lists if len(options) > 1]
    if len(longer) < _FEWEST_LISTS or len({len(options) for options in lists}) == 1:
        return False
    if texts.str.fullmatch(r"[^\pL]*").mean() > 0.5 and not _are_lists_of_codes(texts, longer):
        return False
    ticks = Counter(option for options in lists for option in options)
    firsts = {options[0] for options in lists}
    later = [option for options in longer for option in options[1:]]
    return bool(
        np.mean([option in firsts for option in later]) >= 0.6
        and np.mean([len(set(options)) == len(options) for options in longer]) >= 0.9
        and sum(times for _, times in ticks.most_common(MAX_OPTIONS)) >= 0.6 * ticks.total()
        and ticks.total() >= 2 * len(ticks)
    )


def _are_lists_of_codes(texts: pd.Series, longer: list[list[str]]) -> bool:
    """Tell ``1,4`` beside ``1,3,4`` from a decimal comma, and from commas between thousands."""
    if not all(re.fullmatch("0|[1-9][0-9]*", code) for codes in longer for code in codes):
        return False
    as_numbers = texts.str.fullmatch("[0-9]+(?:,[0-9]+)?|[0-9]{1,3}(?:,[0-9]{2,3})*,[0-9]{3}")
    if (~as_numbers & texts.str.contains("[0-9].*[,;|\n].*[0-9]")).sum() >= max(
        2, len(longer) / 20
    ):
        return True
    rising = all(0 < int(codes[0]) < int(codes[1]) < 100 for codes in longer)
    return rising and len(longer) >= _FEWEST_PAIRS
