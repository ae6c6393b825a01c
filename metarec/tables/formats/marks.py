"""A block of cells, each marked as a figure, a word or a gap: what a table's layout is seen by."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from metarec.tables.cells import gaps_among_numbers
from metarec.tables.dates import look_like_dates
from metarec.tables.numbers import NumberTexts

_MOST_COLUMNS_EXAMINED = 200


@dataclass(frozen=True)
class Marks:
    """Arrays of one shape. A figure is a number or a date, and only numbers have ``values``."""

    texts: np.ndarray
    values: np.ndarray
    figures: np.ndarray
    words: np.ndarray

    @classmethod
    def of(cls, texts: np.ndarray) -> "Marks":
        """Examine a matrix of text."""
        flat = pd.Series(texts.ravel(), dtype="str").str.strip()
        numbers = NumberTexts.of(flat)
        figures = numbers.fits["."] | numbers.fits[","] | look_like_dates(flat)
        values = numbers.values(numbers.proven_decimal() or ".")
        parts = flat, values, figures, ~figures & ~gaps_among_numbers(flat)
        return cls(*(part.to_numpy().reshape(texts.shape) for part in parts))

    def __getitem__(self, rows: int | slice) -> "Marks":
        return Marks(self.texts[rows], self.values[rows], self.figures[rows], self.words[rows])

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def numeric(self) -> np.ndarray:
        """Mark the columns that hold figures."""
        return np.asarray(self.figures.sum(axis=0) > 4 * self.words.sum(axis=0))


def examined(width: int) -> np.ndarray:
    """Choose the columns to go by. In a very wide table, the ends hold the names and the label."""
    places, half = np.arange(width), _MOST_COLUMNS_EXAMINED // 2
    return places[(places < half) | (places >= width - half)]
