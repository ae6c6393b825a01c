"""Two classifiers that see a single column, each scored on one fold.

Both take the column's values, its rows in rising order, each row's rank and class, the number of
classes, and a mark on the rows to test. They learn from the other rows, and return the accuracy.
"""

import numpy as np

from metarec.compiled import compiled
from metarec.features.cart import best_cut


@compiled
def stump(
    values: np.ndarray,
    order: np.ndarray,
    ranks: np.ndarray,
    y: np.ndarray,
    k: int,
    test: np.ndarray,
) -> float:
    """The best single cut, with the commonest class on each side."""
    train, n, counts = np.empty_like(order), 0, np.zeros(k, np.int64)
    for row in order:
        train[n] = row
        n += not test[row]
        counts[y[row]] += not test[row]
    cut, left = best_cut(train[:n], ranks, y, counts, counts.copy(), 0.0)[1], np.zeros(k, np.int64)
    for row in train[:cut]:
        left[y[row]] += 1
        counts[y[row]] -= 1
    border = (values[train[cut - 1]] + values[train[cut]]) / 2 if cut else -np.inf
    below, above, right = left.argmax(), counts.argmax(), 0
    for row in range(len(y)):
        right += test[row] and y[row] == (below if values[row] <= border else above)
    return right / (len(y) - n)


@compiled
def nearest_row(
    values: np.ndarray,
    order: np.ndarray,
    ranks: np.ndarray,
    y: np.ndarray,
    k: int,
    test: np.ndarray,
) -> float:
    """The class of the nearest row. Rows that are equally near share the credit."""
    known, votes = np.empty(len(y)), np.zeros((len(y), k + 1), np.int64)  # last, of all classes
    places, n, last_rank = np.empty(len(y), np.int64), 0, -1
    for row in order:
        if not test[row]:
            n += ranks[row] != last_rank
            known[n - 1], last_rank = values[row], ranks[row]
            votes[n - 1, y[row]] += 1
            votes[n - 1, k] += 1
        places[row] = n - (ranks[row] == last_rank)  # of the first known value that is no lower
    credit, tested = 0.0, 0
    for row in range(len(y)):
        if test[row]:
            sides = max(places[row] - 1, 0), min(places[row], n - 1)
            least = min(abs(known[sides[0]] - values[row]), abs(known[sides[1]] - values[row]))
            right = voters = 0
            for side in sides:
                if abs(known[side] - values[row]) <= least + 1e-9:
                    right, voters = right + votes[side, y[row]], voters + votes[side, k]
            credit, tested = credit + right / voters, tested + 1
    return credit / tested
