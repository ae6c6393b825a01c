"""What it means for the advice whether a table's natural groups agree with its classes."""

import pandas as pd

from metarec.metabase.store import MetaBase
from metarec.study.benchmark.recommenders import SHIPPED, WITH_AGREEMENT
from metarec.study.inference import family_error
from metarec.study.paper.outcomes import Outcomes

_THIRDS = ["Groups and classes agree least", "Middle third", "Groups and classes agree most"]
COLUMNS = ["question", "subset", "tables", "lowest", "highest", "gain", "error"]


def by_agreement(base: MetaBase, paper: Outcomes, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return gains in accuracy points, on unseen families, overall and by thirds of agreement.

    ``indices_pick`` is the paper's forest's gain from the clustering indices, and ``indices_miss``
    the fall in its absolute error. ``as_input`` is the shipped advice's gain from the agreement.
    """
    agreement = base.groups.set_index("dataset").agreement.astype(float)
    if len(agreement) < 2 * len(_THIRDS):
        return pd.DataFrame(columns=COLUMNS)
    misses = 100 * (paper.squared_errors**0.5).groupby("dataset").mean()
    firsts = predictions.query("rank == 1 and metric == 'accuracy' and scheme == 'family'")
    scores = 100 * base.mean_scores("accuracy").stack().rename("score")
    picked = firsts.join(scores, on=["dataset", "classifier"]).pivot(
        index="dataset", columns="method", values="score"
    )
    gains = {
        "indices_pick": paper.picked.forest_all - paper.picked.forest_standard,
        "indices_miss": misses.forest_standard - misses.forest_all,
        "as_input": picked[WITH_AGREEMENT] - picked[SHIPPED],
    }
    thirds = pd.qcut(agreement.rank(method="first"), len(_THIRDS), labels=_THIRDS)
    subsets = {"All tables": agreement} | {name: agreement[thirds == name] for name in _THIRDS}
    rows = []
    for question, gain in gains.items():
        for subset, own in subsets.items():
            values = gain.reindex(own.index).dropna()
            error = family_error(values, base.tables.family[values.index])
            rows.append((question, subset, len(values), own.min(), own.max(), values.mean(), error))
    return pd.DataFrame(rows, columns=COLUMNS)
