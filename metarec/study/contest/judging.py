"""The designs against what a competent person does without metarec. Figures are in points."""

from itertools import combinations

import pandas as pd

from metarec.advice.uncertainty import near_best
from metarec.metabase.store import MetaBase
from metarec.study.contest.designs import BEST_FIXED, DESIGNS, SHIPPED
from metarec.study.contest.ranking_quality import WITHIN_A_POINT, grades_of, ranking_quality
from metarec.study.inference import family_error
from metarec.study.subsets import ALL_ORIGINS, halves, subsets

FOREST, FLAML = "random_forest", "flaml_zero_shot"


def _in_rank_order(rows: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    """Return each table's values, with a column for each rank."""
    stacked = values.stack().rename("value").rename_axis(["dataset", "classifier"])
    joined = rows.join(stacked, on=["dataset", "classifier"], how="inner")
    return joined.pivot(index="dataset", columns="rank", values="value")


def contest(base: MetaBase, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each metric, subset of the tables and design, by the stored scores.

    The fixed rivals are chosen with hindsight on the very tables in question, which flatters them.
    """
    found = []
    for metric, of_metric in predictions.groupby("metric"):
        scores = base.mean_scores(metric)[sorted(set(of_metric.classifier))]
        scores = scores.loc[scores.index.isin(of_metric.dataset)].dropna()
        regrets = 100 * scores.rsub(scores.max(axis=1), axis=0)
        by_table = {
            method: _by_table(rows, scores, regrets) for method, rows in of_metric.groupby("method")
        }
        for subset, tables in subsets(base, scores.index).items():
            own, families = regrets.loc[tables], base.tables.family[tables]
            fixed = own.mean().idxmin()
            three = min(
                combinations(own, min(3, own.shape[1])),
                key=lambda keys: own[list(keys)].to_numpy().min(axis=1).mean(),
            )
            rivals = {
                "fixed": fixed,
                "fixed_regret": own[fixed].mean(),
                "fixed_three": " ".join(three),
                "fixed_three_regret": own[list(three)].min(axis=1).mean(),
                "forest_regret": own[FOREST].mean(),
            }
            for method, outcomes in by_table.items():
                about = {
                    "metric": metric,
                    "subset": subset,
                    "method": method,
                    "tables": len(tables),
                }
                error = {"regret_error": family_error(outcomes.regret[tables], families)}
                found.append(about | outcomes.loc[tables].mean().to_dict() | error | rivals)
    table = pd.DataFrame(found)
    return table.assign(
        ratio=table.regret / table.fixed_regret,
        ratio_three=table.regret_three / table.fixed_three_regret,
    )


def _by_table(rows: pd.DataFrame, scores: pd.DataFrame, regrets: pd.DataFrame) -> pd.DataFrame:
    behind, grades = _in_rank_order(rows, regrets), _in_rank_order(rows, grades_of(scores))
    outcomes = pd.DataFrame(
        [ranking_quality(order, WITHIN_A_POINT) for order in grades.to_numpy()], grades.index
    )
    outcomes = outcomes.assign(regret=behind[1], regret_three=behind.iloc[:, :3].min(axis=1))
    if rows.low.notna().any():
        actual, by_rank = _in_rank_order(rows, scores), rows.pivot(index="dataset", columns="rank")
        low, high, predicted = (
            by_rank[column].loc[actual.index].astype(float)
            for column in ("low", "high", "predicted")
        )
        held = (low - 1e-9 <= actual) & (actual <= high + 1e-9)
        outcomes = outcomes.assign(
            coverage=held.mean(axis=1),
            coverage_first=held[1].astype(float),
            miss=100 * (predicted - actual).abs().mean(axis=1),
        )
    return outcomes


def calibration(base: MetaBase, predictions: pd.DataFrame) -> pd.DataFrame:
    """Compare the stated chance of coming within a point of the best with how often it happened."""
    found = {}
    for metric, rows in predictions[predictions.method == SHIPPED].groupby("metric"):
        near = near_best(base.mean_scores(metric)[sorted(set(rows.classifier))].dropna()).stack()
        rows = rows.join(near.rename("near"), on=["dataset", "classifier"], how="inner")
        found[metric] = rows.groupby(
            (rows.chance * 10).astype(int).clip(upper=9).rename("tenth")
        ).agg(stated=("chance", "mean"), happened=("near", "mean"), cases=("near", "size"))
    return pd.concat(found, names=["metric"]).reset_index()


def fresh_contest(
    fresh: MetaBase, families: pd.Series, predictions: pd.DataFrame, flaml: pd.Series | None
) -> pd.DataFrame:
    """Return each design's lead, on rows that neither its advice nor the fit had seen."""
    found = []
    for metric, of_metric in predictions[predictions.method.isin(DESIGNS)].groupby("metric"):
        scores = 100 * fresh.mean_scores(metric)[sorted(set(of_metric.classifier))].dropna()
        picked = pd.DataFrame(
            {
                method: _in_rank_order(rows, scores)[1]
                for method, rows in of_metric.groupby("method")
            }
        )
        picked[FOREST] = scores[FOREST]
        if flaml is not None and metric == "accuracy":
            picked[FLAML] = 100 * flaml
        half = halves(families)[picked.index]
        groups = {("choose", ALL_ORIGINS): half.index[half == "choose"]}
        groups |= {
            ("report", name): tables
            for name, tables in subsets(fresh, half.index[half == "report"]).items()
        }
        for (part, subset), tables in groups.items():
            for method, own in picked.loc[tables].dropna(axis="columns").items():
                row = {
                    "metric": metric,
                    "half": part,
                    "subset": subset,
                    "method": method,
                    "tables": len(own),
                }
                for name, rival in (("forest", FOREST), ("fixed", BEST_FIXED)):
                    lead = own - picked[rival][tables]
                    row |= {
                        f"over_{name}": lead.mean(),
                        f"over_{name}_error": family_error(lead, families[tables]),
                    }
                found.append(row)
    return pd.DataFrame(found)


def chosen_inputs(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return how often, over the folds, the annealing of each size kept each input."""
    rows = predictions.dropna(subset="inputs").drop_duplicates(["method", "fold"])
    keys = rows.assign(key=rows.inputs.str.split()).explode("key")
    return keys.groupby(["method", "key"]).size().reset_index(name="folds")
