"""Grow, prune and apply a C4.5 tree.

A tree is three arrays with a row for each node: ``nodes`` (column or -1 for a leaf, first child,
number of children), ``thresholds`` (NaN where the branches are categories) and ``counts`` (weight
of each class). Stacks stand in for recursion, which numba cannot cache.
"""

import numpy as np

from metarec.classifiers.c45.splitting import TINY, best_split
from metarec.compiled import compiled

COLUMN = 0  # its place in a row of ``nodes``
Tree = tuple[np.ndarray, np.ndarray, np.ndarray]


@compiled
def _branch(value: float, threshold: float) -> int:
    return int(value) if np.isnan(threshold) else int(value > threshold)


@compiled
def _class_weights(y: np.ndarray, n: int, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    counts = np.zeros(n)
    for i in range(len(rows)):
        counts[y[rows[i]]] += weights[i]
    return counts


@compiled
def _divide(
    values: np.ndarray, threshold: float, branches: int, rows: np.ndarray, weights: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return each branch's rows and weights. Rows with a gap are shared in proportion."""
    side, shares = np.full(len(rows), -1), np.zeros(branches)
    for i in range(len(rows)):
        if not np.isnan(values[rows[i]]):
            side[i] = _branch(values[rows[i]], threshold)
            shares[side[i]] += weights[i]
    known, parts = shares.sum(), []
    for branch in range(branches):
        share = shares[branch] / known if known > 0 else 1 / branches
        taken, parted, n = np.empty_like(rows), np.empty_like(weights), 0
        for i in range(len(rows)):
            if side[i] == branch or (side[i] < 0 and share > 0):
                taken[n], parted[n] = rows[i], weights[i] * (share if side[i] < 0 else 1.0)
                n += 1
        parts.append((taken[:n].copy(), parted[:n].copy()))
    return parts


@compiled
def _keep_sorted(orders: np.ndarray, rows: np.ndarray, member: np.ndarray) -> np.ndarray:
    for row in rows:
        member[row] = True
    kept = np.empty((len(orders), len(rows)), orders.dtype)
    for j in range(len(orders) if len(rows) else 0):
        n = 0
        for row in orders[j]:
            if member[row]:
                kept[j, n] = row
                n += 1
    for row in rows:
        member[row] = False
    return kept


@compiled
def grow(
    columns: np.ndarray,
    levels: np.ndarray,
    y: np.ndarray,
    n_classes: int,
    orders: np.ndarray,
    min_rows: float,
) -> Tree:
    """Grow the full tree, then fold up the subtrees that fit the training rows no better."""
    nodes, thresholds, errors = [(-1, 0, 0)], [np.nan], [0.0]
    weight, member = np.ones(len(y)), np.zeros(len(y), np.bool_)
    stack = [(0, np.arange(len(y)), np.ones(len(y)), orders)]
    while stack:
        node, rows, weights, orders = stack.pop()
        counts = _class_weights(y, n_classes, rows, weights)
        total = counts.sum()
        errors[node] = total - counts.max()
        if total < 2 * min_rows - TINY or errors[node] < TINY:
            continue
        for i in range(len(rows)):
            weight[rows[i]] = weights[i]
        j, cut = best_split(columns, levels, y, n_classes, rows, orders, weight, total, min_rows)
        if j < 0:
            continue
        if not levels[j]:  # a threshold is a value that occurs in the data
            below = -np.inf
            for value in columns[j]:
                if below < value <= cut:
                    below = value
            cut = below
        branches = levels[j] if levels[j] else 2
        nodes[node], thresholds[node] = (j, len(nodes), branches), cut
        for part, parted in _divide(columns[j], cut, branches, rows, weights):
            stack.append((len(nodes), part, parted, _keep_sorted(orders, part, member)))
            nodes.append((-1, 0, 0))
            thresholds.append(np.nan)
            errors.append(0.0)

    tree = np.array(nodes)
    for node in range(len(nodes) - 1, -1, -1):
        j, first, branches = nodes[node]
        if j >= 0:
            below = sum(errors[first : first + branches])
            if below >= errors[node] - 1e-3:
                tree[node, COLUMN] = -1
            errors[node] = below
    return tree, np.array(thresholds), np.zeros((len(nodes), n_classes))


@compiled
def pessimistic_errors(counts: np.ndarray, confidence: float, z: float) -> float:
    """Return the upper confidence limit on the errors of a leaf with these class weights."""
    n = counts.sum()
    if n < TINY:
        return 0.0
    errors = n - counts.max()
    at_least_one = max(errors, 1.0)
    if at_least_one + 0.5 >= n:
        extra = max(n - at_least_one, 0.0)
    else:
        f = (at_least_one + 0.5) / n
        spread = z * np.sqrt(f * (1 - f) / n + z * z / (4 * n * n))
        extra = n * (f + z * z / (2 * n) + spread) / (1 + z * z / n) - at_least_one
    if errors < 1:  # the normal curve fails here, and the limit for no error is known exactly
        for_none = n * (1 - confidence ** (1 / n))
        extra = for_none + errors * (extra - for_none)
    return errors + extra


@compiled
def _errors_if_raised(
    tree: Tree,
    columns: np.ndarray,
    y: np.ndarray,
    start: tuple[int, np.ndarray, np.ndarray],
    confidence: float,
    z: float,
) -> float:
    """Estimate a subtree's errors if it had to take all its parent's rows."""
    nodes, thresholds, counts = tree
    errors, stack = 0.0, [start]
    while stack:
        node, rows, weights = stack.pop()
        j, first, branches = nodes[node]
        if j < 0:
            leaf = _class_weights(y, counts.shape[1], rows, weights)
            errors += pessimistic_errors(leaf, confidence, z)
        elif len(rows):
            for i, part in enumerate(
                _divide(columns[j], thresholds[node], branches, rows, weights)
            ):
                stack.append((first + i, part[0], part[1]))
    return errors


@compiled
def prune(tree: Tree, columns: np.ndarray, y: np.ndarray, confidence: float, z: float) -> None:
    """From the leaves up, replace a node by a leaf or by its largest branch if that looks no worse.

    It also fills in the counts.
    """
    nodes, thresholds, counts = tree
    errors = np.zeros(len(nodes))
    stack = [(0, np.arange(len(y)), np.ones(len(y)), False)]
    while stack:
        node, rows, weights, children_done = stack.pop()
        j, first, branches = nodes[node]
        if not children_done:
            for k, weight in enumerate(_class_weights(y, counts.shape[1], rows, weights)):
                counts[node, k] = weight
            errors[node] = pessimistic_errors(counts[node], confidence, z)
            if j >= 0:
                stack.append((node, rows, weights, True))
                parts = _divide(columns[j], thresholds[node], branches, rows, weights)
                for i, part in enumerate(parts):
                    stack.append((first + i, part[0], part[1], False))
            continue
        largest = first
        for child in range(first, first + branches):
            if counts[child].sum() > counts[largest].sum() - TINY:
                largest = child
        as_subtree = errors[first : first + branches].sum()
        as_raised = _errors_if_raised(tree, columns, y, (largest, rows, weights), confidence, z)
        if errors[node] <= min(as_subtree, as_raised) + 0.1 + TINY:
            nodes[node, COLUMN] = -1
        elif as_raised <= as_subtree + 0.1 + TINY:
            for field in range(3):
                nodes[node, field] = nodes[largest, field]
            thresholds[node] = thresholds[largest]
            stack.append((node, rows, weights, False))
        else:
            errors[node] = as_subtree


@compiled
def probabilities(tree: Tree, columns: np.ndarray) -> np.ndarray:
    """Return each row's class shares. A row with a gap takes every branch in proportion."""
    nodes, thresholds, counts = tree
    sizes = np.array([counts[node].sum() for node in range(len(nodes))])
    result = np.zeros((columns.shape[1], counts.shape[1]))
    for row in range(len(result)):
        stack = [(0, 1.0)]
        while stack:
            node, weight = stack.pop()
            j, first, branches = nodes[node]
            if j >= 0 and np.isnan(columns[j, row]):
                for child in range(first, first + branches):
                    if sizes[child] > 0:
                        stack.append((child, weight * sizes[child] / sizes[node]))
                continue
            child = first + _branch(columns[j, row], thresholds[node]) if j >= 0 else -1
            if child >= 0 and sizes[child] > 0:
                stack.append((child, weight))
            else:  # a leaf, or a branch that no training row took
                for k in range(counts.shape[1]):
                    result[row, k] += weight * counts[node, k] / sizes[node]
    return result
