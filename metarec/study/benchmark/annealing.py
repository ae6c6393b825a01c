"""Choose a subset of features by simulated annealing, after Chavhan and Dharmik (2024).

A subset is scored by how well the nearest rows, measured on it alone, predict a row's targets.
Rows of one group (a family of tables, the documents of a query) are never each other's neighbours.
"""

import numpy as np

from metarec.advice.inputs import correlations

_MOST_NEIGHBOURS = 40
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 1e-2, 2e-4  # as shares of the error with all features


class NeighbourScore:
    """The error of a kNN on a subset of standardised features, with k from the elbow method."""

    def __init__(self, X: np.ndarray, Y: np.ndarray, groups: np.ndarray) -> None:
        self._X, self._Y = X.astype(np.float32), Y.reshape(len(Y), -1)
        self._related = np.where(groups[:, None] == groups, np.inf, 0).astype(np.float32)
        most = min(_MOST_NEIGHBOURS, len(X) // 2)
        nearest = np.argsort(self._distances(np.ones(X.shape[1], dtype=bool)), axis=1)[:, :most]
        means = self._Y[nearest].cumsum(axis=1) / np.arange(1, most + 1)[:, None]
        self.k = elbow(((means - self._Y[:, None]) ** 2).mean(axis=(0, 2))) + 1

    def __call__(self, subset: np.ndarray) -> float:
        nearest = np.argpartition(self._distances(subset), self.k, axis=1)[:, : self.k]
        return float(((self._Y[nearest].mean(axis=1) - self._Y) ** 2).mean())

    def _distances(self, subset: np.ndarray) -> np.ndarray:
        """Squared distances, less each row's own square, which does not change its order."""
        X = self._X[:, subset]
        return np.asarray((X**2).sum(axis=1) - (2 * X) @ X.T + self._related)


def elbow(errors: np.ndarray) -> int:
    """Return the position at which a falling curve lies furthest below its chord."""
    return int(np.argmax(np.linspace(errors[0], errors[-1], len(errors)) - errors))


def anneal(
    score: NeighbourScore, n_features: int, *, steps: int, most: int | None = None
) -> np.ndarray:
    """Return the best subset met, of at most ``most`` features, as a mask.

    A move adds, removes or swaps one feature. One that raises the error by d is taken with
    probability exp(-d / T), and T cools geometrically.
    """
    random, most = np.random.default_rng(0), min(most or n_features, n_features)
    current = random.permutation(n_features) < min(most, max(n_features // 4, 1))
    scale = score(np.ones(n_features, dtype=bool))
    error = least = score(current)
    best = current
    for temperature in scale * np.geomspace(_FIRST_TEMPERATURE, _LAST_TEMPERATURE, steps):
        inside, outside = np.flatnonzero(current), np.flatnonzero(~current)
        moves = {"add": (outside,), "remove": (inside,), "swap": (inside, outside)}
        allowed = {"add": len(inside) < most, "remove": len(inside) > 1, "swap": len(outside) > 0}
        options = [sides for move, sides in moves.items() if allowed[move]]
        if not options:
            break
        proposal = current.copy()
        proposal[[random.choice(side) for side in options[random.integers(len(options))]]] ^= True
        proposed = score(proposal)
        if proposed <= error or random.random() < np.exp((error - proposed) / temperature):
            current, error = proposal, proposed
            if error < least:
                best, least = current, error
    return best


def distinct(X: np.ndarray, most_alike: float = 0.9) -> np.ndarray:
    """Mark the features to keep so that no two are more correlated than this.

    The one that stands for the most others is kept first.
    """
    alike, kept = np.abs(correlations(X)) > most_alike, np.zeros(X.shape[1], dtype=bool)
    for j in np.argsort(-alike.sum(axis=0), kind="stable"):
        kept[j] = alike[j, j] and not alike[j, kept].any()
    return kept
