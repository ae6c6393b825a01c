"""A check's findings in sentences. Every score is named."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from metarec.classifiers.default_metric import is_uneven
from metarec.classifiers.metrics import ROC_AUC, Metric
from metarec.training.plan import Plan
from metarec.wording import count, quote

SIGNIFICANT = 0.05
_GUESSING = "always guessing the commonest class"


def dummy_scores(plan: Plan, metric: Metric) -> pd.Series:
    """Return each fold's score for guessing the commonest class of its training rows."""
    y, n = plan.sample.y, len(plan.sample.class_counts)
    return pd.Series(
        metric.dummy_score(y[test], np.bincount(y[train], minlength=n))
        for train, test in plan.splits
    )


def verdict(plan: Plan, ranked: list[str], fold_scores: Callable[[Metric], pd.DataFrame]) -> str:
    """Say whether the winner is really ahead of guessing, and of the runner-up."""
    metric, (winner, *rest) = plan.metric, ranked
    name, folds = plan.candidates[winner].name, fold_scores(metric)

    def is_real(lead: pd.Series) -> bool:
        return bool(lead.mean() > 0 and plan.splitting.p_value(lead, plan.splits) < SIGNIFICANT)

    def beats_guessing(by: Metric) -> bool:
        return is_real(by.sign * (fold_scores(by)[winner] - dummy_scores(plan, by)))

    if not beats_guessing(metric):
        if is_uneven(plan.dataset.class_counts) and beats_guessing(ROC_AUC):
            auc = ROC_AUC.format(fold_scores(ROC_AUC)[winner].mean())
            return (
                f"{name} clearly tells the likelier rows from the rest (ROC AUC {auc}), although "
                f"its {metric.in_sentence} hardly shows it."
            )
        return (
            f"{name} scored best in {metric.in_sentence}, but not clearly better than {_GUESSING}."
        )
    if not rest:
        return f"{name} is clearly better than {_GUESSING}, in {metric.in_sentence}."
    lead, second = metric.sign * (folds[winner] - folds[rest[0]]), plan.candidates[rest[0]].name
    shown = metric.sign * (round(folds[winner].mean(), 3) - round(folds[rest[0]].mean(), 3))
    size = f"{metric.format_difference(shown)} of {metric.in_sentence} over {second}"
    if shown < 0:
        return f"{name} is the best of those that can tell the likelier rows from the rest."
    if shown == 0:
        return f"{name} and {second} have the same {metric.in_sentence}, so either will do."
    if is_real(lead):
        return f"{name} is really ahead: {size} is more than luck would give."
    return f"{name} scored best, but its lead of {size} could be luck."


def method(plan: Plan) -> str:
    """Say how the scores were taken."""
    times = count(len(plan.splits), "time")
    return f"Each was tested {times}, always on {_rows(plan)} that it had not learnt from."


def promise(plan: Plan, score: float) -> str:
    """Say what to expect from a model."""
    metric = plan.metric
    return f"Expect {metric.in_sentence} of about {metric.format(score)} on new {_rows(plan)}."


def _rows(plan: Plan) -> str:
    group, time = plan.splitting.group, plan.splitting.time
    rows = "rows" if group is None else f"values of {quote(group)}"
    return rows if time is None else f"{rows} later in {quote(time)}"
