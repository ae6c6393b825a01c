"""Mulay's closeness of two rows, and the way to the positive numbers that it needs."""

import numpy as np
from scipy.special import expit

_LINEAR_WITHIN = 3  # standard deviations


def closeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Compare rows of positive numbers, along the last axis. Smaller is closer.

    The formulas are damaged in our copy of the paper, and this is a reconstruction.
    """
    total = first + second
    p = first.sum(axis=-1, keepdims=True) / total.sum(axis=-1, keepdims=True)
    squared_errors, weights = (p * total - first) ** 2 / (total * p * (1 - p)), np.sqrt(total)
    return np.asarray((squared_errors * weights).sum(axis=-1) / weights.sum(axis=-1))


def to_each(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the closeness of every row to every centre."""
    if len(centres) > len(rows):
        return to_each(centres, rows).T
    return np.column_stack([closeness(rows, centre) for centre in centres])


def positive(scores: np.ndarray) -> np.ndarray:
    """Map standard scores into (0, 1), and put each one's complement beside it.

    Closeness compares proportions, so a row and its double would be the same row. With the
    complements, all rows have the same sum, and size counts as much as shape.
    """
    shares = expit(np.clip(scores / _LINEAR_WITHIN, -20, 20))
    return np.hstack([shares, 1 - shares])
