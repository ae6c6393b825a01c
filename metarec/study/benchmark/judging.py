"""The recommenders against what a competent person does without metarec.

Figures are in points, which are hundredths of the score, and more is always better.
"""

from collections.abc import Collection
from itertools import combinations

import numpy as np
import pandas as pd

from metarec.advice.meta_dataset import signed_scores
from metarec.advice.uncertainty import near_best
from metarec.metabase.store import MetaBase
from metarec.study.benchmark.ranking_quality import WITHIN_A_POINT, grades_of, ranking_quality
from metarec.study.benchmark.recommenders import BEST_FIXED, SHIPPED
from metarec.study.inference import family_error
from metarec.study.measures import groups
from metarec.study.standings import regrets_of
from metarec.study.subsets import subsets

FOREST, FLAML = "random_forest", "flaml_zero_shot"
_RIVALS = {"forest": FOREST, "fixed": BEST_FIXED, "ours": SHIPPED}


def _complete_scores(base: MetaBase, metric: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The scores of the ranked classifiers, on those of the ranked tables that have them all."""
    keys, tables = sorted(rows.classifier.unique()), rows.dataset.unique()
    return signed_scores(base, metric).reindex(tables, columns=keys).dropna().sort_index()


def _in_rank_order(rows: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    """Return each table's values, with a column for each rank."""
    tables = values.index.get_indexer(rows.dataset)
    known, ordered = tables >= 0, np.full(values.shape, np.nan)
    found = values.to_numpy()[tables, values.columns.get_indexer(rows.classifier)]
    ordered[tables[known], rows["rank"].to_numpy()[known] - 1] = found[known]
    return pd.DataFrame(ordered, values.index, range(1, values.shape[1] + 1)).dropna(how="all")


def judge(
    base: MetaBase,
    scored: MetaBase,
    predictions: pd.DataFrame,
    chosen_on: Collection[str],
    flaml: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Return a row for each metric, subset of the tables and method, by the scores in ``scored``.

    ``over_forest``, ``over_fixed`` and ``over_ours`` are its lead on the same tables. The ``fixed``
    classifiers are chosen with hindsight on those very tables, which flatters them.
    """
    found = []
    for metric, of_metric in predictions.groupby("metric"):
        scores = _complete_scores(scored, metric, of_metric)
        if scores.empty:
            continue
        regrets = regrets_of(scores)
        by_table = {method: _by_table(rows, scores) for method, rows in of_metric.groupby("method")}
        by_table[FOREST] = regrets[FOREST].to_frame("regret")
        if flaml is not None and metric in flaml:
            behind = scores.max(axis=1) - flaml.set_index("dataset")[metric]
            by_table[FLAML] = 100 * behind.dropna().to_frame("regret")
        firsts = pd.DataFrame({method: rows.regret for method, rows in by_table.items()})
        for subset, tables in subsets(base, scores.index, chosen_on).items():
            hindsight = _best_with_hindsight(regrets.loc[tables])
            for method, outcomes in by_table.items():
                if len(own := tables.intersection(outcomes.index)) > 1:
                    about = {"metric": metric, "subset": subset, "method": method}
                    means = {"tables": len(own), **outcomes.loc[own].mean()}
                    leads = _leads(firsts.loc[own], method, base.tables.family)
                    found.append(about | means | leads | hindsight)
    if not found:
        return pd.DataFrame(columns=["metric", "subset", "method"])
    table = pd.DataFrame(found)
    return table.assign(
        ratio=table.regret / table.fixed_regret,
        ratio_three=table.regret_three / table.fixed_three_regret,
    )


def _by_table(rows: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    behind, grades = (_in_rank_order(rows, of(scores)) for of in (regrets_of, grades_of))
    outcomes = pd.DataFrame(ranking_quality(grades.to_numpy(), WITHIN_A_POINT), grades.index)
    outcomes = outcomes.assign(regret=behind[1], regret_three=behind.iloc[:, :3].min(axis=1))
    if rows.low.notna().any():
        actual, by_rank = _in_rank_order(rows, scores), rows.pivot(index="dataset", columns="rank")
        low, high, predicted = (
            by_rank[column].loc[actual.index].astype(float)
            for column in ("low", "high", "predicted")
        )
        held = (low - 1e-6 <= actual) & (actual <= high + 1e-6)
        outcomes = outcomes.assign(
            coverage=held.mean(axis=1),
            coverage_first=held[1].astype(float),
            miss=100 * (predicted - actual).abs().mean(axis=1),
        )
    return outcomes


def _leads(regrets: pd.DataFrame, method: str, families: pd.Series) -> dict[str, float]:
    found = {"regret_error": family_error(regrets[method], families)}
    for name, rival in _RIVALS.items():
        lead = regrets[rival] - regrets[method]
        found |= {f"over_{name}": lead.mean(), f"over_{name}_error": family_error(lead, families)}
    return found


def _best_with_hindsight(regrets: pd.DataFrame) -> dict[str, object]:
    trios = np.array(list(combinations(range(regrets.shape[1]), min(3, regrets.shape[1]))))
    of_trios = regrets.to_numpy()[:, trios].min(axis=2).mean(axis=0).round(9)
    return {
        "fixed": regrets.mean().round(9).idxmin(),
        "fixed_regret": regrets.mean().min(),
        "fixed_three": " ".join(regrets.columns[trios[of_trios.argmin()]]),
        "fixed_three_regret": of_trios.min(),
        "forest_regret": regrets[FOREST].mean(),
    }


def calibration(base: MetaBase, predictions: pd.DataFrame) -> pd.DataFrame:
    """Compare the stated chance of coming within a point of the best with how often it happened."""
    found = {}
    for metric, rows in predictions[predictions.method == SHIPPED].groupby("metric"):
        near = near_best(_complete_scores(base, metric, rows)).stack()
        rows = rows.join(near.rename("near"), on=["dataset", "classifier"], how="inner")
        found[metric] = rows.groupby(
            (rows.chance * 10).astype(int).clip(upper=9).rename("tenth")
        ).agg(stated=("chance", "mean"), happened=("near", "mean"), cases=("near", "size"))
    return pd.concat(found, names=["metric"]).reset_index()


def group_gains(scored: MetaBase, predictions: pd.DataFrame, families: pd.Series) -> pd.DataFrame:
    """Return the accuracy that each group of measures adds to the first pick.

    ``alone`` is over always choosing the best on average, and ``beside`` over the other groups.
    """
    rows = predictions[predictions.metric == "accuracy"]
    regrets = regrets_of(_complete_scores(scored, "accuracy", rows[rows.method == SHIPPED]))
    firsts = {
        method: _in_rank_order(own, regrets)[1]
        for method, own in rows[rows["rank"] == 1].groupby("method")
    }
    found = []
    for group in groups():
        alone = firsts[BEST_FIXED] - firsts[f"only_{group}"]
        beside = firsts[f"without_{group}"] - firsts[SHIPPED]
        gains = [(gain.mean(), family_error(gain, families)) for gain in (alone, beside)]
        found.append((group, rows.scheme.iloc[0], *gains[0], *gains[1]))
    columns = ["group", "scheme", "alone", "alone_error", "beside", "beside_error"]
    return pd.DataFrame(found, columns=columns)


def chosen_inputs(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return how often, over the folds, the annealing of each size kept each input."""
    rows = predictions.dropna(subset="inputs").drop_duplicates(["method", "fold"])
    keys = rows.assign(key=rows.inputs.str.split()).explode("key")
    return keys.groupby(["method", "key"]).size().reset_index(name="folds")
