"""What measuring a table costs, beside trying the classifiers on it. Times are in seconds."""

import pandas as pd

from metarec.advice.recommendation import Recommendation
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.features.profile import profile_of
from metarec.metabase.store import MetaBase
from metarec.paths import DATA
from metarec.storage import read_frame
from metarec.study.standings import comparable
from metarec.tables.labels import FOLDS

_MOST_USUAL_SHARE = 1 / 15  # of the time of trying every classifier


def measuring_costs(costs: pd.DataFrame) -> pd.DataFrame:
    """Return ``standard``, ``clustering``, ``all`` and the classic ``classifiers``, by table."""
    seconds = costs.set_index("dataset").rename(columns=lambda c: c.removesuffix("_seconds"))
    return seconds.assign(all=seconds.standard + seconds.clustering).astype(float)


def stored_costs(base: MetaBase) -> pd.DataFrame:
    """Add the ``trials``, the whole ``advice``, and the cross-validation of all ``candidates``."""
    seconds = measuring_costs(base.costs)
    trials = base.trials.reindex(seconds.index, columns=["cpu_seconds"]).cpu_seconds
    each = base.scores.groupby(["dataset", "classifier"]).cpu_seconds.sum().unstack()
    candidates = comparable(each.astype(float)).sum(axis=1)
    return seconds.assign(trials=trials, advice=seconds["all"] + trials, candidates=candidates)


def costs_of(advice: Recommendation) -> pd.Series:
    """Return the same for an advised table: measuring as it was timed, and trying as estimated.

    The first table after installing waits for the measures to be compiled. So a time that is out
    of all proportion is taken once more.
    """
    trying, measured = FOLDS * advice.ranking.set_index("classifier").seconds, advice.profile
    if measured.seconds + measured.trials.seconds > max(1, _MOST_USUAL_SHARE * trying.sum()):
        measured = profile_of(measured.dataset)
        measured.trials.results()
    return pd.Series(
        {
            "all": measured.seconds,
            "trials": measured.trials.seconds,
            "advice": measured.seconds + measured.trials.seconds,
            "candidates": trying.sum(),
            "classifiers": trying.reindex(CLASSIC_KEYS).sum(skipna=False),
        }
    )


def group_seconds() -> pd.DataFrame:
    """Return each group's median ``seconds`` over so many ``tables``.

    They depend on the code rather than on the meta-base, so the shipped ones serve every one.
    """
    by_group = read_frame(DATA / "group_costs.csv").groupby("group").seconds
    return pd.DataFrame({"seconds": by_group.median(), "tables": by_group.size()})
