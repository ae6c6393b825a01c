"""The accuracy of very simple classifiers, over ten stratified folds.

Each is worked out from sums and sorted columns that the folds share, and gives the answers that
scikit-learn's would. Where rows are equally near, the credit is shared rather than left to chance.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.linalg.lapack import dpotrs, dpstrf

from metarec.compiled import compiled
from metarec.features.cart import Tree, grow, order_and_ranks
from metarec.features.one_column import nearest_row, stump
from metarec.features.pairs import pair_totals
from metarec.features.registry import meta_feature
from metarec.features.workbench import Workbench, matrix, paired_matrix, paired_products, sample

landmark = partial(
    meta_feature,
    group="landmarking",
    over="ten trials",
    source="Bensusan and Giraud-Carrier (2000)",
)


def _held_out(bench: Workbench) -> list[np.ndarray]:
    return [bench.folds == fold for fold in np.unique(bench.folds)]


def fold_trees(bench: Workbench) -> list[Tree]:
    """For each fold, the tree of the other rows. It says which columns matter there."""
    return list(bench.map(partial(grow, bench), [~test for test in bench.shared(_held_out)]))


def _on_one_column(
    bench: Workbench, accuracy: Callable[..., float], columns: Sequence[int | np.integer]
) -> np.ndarray:
    """Score each fold on its own column. Most folds have the same, which is sorted once."""
    used, places = np.unique(np.array(columns), return_inverse=True)
    values, y, k = bench.shared(matrix).T[used], bench.y.astype(np.uint8), len(bench.class_sizes)
    orders, ranks = order_and_ranks(values)
    folds = zip(places, bench.shared(_held_out), strict=True)
    return np.array([accuracy(values[j], orders[j], ranks[j], y, k, test) for j, test in folds])


@landmark("Best single question", "Best decision stump")
def best_node(bench: Workbench) -> np.ndarray:
    """The accuracy of asking just one question, about the most telling column."""
    roots = [max(tree.column[0], 0) for tree in bench.shared(fold_trees)]
    return _on_one_column(bench, stump, roots)


@landmark("Worst single question", "Worst decision stump")
def worst_node(bench: Workbench) -> np.ndarray:
    """The accuracy of asking just one question, about the least useful column."""
    columns = [tree.importances.argmin() for tree in bench.shared(fold_trees)]
    return _on_one_column(bench, stump, columns)


@landmark("Random single question", "Random decision stump")
def random_node(bench: Workbench) -> np.ndarray:
    """The accuracy of asking just one question, about a column picked at random."""
    (column,) = sample(bench.shared(matrix).shape[1], 1)
    return _on_one_column(bench, stump, [column] * len(bench.shared(_held_out)))


@landmark("Nearest row on the best column", "Elite nearest neighbour")
def elite_nn(bench: Workbench) -> np.ndarray:
    """The accuracy of copying the class of the most similar row, going by the best column alone."""
    columns = [tree.importances.argmax() for tree in bench.shared(fold_trees)]
    return _on_one_column(bench, nearest_row, columns)


@landmark("Nearest row", "1-nearest neighbour (1-NN)")
def one_nn(bench: Workbench) -> np.ndarray:
    """The accuracy of copying the class of the most similar row."""
    credit = bench.shared(pair_totals).nearest_agrees
    return np.array([credit[test].mean() for test in bench.shared(_held_out)])


@dataclass(frozen=True)
class _Training:
    """The classes in one fold's training rows, with their sizes, means and squared deviations."""

    test: np.ndarray
    classes: np.ndarray
    sizes: np.ndarray
    means: np.ndarray
    squares: np.ndarray


