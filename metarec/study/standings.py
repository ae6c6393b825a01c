"""How the classifiers compare, straight from their scores: a row a table, a column a classifier."""

import numpy as np
import pandas as pd

SAME = 1e-9
"""Scores this close are equal, apart from rounding."""


def win_shares(scores: pd.DataFrame) -> pd.DataFrame:
    """Give each table's one win to its best classifier, shared equally in a tie."""
    best = scores.ge(scores.max(axis=1) - SAME, axis=0)
    return best.div(best.sum(axis=1), axis=0)


def standings(scores: pd.DataFrame) -> pd.DataFrame:
    """Return each classifier's wins, median and mean, the most frequent winner first."""
    table = pd.DataFrame(
        {"wins": win_shares(scores).sum(), "median": scores.median(), "mean": scores.mean()}
    )
    return table.sort_values("wins", ascending=False, kind="stable").rename_axis("classifier")


def head_to_head(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the share of tables on which the row beats the column. A tie counts half."""
    leads = scores.to_numpy()[:, :, None] - scores.to_numpy()[:, None, :]
    shares = ((leads > SAME) + 0.5 * (np.abs(leads) <= SAME)).mean(axis=0)
    np.fill_diagonal(shares, np.nan)
    return pd.DataFrame(shares, index=scores.columns, columns=scores.columns)


def measuring_costs(costs: pd.DataFrame) -> pd.DataFrame:
    """Return CPU seconds by table: ``standard``, ``clustering``, ``all`` and ``classifiers``."""
    seconds = (
        costs.set_index("dataset").dropna().rename(columns=lambda c: c.removesuffix("_seconds"))
    )
    return seconds.assign(all=seconds.standard + seconds.clustering)
