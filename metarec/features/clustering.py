"""The 18 clustering indices of Garcia et al. (2021), with the classes as the clusters.

`docs/meta-features.md` says where these differ from the paper's printed equations, and why.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from metarec.blas import one_blas_thread
from metarec.errors import InputError
from metarec.features.geometry import Geometry, geometry
from metarec.features.information import entropy
from metarec.features.linear import LinearFit
from metarec.features.pairs import pass_over_pairs
from metarec.features.registry import meta_feature
from metarec.features.workbench import NotApplicableError, Workbench

MAX_MATRIX_ROWS = 30_000

Index = Callable[[Geometry], float]
_INDICES: dict[str, Index] = {}


@one_blas_thread()
def clustering_indices(X: Any, y: Any) -> dict[str, float]:
    """Return the 18 clustering indices of a matrix as given, with no scaling or sampling.

    Parameters
    ----------
    X : finite numbers, of shape (rows, columns), with at most 30,000 rows.
    y : each row's class.

    Returns
    -------
    Each index by its key. One that is undefined is NaN; `profile` also gives the reason.
    """
    try:
        X = np.asarray(X, dtype=float)
        classes, names = pd.factorize(pd.Series(np.ravel(y)))
    except (TypeError, ValueError) as error:
        raise InputError(
            "X must hold only numbers. For a table with categories, use profile."
        ) from error
    if X.ndim != 2 or X.size == 0 or len(X) != len(classes):
        raise InputError("X must have rows and columns, and y one class for each row.")
    if not np.isfinite(X).all() or (classes < 0).any():
        raise InputError("X or y has missing or infinite values. Fill them in, or use profile.")
    if len(names) < 2:
        raise InputError("There is only one class. The indices compare two or more.")
    if len(X) > MAX_MATRIX_ROWS:
        raise InputError(
            f"X has more than the limit of {MAX_MATRIX_ROWS:,} rows, and the indices compare every "
            "pair. Take a sample, or use profile, which does."
        )
    order = np.argsort(classes, kind="stable")
    X, classes = X[order], classes[order]
    pairs = pass_over_pairs(X, classes, np.arange(len(X)), ranked=True)
    shape = Geometry.of(X, classes, pairs, LinearFit.of(X, classes))
    values = dict.fromkeys(_INDICES, np.nan)
    for key, compute in _INDICES.items():
        with suppress(NotApplicableError):
            values[key] = float(compute(shape))
    return values


def index(name: str, standard_name: str, source: str) -> Callable[[Index], Index]:
    """Register a function of the geometry, both as an index and as a meta-feature."""

    def register(compute: Index) -> Index:
        @meta_feature(name, standard_name, group="clustering", source=source)
        @wraps(compute)
        def of_table(bench: Workbench) -> float:
            return compute(bench.shared(geometry))

        _INDICES[compute.__name__.rstrip("_")] = compute
        return compute

    return register


@index("Narrowest gap", "Dunn index", "Dunn (1974)")
def vdu(g: Geometry) -> float:
    """The narrowest gap between classes, against the widest class. Higher is better separated."""
    return g.ranking.shortest_between / g.widest_class()


@index("Overlap with the nearest class", "Davies-Bouldin index", "Davies and Bouldin (1979)")
def vdb(g: Geometry) -> float:
    """How much each class spreads into the one most like it. Lower is better separated."""
    g.smallest_gap()
    return float(np.nanmax(np.add.outer(g.radii, g.radii) / g.gaps, axis=1).mean())


@index("Closeness of classmates (Gamma)", "Baker-Hubert gamma", "Baker and Hubert (1975)")
def gamma(g: Geometry) -> float:
    """Whether rows of one class are closer than rows of two classes: 1 always, 0 by chance."""
    agree, disagree = g.ranking.concordant, g.ranking.discordant
    if agree + disagree == 0:
        raise NotApplicableError("no distance within a class differs from one between classes")
    return (agree - disagree) / (agree + disagree)


@index("Closeness of classmates (Tau)", "Tau index", "Rohlf (1974)")
def tau(g: Geometry) -> float:
    """How well being close goes with sharing a class. Higher is better separated."""
    pairs = g.n_within() + g.ranking.n_between
    scale = (g.n_within() * g.ranking.n_between * pairs * (pairs - 1) / 2) ** 0.5
    return float((g.ranking.concordant - g.ranking.discordant) / scale)


@index("Scatter against the closest centres", "Ray-Turi index", "Ray and Turi (1999)")
def ray(g: Geometry) -> float:
    """The scatter within classes, against the gap between the two closest class centres.

    Lower is better separated.
    """
    return g.mean_square / g.smallest_gap() ** 2


@index("Distance between classes", "Mean inter-cluster distance", "Bezdek and Pal (1998)")
def int_(g: Geometry) -> float:
    """The typical distance between rows of two different classes."""
    means = g.distance_sums / np.outer(g.sizes, g.sizes)
    return float(means[np.triu_indices(len(means), 1)].mean())


@index("Fit to the own class", "Silhouette coefficient", "Rousseeuw (1987)")
def sil(g: Geometry) -> float:
    """Whether rows lie nearer their own class than the next: 1 clearly, 0 or less not at all."""
    rows, sums = np.arange(len(g.y)), g.pairs.class_sums
    own = sums[g.y, rows] / np.maximum(g.sizes - 1, 1)[g.y]
    others = sums / g.sizes[:, None]
    others[g.y, rows] = np.inf
    next_class = others.min(axis=0)
    larger = np.maximum(own, next_class)
    defined = (larger > 0) & (g.sizes[g.y] > 1)
    widths = np.divide(next_class - own, larger, out=np.zeros(len(rows)), where=defined)
    return float((np.bincount(g.y, widths) / g.sizes).mean())


@index("Distance within less between", "Point-biserial index", "Milligan (1981)")
def pb(g: Geometry) -> float:
    """Distances within classes less those between them. More negative is better separated."""
    n_within, n_between = g.n_within(), g.ranking.n_between
    within, between = np.trace(g.distance_sums) / 2, np.triu(g.distance_sums, 1).sum()
    difference = within / n_within - between / n_between
    return float(difference * (n_within * n_between) ** 0.5 / (n_within + n_between))


@index("Spread between against within", "Calinski-Harabasz index", "Caliński and Harabasz (1974)")
def ch(g: Geometry) -> float:
    """How far apart the classes are, for the scatter within them. Higher is better separated."""
    g.widest_class()
    n, k = len(g.y), len(g.sizes)
    return (n - k) * g.between_squares / ((k - 1) * n * g.mean_square)


@index("Scatter against the closest rows", "Xie-Beni index", "Xie and Beni (1991)")
def xb(g: Geometry) -> float:
    """The scatter within classes, against their narrowest gap. Lower is better separated."""
    gap = g.nonzero(g.ranking.shortest_between, "two identical rows have different classes")
    return g.mean_square / gap**2


@index("Evenness of the classes", "Relative entropy (class balance)", "Garcia et al. (2021)")
def nre(g: Geometry) -> float:
    """How evenly the rows are shared between the classes. Two equal classes give 1."""
    return entropy(g.sizes)


@index("Looseness of the classes", "C-index", "Hubert and Levin (1976)")
def c_index(g: Geometry) -> float:
    """How loose classes are, from 0 (the closest pairs share a class) to 1 (the farthest do)."""
    span = g.ranking.above_least + g.ranking.below_most
    g.nonzero(span / g.n_within(), "all rows are equally far apart")
    return g.ranking.above_least / span


@index("Total scatter of a class", "Compactness", "Garcia et al. (2021)")
def cm(g: Geometry) -> float:
    """The distances of a class's rows from its centre, added up. It grows with the table."""
    return float((g.sizes * g.radii).mean())


