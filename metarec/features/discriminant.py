"""The statistical measures of how well weighted sums of the columns tell the classes apart."""

import numpy as np

from metarec.features.linear import linear_fit
from metarec.features.statistical import statistical
from metarec.features.workbench import NotApplicableError, Workbench


@statistical(
    "Straight-line link to the class",
    "Canonical correlation",
    over="separating directions",
    source="Kalousis (2002)",
)
def can_cor(bench: Workbench) -> np.ndarray:
    """How well a weighted sum of the columns follows the classes, from 0 to 1."""
    fit = bench.shared(linear_fit)
    if fit.rank == 0:
        raise NotApplicableError("no column of numbers varies")
    return fit.canonical_correlations


@statistical(
    "Separating directions", "Number of discriminant functions", source="Lindner and Studer (1999)"
)
def nr_disc(bench: Workbench) -> int:
    """How many independent weighted sums of the columns can be used to tell the classes apart."""
    return len(bench.shared(can_cor))


@statistical("Variation within classes", "Wilks' lambda", source="Lindner and Studer (1999)")
def w_lambda(bench: Workbench) -> float:
    """The share of variation that the classes leave unexplained. Near 0, they differ clearly."""
    return float(np.prod(1 - bench.shared(can_cor) ** 2))


@statistical("Variation between classes", "Pillai's trace", source="Pillai (1955)")
def p_trace(bench: Workbench) -> float:
    """How much of the variation the classes explain, added up over the separating directions."""
    return float((bench.shared(can_cor) ** 2).sum())


def _signal_to_noise(bench: Workbench) -> np.ndarray:
    explained = bench.shared(can_cor) ** 2
    if explained.max() > 1 - 1e-10:
        raise NotApplicableError("a weighted sum of the columns gives a class exactly")
    return np.asarray(explained / (1 - explained))


@statistical(
    "Class signal against noise", "Lawley-Hotelling trace", source="Lawley (1938); Hotelling (1951)"
)
def lh_trace(bench: Workbench) -> float:
    """The variation between classes against that within them, added up over all directions."""
    return float(_signal_to_noise(bench).sum())


@statistical("Strongest class signal", "Roy's largest root", source="Roy (1953)")
def roy_root(bench: Workbench) -> float:
    """The variation between classes against that within them, in the best direction."""
    return float(_signal_to_noise(bench).max())


@statistical("Unequal scatter of the classes", "Homogeneity of covariances (Box's M)")
def sd_ratio(bench: Workbench) -> float:
    """Whether the classes are scattered alike (1) or each in its own way (higher)."""
    fit = bench.shared(linear_fit)
    q, k, freedom = fit.rank, len(fit.sizes), fit.sizes - 1
    if q == 0 or freedom.min() < q:
        raise NotApplicableError(
            "a class has no more rows than there are columns, or nothing varies"
        )
    pooled, own = np.zeros((q, q)), 0.0
    for rows, n in zip(np.split(fit.centred, fit.sizes.cumsum()[:-1]), freedom, strict=True):
        covariance = np.atleast_2d(np.cov(rows @ fit.to_basis, rowvar=False))
        spreads = np.linalg.eigvalsh(covariance)
        if spreads[0] * len(fit.centred) < 1e-10:
            raise NotApplicableError(
                "a column, or a mix of columns, never varies within some class"
            )
        pooled += covariance * n / freedom.sum()
        own += n * np.log(spreads).sum()
    few_rows = (1 / freedom).sum() - 1 / freedom.sum()
    correction = 1 - few_rows * (2 * q * q + 3 * q - 1) / (6 * (q + 1) * (k - 1))
    box_m = correction * (freedom.sum() * np.linalg.slogdet(pooled)[1] - own)
    return float(np.exp(box_m / (q * freedom.sum())))
