"""The ways to group a prepared table's rows, and the numbers that they work on."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.pipeline import make_pipeline

from metarec.classifiers.encoding import Encoder
from metarec.errors import InputError
from metarec.groups.icnbcf import ICNBCF
from metarec.tables.dataset import Dataset
from metarec.tables.repeats import row_keys
from metarec.text.lsa import with_lsa_components
from metarec.wording import quote, suggest

METHODS = {"kmeans": "k-means", "icnbcf": "ICNBCF"}
DEFAULT_METHOD = "kmeans"

LEARNT_FROM = 5_000
_JUDGED_ON = 1_000
_MOST_GROUPS = 10
_MOST_COLUMNS = 100
_LSA_COMPONENTS = 5
_CELLS_AT_A_TIME = 2_000_000


def as_points(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Return each row as numbers, and a shuffled order of the rows that the file's has no part in.

    Numbers are standardised, a category is 0 or 1, and over 100 columns are reduced by PCA.
    """
    features = with_lsa_components(dataset, _LSA_COMPONENTS)
    features = features.fillna(features.median(numeric_only=True))  # or gaps would make groups
    order = np.argsort(row_keys(features), kind="stable")
    order = order[np.random.default_rng(0).permutation(len(order))]
    step = max(_CELLS_AT_A_TIME // features.shape[1], 500)
    sample, encode = features.iloc[order[: min(step, LEARNT_FROM)]], Encoder()
    steps = make_pipeline(encode)
    if (encoded := steps.fit_transform(sample)).shape[1] > _MOST_COLUMNS:
        reduce = PCA(min(_MOST_COLUMNS, len(sample)), random_state=0).fit(encoded)
        steps = make_pipeline(encode, reduce)
    step = min(step, 20_000)
    parts = [steps.transform(features.iloc[at : at + step]) for at in range(0, len(order), step)]
    return np.vstack(parts), order


def group_numbers(
    points: np.ndarray, order: np.ndarray, method: str, threshold: float | None = None
) -> np.ndarray:
    """Learn groups from the first rows in ``order``, and number them from 1, largest first."""
    if method not in METHODS:
        raise InputError(f"There is no grouping method {quote(method)}. {suggest(method, METHODS)}")
    if threshold is not None and method != "icnbcf":
        raise InputError("Only the method icnbcf takes a threshold.")
    if method == "icnbcf":
        model = ICNBCF(threshold, standardise=False)
        model.fit(points[order[: model.first_rows]])
    else:
        model = with_clearest_count(kmeans, points[order[:LEARNT_FROM]])
    parts = np.array_split(points, points.size // _CELLS_AT_A_TIME + 1)
    labels = np.concatenate([model.predict(part) for part in parts])
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels] + 1


def kmeans(count: int) -> KMeans:
    """Return k-means for so many groups."""
    return KMeans(count, n_init=3, random_state=0)


def with_clearest_count(make: Callable[[int], BaseEstimator], points: np.ndarray) -> BaseEstimator:
    """Fit a method for 2 to 10 groups, and keep the fit with the best silhouette.

    Splitting off a few outliers has a fine silhouette and says nothing, so such a fit comes last.
    """
    distances = pairwise_distances(points[:_JUDGED_ON])

    def merit(model: BaseEstimator) -> float:
        labels = model.labels_[:_JUDGED_ON]
        lopsided = np.bincount(labels).max() > 0.95 * len(labels)
        return distinctness(distances, labels) - 2 * lopsided

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than groups
        counts = range(2, max(min(_MOST_GROUPS, len(points) // 5), 2) + 1)
        return max((make(count).fit(points) for count in counts), key=merit)


def distinctness(distances: np.ndarray, labels: np.ndarray) -> float:
    """The mean silhouette, or 0 where there is only one group or no two rows share one."""
    if not 1 < len(np.unique(labels)) < len(labels):
        return 0.0
    return float(silhouette_score(distances, labels, metric="precomputed"))
