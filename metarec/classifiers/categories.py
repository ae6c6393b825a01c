"""One column of categories as numbers: 0/1 columns for the commonest, and statistics for them all.

This is scikit-learn's `OneHotEncoder` and `TargetEncoder` as one look-up table. They compare every
cell in Python, several times over, which takes longer than boosting the table does.
"""

from functools import partial

import numpy as np
import pandas as pd

from metarec.portable import Step

_FOLDS = 5
_PRIOR_ROWS = 10  # a category's mean is drawn towards the table's as if by so many more rows
_MOST_CLASSES = 20  # only the commonest get a column of means


def encode_categories(
    column: pd.Series, y: np.ndarray | None, one_hot: int, target_from: int
) -> tuple[np.ndarray, list[Step]]:
    """Return the training rows' numbers, and the steps that encode a later column.

    Beyond ``one_hot`` categories, the rarest share a 0/1 column. From ``target_from``, each also
    gets how common it is, and its share of each class. A training row's shares come from the other
    folds, so that they do not give its own label away. A gap is a category.
    """
    codes, values = pd.factorize(column, sort=True, use_na_sentinel=False)
    counts = np.bincount(codes)
    # Each look-up table has a last row for unseen categories, which are found at -1.
    if len(values) < one_hot:
        table = np.eye(len(values) + 1, len(values))
    else:
        places = np.full(len(values) + 1, one_hot - 1)
        places[np.sort(np.argsort(counts, kind="stable")[1 - one_hot :])] = np.arange(one_hot - 1)
        table = np.eye(one_hot)[places]
    encoded = table[codes]

    if y is not None and len(values) >= target_from:
        sizes = np.bincount(y)
        classes = np.argsort(-sizes, kind="stable")[int(len(sizes) == 2) : _MOST_CLASSES]
        marks = (y[:, None] == classes).astype(float)
        folds = np.random.default_rng(0).permutation(len(y)) % _FOLDS
        shares = np.empty_like(marks)
        for own in (folds == fold for fold in range(_FOLDS)):
            shares[own] = _shares(codes[~own], marks[~own], len(values))[codes[own]]
        common = np.log(np.append(counts, 1))[:, None]
        common = (common - common[codes].mean()) / max(common[codes].std(), 1)
        table = np.hstack([table, _shares(codes, marks, len(values)), common])
        encoded = np.hstack([encoded, shares, common[codes]])
    known = pd.Index(values, dtype=object)
    return encoded, [known.get_indexer, partial(np.take, table, axis=0)]


def _shares(codes: np.ndarray, marks: np.ndarray, n: int) -> np.ndarray:
    """How far each category's share of each class is from the table's, on the scale of a label."""
    prior = marks.mean(axis=0)
    sums = np.column_stack([np.bincount(codes, mark, n + 1) for mark in (marks - prior).T])
    rows = np.bincount(codes, minlength=n + 1)[:, None] + _PRIOR_ROWS
    return np.asarray(2 * sums / rows / np.sqrt(np.maximum(prior * (1 - prior), 1e-3)))
