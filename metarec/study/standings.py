"""How the classifiers compare, straight from their scores: a row a table, a column a classifier.

In all of these, a higher score is better: give them `signed_scores`.
"""

import numpy as np
import pandas as pd

from metarec.classifiers.metrics import METRICS
from metarec.metabase.store import MetaBase

SAME = 1e-9
"""Scores this close are equal, apart from rounding."""


def stored_metrics(base: MetaBase) -> list[str]:
    """Return the metrics in which a meta-base has most of its scores."""
    share = base.scores.reindex(columns=list(METRICS)).notna().mean()
    return list(share.index[share > 0.5])


def comparable(scores: pd.DataFrame) -> pd.DataFrame:
    """Keep the classifiers that were run on most tables, and the tables that have them all."""
    scores = scores.dropna(how="all")
    return scores.loc[:, scores.notna().mean() > 0.5].dropna()


def regrets_of(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the points by which each classifier trails the table's best."""
    return 100 * scores.rsub(scores.max(axis=1), axis=0)


def win_shares(scores: pd.DataFrame) -> pd.DataFrame:
    """Give each table's one win to its best classifier, shared equally in a tie."""
    best = scores.ge(scores.max(axis=1) - SAME, axis=0)
    return best.div(best.sum(axis=1), axis=0)


def winners(scores: pd.DataFrame) -> pd.Series:
    """Return the keys of each table's best classifiers: more than one in a tie."""
    best, keys = win_shares(scores).to_numpy() > 0, scores.columns.to_numpy(object)
    return pd.Series([tuple(keys[row]) for row in best], scores.index, object)


def standings(scores: pd.DataFrame) -> pd.DataFrame:
    """Return each classifier's wins, median and mean, the most frequent winner first."""
    table = pd.DataFrame(
        {"wins": win_shares(scores).sum(), "median": scores.median(), "mean": scores.mean()}
    )
    return table.sort_values("wins", ascending=False, kind="stable").rename_axis("classifier")


def head_to_head(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the share of tables on which the row beats the column. The rest it ties or loses."""
    leads = scores.to_numpy()[:, :, None] - scores.to_numpy()[:, None, :]
    shares = (leads > SAME).mean(axis=0)
    np.fill_diagonal(shares, np.nan)
    return pd.DataFrame(shares, index=scores.columns, columns=scores.columns)


def record_of(scores: pd.DataFrame, key: str) -> pd.DataFrame:
    """Return the shares of tables on which a classifier wins, ties and loses against each other."""
    beats = head_to_head(scores)
    record = pd.DataFrame({"wins": beats.loc[key], "ties": 0.0, "losses": beats[key]}).drop(key)
    return record.assign(ties=(1 - record.wins - record.losses).clip(lower=0))
