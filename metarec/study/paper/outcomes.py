"""How good each method's predictions and picks were. Gains and regrets are in accuracy points."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
from scipy.stats import ttest_rel

from metarec.advice.meta_dataset import MetaDataset
from metarec.study.inference import (
    blocked_anova,
    blocked_dunnett,
    family_error,
    family_interval,
    rank_anova,
)
from metarec.study.paper.methods import BASELINES, LEARNERS, PERFECT
from metarec.study.standings import SAME
from metarec.study.subsets import ALL_ORIGINS


@dataclass(frozen=True)
class Outcomes:
    """What happened on each table under one scheme. Each frame has a column for each method.

    Attributes
    ----------
    squared_errors : of the predicted accuracy, indexed by table and classifier.
    picked : the accuracy, in points, of the classifier that was ranked first.
    """

    meta: MetaDataset
    origins: pd.Series
    squared_errors: pd.DataFrame
    picked: pd.DataFrame

    @classmethod
    def of(cls, meta: MetaDataset, origins: pd.Series, predictions: pd.DataFrame) -> "Outcomes":
        """Compare one scheme's predictions with the stored accuracies."""
        actual = meta.scores.stack().rename("actual").rename_axis(["dataset", "classifier"])
        rows = predictions.join(actual, on=["dataset", "classifier"], how="inner")
        rows["error"] = (rows.predicted - rows.actual) ** 2
        firsts = rows.sort_values("rank").drop_duplicates(["dataset", "method"])
        picked = firsts.pivot(index="dataset", columns="method", values="actual")
        errors = rows.pivot(index=["dataset", "classifier"], columns="method", values="error")
        picked[PERFECT] = meta.scores.max(axis=1)
        return cls(meta, origins[picked.index], errors, 100 * picked)

    def normalised_errors(self, tables: pd.Index) -> pd.DataFrame:
        """Divide by each classifier's variance on these tables, so that the mean is the NMSE."""
        variance = self.meta.scores.loc[tables].var(ddof=0)
        return self.squared_errors.loc[tables].div(variance, axis=0, level="classifier")

    def by_origin(self) -> dict[str, pd.Index]:
        """Return all the tables, and then those of each collection."""
        origins = self.origins
        return {
            ALL_ORIGINS: origins.index,
            **{o: origins.index[origins == o] for o in sorted(set(origins))},
        }


def nmse(outcomes: Outcomes) -> pd.DataFrame:
    """Return the normalised mean squared error by origin, classifier and method."""
    by_origin = {
        origin: outcomes.normalised_errors(tables).groupby("classifier").mean().stack()
        for origin, tables in outcomes.by_origin().items()
    }
    return pd.concat(by_origin, names=["origin"]).rename("nmse").reset_index()


def gains(outcomes: Outcomes) -> pd.DataFrame:
    """Return a row for each origin, method and baseline."""
    rows = []
    for origin, tables in outcomes.by_origin().items():
        picked, families = outcomes.picked.loc[tables], outcomes.meta.families[tables]
        for method in picked:
            regret = picked[PERFECT] - picked[method]
            for baseline in BASELINES:
                gain = picked[method] - picked[baseline]
                low, high = family_interval(gain, families)
                rows.append(
                    {
                        "origin": origin,
                        "method": method,
                        "baseline": baseline,
                        "tables": len(tables),
                        "gain": gain.mean(),
                        "error": family_error(gain, families),
                        "low": low,
                        "high": high,
                        "regret": regret.mean(),
                        "best": (regret <= SAME).mean(),
                        "within_a_point": (regret <= 1 + SAME).mean(),
                    }
                )
    return pd.DataFrame(rows)


def tests(outcomes: Outcomes) -> pd.DataFrame:
    """Run the paper's tests on each table's prediction ``error`` and its pick's ``accuracy``."""
    errors = outcomes.normalised_errors(outcomes.picked.index).groupby("dataset").mean()
    rows = [
        (response, *row)
        for response, values in (("error", errors), ("accuracy", outcomes.picked))
        for row in _tests(values[[*LEARNERS, *BASELINES]])
    ]
    return pd.DataFrame(
        rows, columns=["response", "test", "method", "against", "difference", "statistic", "p"]
    )


def _tests(table: pd.DataFrame) -> Iterator[tuple[str, str, str, float, float, float]]:
    yield "blocked_anova", "any", "any", float("nan"), *blocked_anova(table)
    for baseline in BASELINES:
        for row in blocked_dunnett(table, baseline).itertuples():
            yield "dunnett", row.Index, baseline, row.difference, row.statistic, row.p
    with_clustering = [method for method, (_, features) in LEARNERS.items() if features == "all"]
    yield "rank_anova", "all", "standard", *rank_anova(table[list(LEARNERS)], with_clustering)
    paired = ttest_rel(table.forest_all, table.forest_standard)
    difference = (table.forest_all - table.forest_standard).mean()
    yield "paired_t", "forest_all", "forest_standard", difference, paired.statistic, paired.pvalue
