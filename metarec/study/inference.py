"""The paper's tests. Each takes a row for each block (a table), and a column for each method."""

import numpy as np
import pandas as pd
from scipy import integrate, stats
from scipy.special import ndtr

_RESAMPLES = 2_000


def _residual_variance(values: np.ndarray) -> tuple[float, int]:
    """What neither the block nor the method explains, and its degrees of freedom."""
    residuals = values - values.mean(axis=0) - values.mean(axis=1, keepdims=True) + values.mean()
    freedom = (values.shape[0] - 1) * (values.shape[1] - 1)
    return max(float((residuals**2).sum() / freedom), 1e-300), freedom


def blocked_anova(table: pd.DataFrame) -> tuple[float, float]:
    """Return F and p for any difference between the methods."""
    values = table.to_numpy()
    variance, freedom = _residual_variance(values)
    f = len(values) * values.mean(axis=0).var(ddof=1) / variance
    return float(f), float(stats.f.sf(f, values.shape[1] - 1, freedom))


def blocked_dunnett(table: pd.DataFrame, control: str) -> pd.DataFrame:
    """Compare each method with the control, two-sided, on the blocked model's residual variance."""
    variance, freedom = _residual_variance(table.to_numpy())
    difference = table.drop(columns=control).mean() - table[control].mean()
    t = difference / np.sqrt(2 * variance / len(table))
    p = [dunnett_p(value, len(t), freedom) for value in t]
    return pd.DataFrame({"difference": difference, "statistic": t, "p": p})


def dunnett_p(t: float, comparisons: int, freedom: int) -> float:
    """The chance that the largest of so many equal-sized comparisons with one control exceeds t.

    Given the control's deviation z and the estimated scale s, the comparisons are independent, so
    two integrals give it. SciPy's multivariate t samples instead, and cannot resolve 1e-10.
    """
    chi = stats.chi(freedom, scale=freedom**-0.5)
    s, z = np.linspace(chi.ppf(1e-100), chi.isf(1e-12), 401), np.linspace(-40, 40, 401)[:, None]
    reach = np.sqrt(2) * abs(t) * s
    beyond = np.minimum(ndtr(z - reach) + ndtr(-z - reach), 1 - 1e-16)
    any_beyond = -np.expm1(comparisons * np.log1p(-beyond))
    given_scale = integrate.trapezoid(any_beyond * stats.norm.pdf(z), z, axis=0)
    return float(min(integrate.simpson(given_scale * chi.pdf(s), x=s), 1.0))


def rank_anova(table: pd.DataFrame, second_level: list[str]) -> tuple[float, float, float]:
    """Test a two-level factor on the ranks within each block.

    ``second_level`` names the half of the methods that have it. Returns their mean rank less the
    others', F and p.
    """
    ranks = table.rank(axis=1)
    variance, freedom = _residual_variance(ranks.to_numpy())
    difference = ranks[second_level].mean().mean() - ranks.drop(columns=second_level).mean().mean()
    f = ranks.size * difference**2 / 4 / variance
    return float(difference), float(f), float(stats.f.sf(f, 1, freedom))


def family_interval(values: pd.Series, families: pd.Series) -> tuple[float, float]:
    """Return a 95% interval for the mean, from resampling whole families."""
    grouped = values.groupby(families)
    sums, sizes = grouped.sum().to_numpy(), grouped.size().to_numpy()
    drawn = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = np.quantile(sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [0.025, 0.975])
    return float(low), float(high)


def family_error(values: pd.Series, families: pd.Series) -> float:
    """Return the standard error of the mean, allowing that a family's tables move together."""
    totals = (values - values.mean()).groupby(families).sum()
    return float(np.sqrt(len(totals) * totals.var()) / len(values)) if len(values) else np.nan