@index("Neighbours from other classes", "Connectivity", "Handl, Knowles and Kell (2005)")
def cn(g: Geometry) -> float:
    """How often the ten nearest rows have another class, added up. Lower is better separated."""
    return g.pairs.connectivity


@index(
    "Scatter within classes",
    "Average scattering (SD index)",
    "Halkidi, Vazirgiannis and Batistakis (2000)",
)
def scat(g: Geometry) -> float:
    """The scatter within a class, against the whole table's. Near 1, classes overlap fully."""
    if not g.overall_variances.any():
        raise NotApplicableError("all rows are identical")
    return float(np.linalg.norm(g.variances, axis=1).mean() / np.linalg.norm(g.overall_variances))


@index(
    "Crowding of the class centres",
    "Total separation (SD index)",
    "Halkidi, Vazirgiannis and Batistakis (2000)",
)
def dis(g: Geometry) -> float:
    """How close together and unevenly spaced the class centres are. Lower is better separated."""
    return float(np.nanmax(g.gaps) / g.smallest_gap() * (1 / np.nansum(g.gaps, axis=1)).sum())


def _misfit(g: Geometry, price: float) -> float:
    """Regress each class's 0/1 mark on the columns, and charge ``price`` for each parameter."""
    n = len(g.y)
    total = g.sizes * (n - g.sizes) / n
    residual = total - (g.fit.class_sums**2).sum(axis=1)
    if g.fit.rank >= n - 1 or (residual <= 1e-12 * total).any():
        raise NotApplicableError("a weighted sum of the columns gives a class exactly")
    return float((n * (np.log(2 * np.pi * residual / n) + 1)).mean() + price * (g.fit.rank + 2))


@index(
    "Misfit of a straight-line model (AIC)", "Akaike information criterion (AIC)", "Akaike (1974)"
)
def aic(g: Geometry) -> float:
    """How badly a weighted sum of the columns fits the classes, with a small charge per column."""
    return _misfit(g, 2)


@index(
    "Misfit of a straight-line model (BIC)",
    "Bayesian information criterion (BIC)",
    "Schwarz (1978)",
)
def bic(g: Geometry) -> float:
    """How badly a weighted sum of the columns fits the classes, with a larger charge per column."""
    return _misfit(g, np.log(len(g.y)))
