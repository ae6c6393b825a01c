"""The formats of columns of words: categories, and free text."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import le, methodcaller
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from metarec.portable import Step, pipe
from metarec.tables.cells import cell_text, may_be_gaps
from metarec.tables.column_format import ColumnFormat
from metarec.tables.findings import Finding
from metarec.tables.numbers import BOUND, NumberTexts
from metarec.tables.steps import (
    ALL,
    ANY,
    AS_TEXT,
    UNCHANGED,
    but_not,
    by_dtype,
    combine,
    first_of,
    if_else,
    on_text,
    refuse,
    sub,
)
from metarec.tables.variants import FALSE_WORDS, TRUE_WORDS
from metarec.wording import quote_all

_FORM = pipe(  # another program may have saved TRUE as True, or 01234 as 1234.0
    on_text("normalize", "NFKC"),
    on_text("casefold"),
    sub(r"\s+", " "),
    on_text("removesuffix", "."),
    sub(r"^\+?0*([0-9]+(?:[.,][0-9]+)?)$", r"\1"),
    sub(r"^(-?[0-9]+)[.,]([0-9]*[1-9]|)0*$", r"\1.\2"),
    sub(r"^(-?[0-9]+)\.$", r"\1"),
)
_LOST_BY_PANDAS = ("None", "NA", "null", "NULL")
_MOST_ALIASED = 1_000
_EVERYDAY_WORDS = (
    "the not very good bad great poor service price time help order late thanks problem work "
    "people new never again money day love free please call product quality account team"
)


@dataclass(frozen=True)
class Category(ColumnFormat):
    """A column of categories.

    Attributes
    ----------
    known : those seen in training, commonest first.
    complete : whether no cell was empty in training.
    """

    kind = "categorical"

    known: list[str] = field(default_factory=list)
    complete: bool = False

    def fitted(self, values: pd.Series) -> tuple[Self, list[Finding]]:
        """Add the categories."""
        known = values.value_counts().index.tolist()
        return replace(self, known=known, complete=not values.hasnans), []

    def read(self, texts: pd.Series) -> pd.Series:
        """Give trimmed spellings the names that they had in training."""
        return texts if texts.isin(self.known).all() else self._respelled()(texts)

    @cached_property
    def _forms(self) -> list[str]:
        return _FORM(pd.Series(self.known, dtype="str")).tolist()

    def _by_form(self) -> dict[str, str]:
        """Map each form to the commonest category that has it, or that means the same."""
        forms = dict(zip(self._forms[::-1], self.known[::-1], strict=True))
        aliases: dict[str, str] = {}
        if forms.keys() <= TRUE_WORDS | FALSE_WORDS:
            for words in (TRUE_WORDS, FALSE_WORDS):
                for form in sorted(words & forms.keys()):
                    aliases |= dict.fromkeys(sorted(words), forms[form])
        elif len(forms) <= _MOST_ALIASED and any(re.match(r"\W?[0-9]", form) for form in forms):
            # A workbook has 0.1 for 10%, and 5 for $5.
            shown = NumberTexts.of(known := pd.Series(self.known, dtype="str"))
            values = shown.values(shown.proven_decimal() or ".") / (1 + 99 * shown.percent)
            exact = (
                (values.abs() < 1e15) & ~values.duplicated(keep=False) & ~known.str.contains(BOUND)
            )
            aliases = dict(zip(map(cell_text, values[exact]), known[exact], strict=True))
        return aliases | forms

    @property
    def _lost(self) -> list[str]:
        return [name for name in _LOST_BY_PANDAS if name in self.known]

    @property
    def _blank(self) -> str | None:
        """pandas empties the category None. If no cell was empty in training, it is that one."""
        return self._lost[0] if self.complete and len(self._lost) == 1 else None

    def _respelled(self) -> Step:
        known = methodcaller("isin", self.known)
        by_form = methodcaller("map", self._by_form())
        meant = pipe(methodcaller("mask", known), _FORM, by_form, methodcaller("astype", "str"))
        return pipe(
            methodcaller("replace", "", self._blank) if self._blank else UNCHANGED,
            combine(pd.Series.mask, first_of(meant, UNCHANGED), but_not(may_be_gaps, known)),
        )

    def exported(self) -> Step:
        """Respell the cells, and refuse those in which pandas has lost what tells them apart."""
        numbers = Counter(form for form in self._forms if re.fullmatch("-?[0-9.]+", form))
        shared = [form for form, times in numbers.items() if times > 1]
        why = "pandas has read a code as the number {}. Read the file with dtype=str."
        merged = refuse(pipe(AS_TEXT, _FORM, methodcaller("isin", shared)), why)
        rounded = if_else(is_float_dtype, refuse(pipe(abs, partial(le, 2**53)), why), UNCHANGED)
        steps = [by_dtype(pipe(rounded, merged if shared else UNCHANGED), UNCHANGED)]
        if self._lost and not self._blank:
            why = (
                f"pandas cannot tell {quote_all(self._lost)} from an empty cell. "
                "Read the file with keep_default_na=False."
            )
            are_kept = pipe(methodcaller("isin", self._lost), ANY)
            steps.append(if_else(are_kept, UNCHANGED, refuse(pd.isna, why)))
        are_known = pipe(methodcaller("isin", self.known), ALL)
        return pipe(*steps, AS_TEXT, if_else(are_known, UNCHANGED, self._respelled()))

    def made_up(self, random: np.random.Generator, rows: int) -> np.ndarray:
        """Draw from the commonest categories."""
        return random.choice(self.known[:20] or [""], rows)


@dataclass(frozen=True)
class Text(ColumnFormat):
    """A column of free text. ``blanks`` say no more than an empty cell, and pandas empties them."""

    kind = "text"

    blanks: list[str] = field(default_factory=lambda: ["None"])

    def read(self, texts: pd.Series) -> pd.Series:
        """Make the spellings that mean 'no value' missing."""
        return self._emptied()(texts)

    def _emptied(self) -> Step:
        blank = methodcaller("isin", self.blanks)
        return pipe(methodcaller("mask", may_be_gaps), methodcaller("mask", blank))

    def parts(self, name: str) -> dict[str, Step]:
        """The text as ``object``, by which an encoder tells it from categories."""
        return {name: pipe(methodcaller("fillna", ""), methodcaller("astype", object))}

    def exported(self) -> Step:
        """Take any cell."""
        return pipe(AS_TEXT, self._emptied())

    def made_up(self, random: np.random.Generator, rows: int) -> np.ndarray:
        """String everyday words together."""
        return np.array([" ".join(random.choice(_EVERYDAY_WORDS.split(), 8)) for _ in range(rows)])
