"""Each claim of Garcia et al. (2021) beside our figure. Verdicts follow from the stored numbers."""

import pandas as pd

from metarec.advice.meta_dataset import MetaDataset
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.study.costs import measuring_costs
from metarec.study.inference import family_error
from metarec.study.paper.importance import ALL, top_measures
from metarec.study.paper.methods import BASELINES, LEARNERS, method_name
from metarec.study.standings import standings, win_shares
from metarec.study.subsets import ALL_ORIGINS
from metarec.wording import join

_PAPERS_INDICES = ("sil", "ch", "ray", "vdb", "c_index", "nre")
_SIGNIFICANT = 0.05

Checked = tuple[str, str, list[bool]]
"""The claim, our figure, and whether each part of the claim held."""


def check_claims(
    meta: MetaDataset, costs: pd.DataFrame, parts: dict[str, pd.DataFrame]
) -> pd.DataFrame:
    """Judge the claims on all tables, with whole families held out."""
    nmse, gains, tests = (
        parts[name].query("scheme == 'family'") for name in ("nmse", "gains", "tests")
    )
    mean_nmse = nmse[nmse.origin == ALL_ORIGINS].groupby("method").nmse.mean()
    checked = [
        _winners(meta),
        _regressors(mean_nmse, tests),
        _clustering_helps(mean_nmse, tests),
        _gains(gains[gains.origin == ALL_ORIGINS].set_index(["baseline", "method"])),
        _importance(parts["importance"]),
        _cost(measuring_costs(costs).dropna()),
    ]
    return pd.DataFrame(
        {"number": number, "claim": claim, "ours": ours, "verdict": _verdict(held)}
        for number, (claim, ours, held) in enumerate(checked, start=1)
    )


def _verdict(held: list[bool]) -> str:
    return "Holds" if all(held) else "Partly holds" if any(held) else "Does not hold"


def p_text(p: float) -> str:
    """Write a p-value."""
    return "p < 1e-100" if p < 1e-100 else f"p = {p:.2g}"


def _winners(meta: MetaDataset) -> Checked:
    table, shares = standings(meta.scores), win_shares(meta.scores)
    lead = shares[table.index[0]] - shares[table.index[1]]
    clear = lead.mean() > 2 * family_error(lead, meta.families)
    lowest = table["median"].idxmin()
    wins = ", ".join(f"{CLASSIFIERS[key].name} {n:.0f}" for key, n in table.wins.items())
    return (
        "Each of the five classifiers wins somewhere; the forest wins most, and nearest neighbours "
        "has the lowest median.",
        f"Wins, with ties shared: {wins}. {'' if clear else 'First place is a tie. '}"
        f"Lowest median: {CLASSIFIERS[lowest].name}, {table['median'].min():.1%}.",
        [(table.wins > 0).all(), clear and table.index[0] == "random_forest", lowest == "knn"],
    )


def _regressors(nmse: pd.Series, tests: pd.DataFrame) -> Checked:
    rows = tests.query("response == 'error' and test == 'dunnett' and method in @LEARNERS")
    learners = nmse[list(LEARNERS)]
    return (
        "The regressors predict accuracy better than both baselines (p < 1e-10), and the forest "
        "regressor is best.",
        f"NMSE {learners.min():.3f} to {learners.max():.3f}, against "
        f"{nmse['most_frequent_winner']:.2f} (Default) and {nmse['random']:.2f} (Random); the "
        f"weakest comparison has {p_text(rows.p.max())}. Best: {method_name(learners.idxmin())}.",
        [
            ((rows.difference < 0) & (rows.p < 1e-10)).all(),
            LEARNERS[learners.idxmin()][0] == "forest",
        ],
    )


def _clustering_helps(nmse: pd.Series, tests: pd.DataFrame) -> Checked:
    (paired,) = tests.query("response == 'error' and test == 'paired_t'").itertuples()
    return (
        "Clustering meta-features help the forest regressor (p = 0.036).",
        f"Its NMSE is {nmse['forest_standard']:.4f} without them and {nmse['forest_all']:.4f} with "
        f"them (paired t-test, {p_text(paired.p)}).",
        [paired.difference < 0 and paired.p < _SIGNIFICANT],
    )


def _gains(gains: pd.DataFrame) -> Checked:
    over_random, over_default = (gains.loc[baseline] for baseline in BASELINES)
    over_random = over_random.loc[list(LEARNERS)]
    named = {"kNN": "knn_all", "forest": "forest_all", "SVR": "svr_all"}
    figures = [
        f"{name} {over_default.gain[m]:+.2f} ± {over_default.error[m]:.2f}"
        for name, m in named.items()
    ]
    return (
        "Recommending gains over Random and, for the kNN, forest and SVR regressors, over Default.",
        f"Over Random, {over_random.gain.min():+.2f} to {over_random.gain.max():+.2f} points, "
        f"clearly above zero for {(over_random.low > 0).sum()} of {len(over_random)} methods. "
        f"Over Default: {join(figures)}.",
        [(over_random.low > 0).all(), *(over_default.low[method] > 0 for method in named.values())],
    )


def _importance(importance: pd.DataFrame) -> Checked:
    top = top_measures(importance, ALL, 20)
    landmarks = (top.group == "landmarking").sum()
    indices = list(top.key[top.group == "clustering"])
    return (
        "Landmarking makes up over half of the 20 most important measures. Six clustering indices "
        f"are among them: {join(_PAPERS_INDICES)}.",
        f"Landmarks in the top 20: {landmarks}. Clustering indices: {len(indices)}"
        + (f" ({join(indices)})" if indices else "")
        + f", with {len(set(indices) & set(_PAPERS_INDICES))} of the paper's six.",
        [landmarks > 10, len(indices) >= 6, set(_PAPERS_INDICES) <= set(indices)],
    )


def _cost(seconds: pd.DataFrame) -> Checked:
    shares = seconds.div(seconds.classifiers, axis=0)
    cheaper, median = (shares < 1).mean(), shares.median()
    return (
        "Standard meta-features cost less than the classifiers on about 89% of tables, and the "
        "clustering ones far less.",
        f"Cheaper than the classifiers: standard on {cheaper.standard:.0%} of tables, clustering "
        f"on {cheaper.clustering:.0%}. On the median table they cost 1/{1 / median.standard:,.0f} "
        f"and 1/{1 / median.clustering:,.0f} of the classifiers' time.",
        [cheaper.standard >= 0.85, median.clustering < min(0.1, median.standard)],
    )
