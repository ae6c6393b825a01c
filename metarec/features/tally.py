"""Rank the distances of a large table by counting them in very narrow bins, with no sorting.

A bin is 1/16,384 of a doubling wide, and notes which of 64 finer steps its distances fell on. A bin
with one step holds ties. In one with several, the comparisons are split evenly, which is right
wherever distances are spread smoothly: Gamma then moves by about 1e-8. Where they are not, the
tally says so, and the distances are sorted after all.
"""

import numpy as np

from metarec.compiled import compiled
from metarec.features.ranking import Ranking

_STEPS = 64
_STEP_SHIFT = 32  # of a double's 52 bits, 14 choose the bin and 6 the step
_BINS = 1 << 18  # sixteen doublings
_MOST_DOUBT = 1e-7
_BETWEEN = 1 << 32  # a bin's two counts share one number


class Tally:
    """Counts distances up to ``longest``, block by block."""

    def __init__(self, longest: float) -> None:
        top_bin = (int(np.float64(longest).view(np.int64)) >> _STEP_SHIFT) // _STEPS + 2
        self._first_step = max(top_bin - _BINS, 0) * _STEPS
        self._bins = np.zeros((_BINS, 2), np.uint64)

    def add(self, block: np.ndarray, own: int) -> None:
        """Take each row's distances right of the diagonal. The first ``own`` share its class."""
        _count(block.view(np.int64), own, self._first_step, self._bins)

    def ranking(self, longest_within: float, shortest_between: float) -> Ranking | None:
        """Compare the counts, unless the bins hide too much of the order."""
        used = np.flatnonzero(self._bins[:, 0])
        between, within = np.divmod(self._bins[used, 0].astype(np.int64), _BETWEEN)
        steps, products = self._bins[used, 1], within * between
        mixed = np.bitwise_count(steps) > 1
        if products[self._doubtful(used, within + between)].sum() > (
            _MOST_DOUBT * within.sum() * between.sum()
        ):
            return None

        lowest, highest = np.log2(steps & -steps), np.floor(np.log2(steps))
        middle = self._first_step + used * _STEPS + ((lowest + highest) // 2).astype(np.int64)
        lengths = np.where(used > 0, (middle << _STEP_SHIFT).view(float), 0)
        split, shorter = int(products[mixed].sum()) // 2, between.cumsum() - between
        return Ranking(
            n_within=int(within.sum()),
            n_between=int(between.sum()),
            concordant=int(within @ (between.sum() - between.cumsum())) + split,
            discordant=int(within @ shorter) + split,
            above_least=float(lengths @ (within - _first(within + between, within.sum()))),
            below_most=float(
                lengths @ (_first((within + between)[::-1], within.sum())[::-1] - within)
            ),
            longest_within=longest_within,
            shortest_between=shortest_between,
            longest=max(longest_within, float(lengths[-1])),
        )

    def _doubtful(self, used: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Mark the bins that mix ties with other distances, or are too short to be told apart."""
        steps = self._bins[used, 1]
        distinct = np.bitwise_count(steps)
        beside = np.minimum(np.append(0, sizes[:-1]), np.append(sizes[1:], 0))
        lumpy = (sizes > 2 * beside + 30) | (distinct < np.minimum(sizes, _STEPS) / 2)
        return np.where(used > 0, lumpy & (distinct > 1), steps > 1)


def _first(sizes: np.ndarray, wanted: int) -> np.ndarray:
    """How many of each bin are among the first ``wanted`` of all."""
    return np.diff(np.minimum(sizes.cumsum(), wanted), prepend=0)


@compiled
def _count(bits: np.ndarray, own: int, first_step: int, bins: np.ndarray) -> None:
    """Numbers above zero are in the order of their bits, so a shift finds a distance's step."""
    steps = np.empty(bits.shape[1], np.uint32)
    for i in range(len(bits)):
        row = bits[i]
        for j in range(len(row)):
            nearest = (row[j] + (1 << (_STEP_SHIFT - 1))) >> _STEP_SHIFT
            steps[j] = max(nearest - first_step, min(nearest, 1))
        for part, unit in ((steps[i + 1 : own], 1), (steps[own:], _BETWEEN)):
            for step in part:
                place = np.uint64(step) // np.uint64(_STEPS)
                bins[place, 0] += np.uint64(unit)
                bins[place, 1] |= np.uint64(1) << (np.uint64(step) % np.uint64(_STEPS))
