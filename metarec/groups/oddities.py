"""Rows that are far from every group, and rows that are almost the same as another."""

import numpy as np
from scipy.spatial import KDTree

_NEAR = 0.01  # of a row's typical distance from the middle


def fence(distances: np.ndarray) -> float:
    """The distance beyond which Tukey would call a row far out, but at least twice the usual."""
    first, third = np.quantile(distances, [0.25, 0.75])
    return float(max(third + 3 * (third - first), 2 * third, 1e-9))


def near_duplicates(rows: np.ndarray) -> np.ndarray:
    """Mark each row that has a twin: equal to it, or a hundred times closer than is typical."""
    distinct, which, copies = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    typical = np.median(np.linalg.norm(distinct - np.median(distinct, axis=0), axis=1))
    gaps, _ = KDTree(distinct).query(distinct, k=[2], distance_upper_bound=_NEAR * typical)
    return np.asarray(((copies > 1) | np.isfinite(gaps[:, 0]))[which])
