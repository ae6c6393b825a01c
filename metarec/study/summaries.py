"""From the parts' held-out predictions to the tables that the pages and the manual show."""

import pandas as pd

from metarec.advice.meta_dataset import advising_metric
from metarec.metabase.store import MetaBase
from metarec.study.agreement import by_agreement
from metarec.study.benchmark import judging
from metarec.study.benchmark.recommenders import ANNEALED, RECOMMENDERS, SHIPPED
from metarec.study.benchmark.targets import check_targets
from metarec.study.paper.claims import check_claims
from metarec.study.paper.dataset import paper_dataset
from metarec.study.paper.methods import BASELINES, LEARNERS
from metarec.study.paper.outcomes import Outcomes, gains, nmse, tests
from metarec.study.part import Frames
from metarec.study.sources import Sources
from metarec.study.standings import stored_metrics
from metarec.study.store import Store
from metarec.study.subsets import origin_groups


def summarise(sources: Sources, store: Store) -> Frames:
    """Return each summary by the name of its table."""
    predictions = store.rows("predictions")
    return (
        _of_paper(sources.base, predictions, store.rows("importance"))
        | _of_benchmark(sources, predictions)
        | {"picks": _picks(sources.base, predictions[predictions.scheme == "family"])}
    )


def _of_paper(base: MetaBase, predictions: pd.DataFrame, importance: pd.DataFrame) -> Frames:
    meta = paper_dataset(base)
    by_scheme = predictions[predictions.method.isin([*LEARNERS, *BASELINES])].groupby("scheme")
    outcomes = {scheme: Outcomes.of(meta, origin_groups(base), rows) for scheme, rows in by_scheme}
    frames = {
        measure.__name__: pd.concat(
            {s: measure(found) for s, found in outcomes.items()}, names=["scheme"]
        ).reset_index("scheme")
        for measure in (nmse, gains, tests)
    }
    return frames | {
        "claims": check_claims(meta, base.costs, frames | {"importance": importance}),
        "agreement": by_agreement(base, outcomes["family"], predictions),
    }


def _of_benchmark(sources: Sources, predictions: pd.DataFrame) -> Frames:
    base, families = sources.base, sources.base.tables.family
    same_rows, held_back = (predictions[predictions.scheme == s] for s in ("family", "holdout"))
    chosen_on = sources.beside("chosen_on.csv")
    seen = () if chosen_on is None else tuple(chosen_on.family)
    benchmark = judging.judge(
        base, base, same_rows[same_rows.method.isin([*RECOMMENDERS, *ANNEALED])], seen
    )
    holdout = judging.judge(
        base,
        sources.holdout,
        held_back[held_back.method.isin(RECOMMENDERS)],
        seen,
        flaml=sources.beside("fresh/flaml.csv"),
    )
    strictest = (sources.holdout, held_back) if len(holdout) else (base, same_rows)
    return {
        "benchmark": benchmark,
        "holdout": holdout,
        "calibration": judging.calibration(base, same_rows),
        "chosen_inputs": judging.chosen_inputs(same_rows),
        "group_gains": judging.group_gains(*strictest, families),
        "targets": check_targets(benchmark, holdout, sources.beside("advice_cost.csv")),
    }


def _picks(base: MetaBase, predictions: pd.DataFrame) -> pd.DataFrame:
    """Under each metric stands the ranking that a user who asks for it would get."""
    ours = predictions[predictions.method == SHIPPED]
    rankings = [predictions[predictions.method.isin([*LEARNERS, *BASELINES])]] + [
        ours[ours.metric == advising_metric(base, metric)].assign(metric=metric)
        for metric in stored_metrics(base)
    ]
    columns = ["dataset", "method", "metric", "rank", "classifier"]
    return pd.concat(rankings)[columns].sort_values(columns, ignore_index=True)
