"""A block of cells, each marked as a figure, a word or a gap: what a table's layout is seen by."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metarec.tables.cells import gaps_among_numbers
from metarec.tables.dates import look_like_dates
from metarec.tables.numbers import NumberTexts

_MOST_COLUMNS_EXAMINED = 200
_CURRENCY = r"(?:[$€£¥₹₩₽₺]|R\$|US\$|EUR|USD|GBP|CHF|kr\.?|zł|Kč)"
# Looser than the reading of numbers, and far quicker: here only a cell's shape matters.
_NUMBER = re.compile(
    rf"(?:['(+−–-]|{_CURRENCY}\s?)*[.,]?\d[\d.,:'’\s]*(?:[eE][+-]?\d+| ?[aApP][mM])?"
    rf"\s?(?:{_CURRENCY}|%)?[)-]?|[+-]?(?i:inf|infinity|∞)"
)


@dataclass(frozen=True)
class Marks:
    """Arrays of one shape. A figure is a number, a time or a date."""

    texts: np.ndarray
    figures: np.ndarray
    words: np.ndarray

    @classmethod
    def of(cls, texts: np.ndarray) -> "Marks":
        """Examine a matrix of text."""
        codes, distinct = pd.factorize(texts.ravel())
        trimmed = np.array([text.strip() for text in distinct], dtype=object)
        figures = np.array([len(t) < 50 and bool(_NUMBER.fullmatch(t)) for t in trimmed], bool)
        others, words = pd.Series(trimmed[~figures], dtype="str"), ~figures
        words[words] = ~gaps_among_numbers(others)
        if others.str.contains("[0-9]{2}").any():
            figures[~figures] = look_like_dates(others)
        parts = trimmed, figures, words & ~figures
        return cls(*(part[codes].reshape(texts.shape) for part in parts))

    def __getitem__(self, rows: int | slice) -> "Marks":
        return Marks(self.texts[rows], self.figures[rows], self.words[rows])

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def numeric(self) -> np.ndarray:
        """Mark the columns that hold figures."""
        return np.asarray(self.figures.sum(axis=0) > 4 * self.words.sum(axis=0))


def numbers_in(texts: np.ndarray | pd.Series) -> np.ndarray:
    """Read the cells that are numbers. The others are NaN."""
    numbers = NumberTexts.of(pd.Series(texts, dtype="str").str.strip())
    return np.asarray(numbers.values(numbers.proven_decimal() or "."))


def examined(width: int) -> np.ndarray:
    """Choose the columns to go by. In a very wide table, the ends hold the names and the label."""
    places, half = np.arange(width), _MOST_COLUMNS_EXAMINED // 2
    return places[(places < half) | (places >= width - half)]
