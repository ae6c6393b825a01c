"""What the advice set out to achieve, beside what it did. A miss is published as a miss."""

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.study.contest.designs import SHIPPED
from metarec.study.subsets import ALL_ORIGINS
from metarec.wording import join


def shipped_row(
    table: pd.DataFrame, metric: str = "accuracy", subset: str = ALL_ORIGINS
) -> pd.Series | None:
    """Return the shipped design's row of a contest. On fresh rows it is the reported half's."""
    if table.empty:
        return None
    rows = table[(table.method == SHIPPED) & (table.metric == metric) & (table.subset == subset)]
    rows = rows[rows.half == "report"] if "half" in rows else rows
    return rows.iloc[0] if len(rows) else None


def check_targets(
    contest: pd.DataFrame, fresh: pd.DataFrame, measured: pd.Series | None
) -> pd.DataFrame:
    """Judge the shipped design on accuracy, on families that it had not seen.

    ``measured`` is what `benchmarks/advice_cost.py` found, which needs the tables themselves.
    """
    ours, on_fresh = shipped_row(contest), shipped_row(fresh)
    assert ours is not None
    three = join(CLASSIFIERS[key].name for key in ours.fixed_three.split())
    rows = [
        (
            "The first pick trails the best by at most half as much as the best fixed choice does",
            f"{ours.ratio:.2f} times: {ours.regret:.2f} points against {ours.fixed_regret:.2f} "
            f"for {CLASSIFIERS[ours.fixed].name}",
            ours.ratio <= 0.5,
        ),
        (
            "The best of the top three trails by at most 0.7 times as much as the best fixed three",
            f"{ours.ratio_three:.2f} times: {ours.regret_three:.2f} points against "
            f"{ours.fixed_three_regret:.2f} for {three}",
            ours.ratio_three <= 0.7,
        ),
        (
            "The 80% range holds the real score on 75–85% of tables, for the first pick too",
            f"{ours.coverage:.0%} for all classifiers, {ours.coverage_first:.0%} for the first "
            "pick",
            all(0.75 <= share <= 0.85 for share in (ours.coverage, ours.coverage_first)),
        ),
    ]
    if on_fresh is not None:
        rows[2:2] = [
            (
                "On fresh rows, half a point or more ahead of a random forest",
                f"{on_fresh.over_forest:+.2f} ± {on_fresh.over_forest_error:.2f} points on "
                f"{on_fresh.tables} tables",
                on_fresh.over_forest >= 0.5,
            ),
            (
                "On fresh rows, ahead of the best fixed choice by over two standard errors",
                f"{on_fresh.over_fixed:+.2f} ± {on_fresh.over_fixed_error:.2f} points",
                on_fresh.over_fixed > 2 * on_fresh.over_fixed_error,
            ),
        ]
    if measured is not None:
        rows += [
            (
                "Advice takes at most 1/50 of the time of checking every classifier",
                f"1/{measured.times_cheaper:.0f} on tables of median size",
                measured.times_cheaper >= 50,
            ),
            (
                "Shuffling, renaming or changing units moves no expected score by over a point",
                f"At most {measured.largest_change:.2f} points on {measured.disguised:.0f} tables",
                measured.largest_change <= 1,
            ),
        ]
    return pd.DataFrame(
        {"target": target, "ours": ours, "verdict": "Met" if met else "Missed"}
        for target, ours, met in rows
    )
