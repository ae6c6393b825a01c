"""Part the stored tables into a few bands of one quality, to see who wins in each."""

from itertools import pairwise

import numpy as np
import pandas as pd

from metarec.advice.recommendation import Recommendation
from metarec.metabase.store import MetaBase
from metarec.study.standings import win_shares
from metarec.wording import figure

QUALITIES = {
    "rows": "Rows",
    "features": "Columns",
    "classes": "Classes",
    "imbalance": "Imbalance: the commonest class's share of the rows",
    "categories": "Share of the columns that hold categories",
    "difficulty": "Difficulty: the share that the best one gets wrong",
}
"""What anyone can grasp about a table. Any other measure can part the tables too."""
UNITS = dict(zip(QUALITIES, [" rows", " columns", " classes", "%", "%", "%"], strict=True))
_MOST_BANDS = 5
_SMALLEST_BAND = 0.04


def stored_qualities(base: MetaBase) -> pd.DataFrame:
    """Return each stored table's `QUALITIES`."""
    best = base.mean_scores("accuracy").max(axis=1)
    return _qualities(base.tables, base.profiles.reindex(columns=["nr_cat", "nr_attr"]), best)


def qualities_of(by_accuracy: Recommendation) -> pd.Series:
    """Return an advised table's `QUALITIES`. Its difficulty is as the advice expects it."""
    measured, sizes = by_accuracy.profile.meta_features, by_accuracy.profile.dataset.class_counts
    shape = {
        "rows": measured.nr_inst,
        "features": measured.nr_attr,
        "classes": measured.nr_class,
        "commonest_share": sizes.max() / sizes.sum(),
    }
    best = by_accuracy.ranking.expected.max()
    return _qualities(pd.DataFrame([shape]), pd.DataFrame([measured], [0]), best).iloc[0]


def _qualities(tables: pd.DataFrame, profiles: pd.DataFrame, best: object) -> pd.DataFrame:
    return (
        tables[["rows", "features", "classes"]]
        .assign(
            imbalance=100 * tables.commonest_share,
            categories=100 * profiles.nr_cat / profiles.nr_attr,
            difficulty=100 * (1 - pd.Series(best, tables.index)),
        )
        .astype(float)
    )


class Bands:
    """Up to five bands of about as many tables each, with round edges. A band has its upper edge.

    Attributes
    ----------
    names : of the bands, from the lowest.
    of_tables : the position of each table's band. A table without the value is left out.
    """

    def __init__(self, values: pd.Series, unit: str = "") -> None:
        values, self._edges = values.dropna(), list[float]()
        fewest = max(_SMALLEST_BAND * len(values), 1)
        for share in np.arange(1, _MOST_BANDS) / _MOST_BANDS:
            edge = _rounded(values.quantile(share, interpolation="lower"), values)
            inside = values.between(max(self._edges, default=-np.inf), edge, inclusive="right")
            if min(inside.sum(), (values > edge).sum()) >= fewest:
                self._edges.append(edge)
        self.names = [name + unit for name in _names([-np.inf, *self._edges, np.inf], values)]
        self.of_tables = pd.Series(np.searchsorted(self._edges, values), values.index)

    def place_of(self, value: float) -> int | None:
        """Return the position of the band that a value falls in."""
        return None if pd.isna(value) else int(np.searchsorted(self._edges, value))

    def wins(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Return each classifier's share of each band's wins."""
        return self._mean(win_shares(scores))

    def leads(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Return each classifier's mean lead over the average one, in points, in each band."""
        return self._mean(100 * scores.sub(scores.mean(axis=1), axis=0))

    @property
    def sizes(self) -> pd.Series:
        """How many tables each band has."""
        return self.of_tables.value_counts().sort_index().set_axis(self.names)

    def _mean(self, by_table: pd.DataFrame) -> pd.DataFrame:
        return by_table.groupby(self.of_tables).mean().set_axis(self.names)


def _rounded(edge: float, values: pd.Series) -> float:
    """Keep two digits, or three where the values lie close together."""
    return float(f"{edge:.{2 if values.std() > 0.1 * abs(edge) else 3}g}")


def _names(edges: list[float], values: pd.Series) -> list[str]:
    whole, names = (values % 1 == 0).all(), []
    for low, high in pairwise(edges):
        inside = values[values.between(low, high, inclusive="right")]
        if inside.nunique() == 1 and figure(inside.iloc[0]) == figure(high):
            names.append(figure(high))
        elif np.isinf(low):
            names.append(f"Up to {figure(min(high, values.max()))}")
        elif np.isinf(high):
            names.append(f"Over {figure(low)}")
        else:
            names.append(f"{figure(low + whole)} to {figure(high)}")
    return names
