"""ICNBCF's first phase: groups of rows closer than a threshold, and the choice of threshold."""

from dataclasses import dataclass

import numpy as np

from metarec.groups.closeness import closeness, to_each

_MOST_LEADERS = 60
_SMALLEST_SHARE = 0.03
_SETTLING_ROUNDS = 10
_PAIRS = 2_000
_QUANTILES = np.linspace(0.1, 0.9, 9)


@dataclass(frozen=True)
class Grouping:
    """Each row's group, and the groups' centres, as found under a threshold."""

    threshold: float
    labels: np.ndarray
    centres: np.ndarray


def form_groups(rows: np.ndarray, threshold: float, most: int, smallest: float) -> Grouping | None:
    """Let each row join the closest group within the threshold, or start one. Then settle.

    Groups with fewer than ``smallest`` rows are dissolved. Gives up, with None, if more than
    ``most`` are started.
    """
    centres, sizes = rows[:1].copy(), [1]
    for row in rows[1:]:
        found = closeness(centres, row)
        if found[nearest := found.argmin()] < threshold:
            sizes[nearest] += 1
            centres[nearest] += (row - centres[nearest]) / sizes[nearest]
        elif len(sizes) == most:
            return None
        else:
            centres, sizes = np.vstack([centres, row]), [*sizes, 1]
    return Grouping(threshold, *_settled(rows, centres, smallest))


def _settled(
    rows: np.ndarray, centres: np.ndarray, smallest: float
) -> tuple[np.ndarray, np.ndarray]:
    """Move rows to their closest centre, which undoes much of the luck of their order."""
    labels = np.full(len(rows), -1)
    for _ in range(_SETTLING_ROUNDS):
        found = to_each(rows, centres)
        sizes = np.bincount(found.argmin(axis=1), minlength=len(centres))
        nearest = found[:, sizes >= np.clip(smallest, 1, sizes.max())].argmin(axis=1)
        if np.array_equal(nearest, labels):
            break
        labels = nearest
        centres = np.array(
            [rows[labels == group].mean(axis=0) for group in range(labels.max() + 1)]
        )
    return labels, centres


def best_grouping(rows: np.ndarray) -> Grouping:
    """Try thresholds across the closeness of pairs of rows, and keep the best grouping."""
    pairs = np.random.default_rng(0).integers(len(rows), size=(2, _PAIRS))
    typical = closeness(*rows[pairs])
    best = Grouping(typical.max() + 1e-12, np.zeros(len(rows), int), rows.mean(axis=0)[None])
    if not typical.any():
        return best
    for threshold in np.unique(np.quantile(typical[typical > 0], _QUANTILES))[::-1]:
        grouping = form_groups(rows, threshold, _MOST_LEADERS, _SMALLEST_SHARE * len(rows))
        if grouping is None:
            break
        best = max(best, grouping, key=lambda found: merit(rows, found))
    return best


def merit(rows: np.ndarray, grouping: Grouping) -> float:
    """The Dunn index, times the root of the variance between groups over that within them.

    The index is the gap between the two closest centres, over the spread of the widest group. The
    variance between groups is divided by one less than their number, or more would always win.
    """
    labels, centres = grouping.labels, grouping.centres
    if len(centres) < 2:
        return 0.0
    to_own = closeness(rows, centres[labels])
    spreads = np.bincount(labels, to_own) / np.bincount(labels)
    gap = to_each(centres, centres)[np.triu_indices(len(centres), 1)].min()
    dunn = np.sqrt(gap / max(spreads.max(), 1e-12))
    within, total = max(to_own.mean(), 1e-12), closeness(rows, rows.mean(axis=0)).mean()
    return float(dunn * np.sqrt(max(total - within, 0) / (len(centres) - 1) / within))