def _trainings(bench: Workbench, X: np.ndarray) -> list[_Training]:
    tests, k = bench.shared(_held_out), len(bench.class_sizes)
    sizes, sums, squares = np.zeros((k, len(tests))), *np.zeros((2, k, len(tests), X.shape[1]))
    centres = np.empty((k, X.shape[1]))
    for c in range(k):
        rows = slice(*np.searchsorted(bench.y, [c, c + 1]))
        trains = 1.0 - np.array([test[rows] for test in tests])
        centres[c] = X[rows].mean(axis=0)
        deviations = X[rows] - centres[c]
        sizes[c] = trains.sum(axis=1)
        sums[c] = trains @ deviations
        squares[c] = trains @ np.square(deviations, out=deviations)
    trainings = []
    for fold, test in enumerate(tests):
        present = np.flatnonzero(sizes[:, fold])
        n = sizes[present, fold]
        shifts = sums[present, fold] / n[:, None]
        own = np.maximum(squares[present, fold] - n[:, None] * shifts**2, 0)
        trainings.append(_Training(test, present, n, centres[present] + shifts, own))
    return trainings


def _accuracy(bench: Workbench, training: _Training, log_likelihoods: np.ndarray) -> float:
    likeliest = np.round(log_likelihoods + np.log(training.sizes), 9).argmax(axis=1)
    return float((training.classes[likeliest] == bench.y[training.test]).mean())


@landmark("Columns taken one by one", "Gaussian naive Bayes")
def naive_bayes(bench: Workbench) -> np.ndarray:
    """The accuracy of weighing each column's evidence separately (naive Bayes)."""
    X, scores = bench.shared(matrix), []
    floor = 1e-9 * (1 if bench.standardise else X.var(axis=0).max() or 1)
    for training in _trainings(bench, X):
        variances = training.squares / training.sizes[:, None] + floor
        surprise = _surprise(X.T, np.flatnonzero(training.test), training.means, 1 / variances)
        surprise += np.log(variances).sum(axis=1)[:, None]
        scores.append(_accuracy(bench, training, -0.5 * surprise.T))
    return np.array(scores)


@compiled
def _surprise(
    columns: np.ndarray, rows: np.ndarray, means: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """For each class and row, the weighted sum of the squared deviations from the class's means."""
    total, values = np.zeros((len(means), len(rows))), np.empty(len(rows))
    for j in range(len(columns)):
        for i in range(len(rows)):
            values[i] = columns[j, rows[i]]
        for c in range(len(means)):
            mean, weight = means[c, j], weights[c, j]
            for i in range(len(rows)):
                total[c, i] += (values[i] - mean) ** 2 * weight
    return total


@landmark("Straight borders", "Linear discriminant analysis (LDA)")
def linear_discr(bench: Workbench) -> np.ndarray:
    """The accuracy of separating the classes with straight lines (linear discriminant analysis)."""
    X, products, scores = bench.shared(paired_matrix), bench.shared(paired_products), []
    for training in _trainings(bench, X):
        tested, means, n = X[training.test], training.means, training.sizes
        spread = np.sqrt(training.squares.sum(axis=0))
        scale = np.where(spread > 1e-6, 1 / spread, 0.0)
        within = products - tested.T @ tested - (means.T * n) @ means
        middle = n @ means / n.sum()
        centres = (means - middle) * scale
        weights = _least_solution(within * np.outer(scale, scale), centres.T)
        nearness = (tested - middle) @ (scale[:, None] * weights)
        nearness -= 0.5 * (centres.T * weights).sum(axis=0)
        scores.append(_accuracy(bench, training, nearness * (n.sum() - len(n))))
    return np.array(scores)


def _least_solution(correlations: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Multiply by the pseudo-inverse, leaving out the directions that scikit-learn does.

    Where no direction is near that limit, a pivoted Cholesky factor does it far more cheaply.
    """
    upper, order, rank, _ = dpstrf(correlations, tol=1e-11)
    if rank == 0 or upper[rank - 1, rank - 1] ** 2 < 1e-4:
        sizes, directions = np.linalg.eigh(correlations)
        whiten = directions[:, sizes > 1e-8] / np.sqrt(sizes[sizes > 1e-8])
        return np.asarray(whiten @ (whiten.T @ b))
    if rank == len(b):
        return np.asarray(dpotrs(upper, b[order - 1])[0][np.argsort(order)])
    factor = np.triu(upper[:rank])[:, np.argsort(order)]
    inner = lu_factor(factor @ factor.T, check_finite=False)
    return np.asarray(factor.T @ lu_solve(inner, lu_solve(inner, factor @ b)))
