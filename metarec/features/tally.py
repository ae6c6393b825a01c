"""Rank the distances of a large table by counting them in very narrow bins, with no sorting.

A bin is 1/16,384 of a doubling wide, and notes which of 64 finer steps its distances fell on. A bin
with one step holds ties. In one with several, the comparisons are split evenly, which is right
wherever distances are spread smoothly: Gamma then moves by about 1e-8. Bins where they are not are
counted again, in steps as fine as single precision.
"""

from collections.abc import Iterable

import numpy as np

from metarec.compiled import compiled
from metarec.features.ranking import Extremes, Ranking

_STEPS = 64
_STEP_SHIFT = 32  # of a double's 52 bits, 14 choose the bin and 6 the step
_HALF_STEP = 1 << (_STEP_SHIFT - 1)
_FINE_STEPS, _FINE_SHIFT = 1_024, 28
_BINS = 1 << 18  # sixteen doublings
_MOST_DOUBT = 1e-7
_BETWEEN = 1 << 32  # a bin's two counts share one number

Blocks = Iterable[tuple[np.ndarray, int]]
"""Blocks of distances, each with how many of its columns share its rows' class."""


class Tally(Extremes):
    """Counts distances up to ``longest``, block by block."""

    def __init__(self, longest: float) -> None:
        top_bin = (int(np.float64(longest).view(np.int64)) >> _STEP_SHIFT) // _STEPS + 2
        self._first_step = max(top_bin - _BINS, 0) * _STEPS
        self._bins = np.zeros((_BINS, 2), np.uint64)

    def add(self, block: np.ndarray, own: int) -> None:
        """Count a block's distances."""
        self._take(block, own)
        _count(block.view(np.int64), own, self._first_step, self._bins)

    def ranking(self, again: Blocks) -> Ranking | None:
        """Compare the counts, unless too many distances are too short to be told apart.

        ``again`` yields the same blocks once more. It is used only if the bins hide too much.
        """
        used = np.flatnonzero(self._bins[:, 0])
        counts, steps = self._bins[used].T
        between, within = np.divmod(counts.astype(np.int64), _BETWEEN)
        mixed = np.bitwise_count(steps) > 1
        lowest, highest = np.log2(steps & -steps), np.floor(np.log2(steps))
        middle = self._first_step + used * _STEPS + ((lowest + highest) // 2).astype(np.int64)
        lengths = np.where(used > 0, (middle << _STEP_SHIFT).view(float), 0)

        doubt = within * between * self._doubtful(used, within + between)
        most_doubt = _MOST_DOUBT * within.sum() * between.sum()
        if doubt[used == 0].sum() > most_doubt:
            return None
        if doubt.sum() > most_doubt:
            kept = (doubt == 0) | (used == 0)
            fine_lengths, fine_counts = self._recounted(used[~kept], again)
            order = np.argsort(lengths := np.append(lengths[kept], fine_lengths), kind="stable")
            lengths, counts = lengths[order], np.append(counts[kept], fine_counts)[order]
            mixed = np.append(mixed[kept], np.zeros(len(fine_counts), bool))[order]
            between, within = np.divmod(counts.astype(np.int64), _BETWEEN)

        split, shorter = int(within[mixed] @ between[mixed]) // 2, between.cumsum() - between
        return Ranking(
            n_within=int(within.sum()),
            n_between=int(between.sum()),
            concordant=int(within @ (between.sum() - between.cumsum())) + split,
            discordant=int(within @ shorter) + split,
            above_least=float(lengths @ (within - _first(within + between, within.sum()))),
            below_most=float(
                lengths @ (_first((within + between)[::-1], within.sum())[::-1] - within)
            ),
            longest_within=self.longest_within,
            shortest_between=self.shortest_between,
            longest=max(self.longest_within, float(lengths[-1])),
        )

    def _recounted(self, bins: np.ndarray, blocks: Blocks) -> tuple[np.ndarray, np.ndarray]:
        """Count these bins' distances in single precision. Return each length, and its counts."""
        places = np.full(_BINS, len(bins), np.uint32)  # every other bin shares a spare row
        places[bins] = np.arange(len(bins))
        counts = np.zeros((len(bins) + 1, _FINE_STEPS + 1), np.uint64)
        for block, own in blocks:
            _count_finely(block.view(np.int64), own, self._first_step, places, counts)
        place, step = np.nonzero(counts[:-1])
        start = ((self._first_step + bins[place] * _STEPS) << _STEP_SHIFT) - _HALF_STEP
        return (start + (step << _FINE_SHIFT)).view(float), counts[place, step]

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
            nearest = (row[j] + _HALF_STEP) >> _STEP_SHIFT
            steps[j] = max(nearest - first_step, min(nearest, 1))
        for part, unit in ((steps[i + 1 : own], 1), (steps[own:], _BETWEEN)):
            for step in part:
                place = np.uint64(step) // np.uint64(_STEPS)
                bins[place, 0] += np.uint64(unit)
                bins[place, 1] |= np.uint64(1) << (np.uint64(step) % np.uint64(_STEPS))


@compiled
def _count_finely(
    bits: np.ndarray, own: int, first_step: int, places: np.ndarray, counts: np.ndarray
) -> None:
    start, width = (first_step << _STEP_SHIFT) - _HALF_STEP, np.uint64(_STEPS << _STEP_SHIFT)
    for i in range(len(bits)):
        for part, unit in ((bits[i, i + 1 : own], 1), (bits[i, own:], _BETWEEN)):
            for distance in part:
                above = np.uint64(max(distance - start, 0))
                step = (above % width + np.uint64(1 << (_FINE_SHIFT - 1))) >> np.uint64(_FINE_SHIFT)
                counts[places[above // width], step] += np.uint64(unit)
