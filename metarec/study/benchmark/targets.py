"""What the advice set out to achieve, beside what it did. A miss is published as a miss."""

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.study.benchmark.recommenders import SHIPPED
from metarec.study.subsets import ALL_ORIGINS
from metarec.wording import join

Checked = tuple[str, str, bool]
"""The target, our figure, and whether it was met."""


def by_method(
    judged: pd.DataFrame, metric: str = "accuracy", subset: str = ALL_ORIGINS
) -> pd.DataFrame:
    """Return the rows of one metric and subset of a benchmark, indexed by method."""
    return judged[(judged.metric == metric) & (judged.subset == subset)].set_index("method")


def check_targets(
    benchmark: pd.DataFrame, holdout: pd.DataFrame, measured: pd.DataFrame | None
) -> pd.DataFrame:
    """Judge the shipped advice on accuracy, on families that it had not seen.

    ``measured`` is what `benchmarks/advice_cost.py` found, which needs the tables themselves.
    """
    ours, held_back = by_method(benchmark).loc[SHIPPED], by_method(holdout)
    rows = _on_held_back_rows(held_back.loc[SHIPPED]) if len(held_back) else []
    rows += [
        *_regrets(ours, "On the same rows"),
        (
            "The 80% range holds the cross-validated score on 75–85% of tables, for the first "
            "pick too",
            f"{ours.coverage:.0%} for all classifiers, {ours.coverage_first:.0%} for the first "
            "pick",
            all(0.75 <= share <= 0.85 for share in (ours.coverage, ours.coverage_first)),
        ),
        *([] if measured is None else _cost_and_steadiness(measured.iloc[0])),
    ]
    return pd.DataFrame(
        {"target": target, "ours": ours, "verdict": "Met" if met else "Missed"}
        for target, ours, met in rows
    )


def _on_held_back_rows(ours: pd.Series) -> list[Checked]:
    return [
        (
            "On held-back rows, half a point or more ahead of a random forest",
            f"{ours.over_forest:+.2f} ± {ours.over_forest_error:.2f} points on "
            f"{ours.tables} tables",
            ours.over_forest >= 0.5,
        ),
        (
            "On held-back rows, ahead of the best on average by over two standard errors",
            f"{ours.over_fixed:+.2f} ± {ours.over_fixed_error:.2f} points",
            ours.over_fixed > 2 * ours.over_fixed_error,
        ),
        *_regrets(ours, "On held-back rows"),
    ]


def _regrets(ours: pd.Series, where: str) -> list[Checked]:
    three = join(CLASSIFIERS[key].name for key in ours.fixed_three.split())
    return [
        (
            f"{where}, the first pick trails the best by at most half as much as the best fixed "
            "choice does",
            f"{ours.ratio:.2f} times: {ours.regret:.2f} points against {ours.fixed_regret:.2f} "
            f"for {CLASSIFIERS[ours.fixed].name}",
            ours.ratio <= 0.5,
        ),
        (
            f"{where}, the best of the top three trails by at most 0.7 times as much as the best "
            "fixed three",
            f"{ours.ratio_three:.2f} times: {ours.regret_three:.2f} points against "
            f"{ours.fixed_three_regret:.2f} for {three}",
            ours.ratio_three <= 0.7,
        ),
    ]


def _cost_and_steadiness(measured: pd.Series) -> list[Checked]:
    return [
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
