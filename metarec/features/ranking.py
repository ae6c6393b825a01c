"""Compare every distance within a class with every distance between classes, by sorting both."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import numpy as np

from metarec.compiled import compiled


@dataclass(frozen=True)
class Ranking:
    """What the order of all the distances says.

    Attributes
    ----------
    concordant, discordant : the comparisons in which the within-class distance is the shorter,
        and the longer. Ties count in neither.
    above_least : the within-class distances' sum, less that of as many of the shortest of all.
    below_most : how far that sum falls short of the sum of as many of the longest.
    """

    n_within: int
    n_between: int
    concordant: int
    discordant: int
    above_least: float
    below_most: float
    longest_within: float
    shortest_between: float
    longest: float


class Extremes:
    """The longest distance within a class and the shortest between classes, at full precision."""

    longest_within, shortest_between = 0.0, np.inf

    def _take(self, block: np.ndarray, own: int) -> tuple[np.ndarray, np.ndarray]:
        """Note each row's distances right of the diagonal, and return those within its class.

        The first ``own`` columns share that class.
        """
        corner, later = block[:, : len(block)][_above(len(block))], block[:, len(block) : own]
        self.longest_within = max(self.longest_within, corner.max(initial=0), later.max(initial=0))
        self.shortest_between = min(self.shortest_between, block[:, own:].min(initial=np.inf))
        return corner, later


@cache
def _above(rows: int) -> np.ndarray:
    return ~np.tri(rows, dtype=bool)


class Sorter(Extremes):
    """Keeps one number for each pair of rows, given the classes' sizes.

    Two distances tie if they differ by no more than ``tolerance`` times their length.
    """

    def __init__(self, sizes: np.ndarray, dtype: type[np.floating], tolerance: float = 0) -> None:
        self._tolerance = float(tolerance)
        n_within, n = int((sizes * (sizes - 1) // 2).sum()), int(sizes.sum())
        self._within = self._free_within = np.empty(n_within, dtype)
        self._between = self._free_between = np.empty(n * (n - 1) // 2 - n_within, dtype)

    def add(self, block: np.ndarray, own: int) -> None:
        """Keep a block's distances."""
        for part in self._take(block, own):
            self._free_within = _append(self._free_within, part)
        self._free_between = _append(self._free_between, block[:, own:])

    def ranking(self) -> Ranking:
        """Sort both kinds of distance, and compare them."""
        within, between = self._within, self._between
        within.sort()
        between.sort()
        shorter, not_longer = _count_below(within, between, self._tolerance)
        return Ranking(
            n_within=len(within),
            n_between=len(between),
            concordant=len(within) * len(between) - not_longer,
            discordant=shorter,
            above_least=_gain_by_swapping(within, between),
            below_most=_gain_by_swapping(between, within),
            longest_within=self.longest_within,
            shortest_between=self.shortest_between,
            longest=max(self.longest_within, float(between[-1])),
        )


def _append(free: np.ndarray, values: np.ndarray) -> np.ndarray:
    free[: values.size].reshape(values.shape)[...] = values
    return free[values.size :]


def _gain_by_swapping(kept: np.ndarray, offered: np.ndarray) -> float:
    """How far ``kept``'s sum falls if its longest are swapped for shorter ``offered`` ones."""
    most = min(len(kept), len(offered))
    swaps = bisect_left(range(most), True, key=lambda i: bool(offered[i] >= kept[-1 - i]))
    return float(kept[len(kept) - swaps :].sum(dtype=float) - offered[:swaps].sum(dtype=float))


@compiled
def _count_below(within: np.ndarray, between: np.ndarray, tolerance: float) -> tuple[int, int]:
    """Count the pairs (w, b) with b < w, and with b <= w.

    A cursor moves by the number of hits among the next eight values: a plain merge would
    mispredict a branch at almost every step.
    """
    n, step = np.uint64(len(between)), np.uint64(8)
    below = up_to = total_below = total_up_to = np.uint64(0)
    for w in within:
        hits, low, high = step, w * (1 - tolerance), w * (1 + tolerance)
        while hits == step and below + step <= n:
            hits = np.uint64(0)
            for ahead in range(8):
                hits += np.uint64(between[below + np.uint64(ahead)] < low)
            below += hits
        while hits == step and below < n and between[below] < low:
            below += np.uint64(1)
        up_to = max(up_to, below)
        while up_to < n and between[up_to] <= high:
            up_to += np.uint64(1)
        total_below += below
        total_up_to += up_to
    return int(total_below), int(total_up_to)
