"""A check's results as tables and sentences for people. Every score is named."""

from collections.abc import Iterable

import pandas as pd

from metarec.advice.recommendation import Recommendation
from metarec.audit.results import Question
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import BALANCED_ACCURACY, METRICS, Metric
from metarec.training.blend import BLEND
from metarec.training.cutoff import Goal
from metarec.training.outcome import Outcome
from metarec.training.results import Check
from metarec.wording import duration, quote

NOTHING_TO_ASK = (
    "metarec looked for repeated subjects, a drift in time, and columns that give the answer away, "
    "and found no problem left to settle."
)
KIND_NAMES = {
    "numeric": "numbers",
    "categorical": "categories",
    "date": "dates",
    "text": "free text",
    "list": "lists of options",
    "set_aside": "not used",
}
READ_SCORES = (
    "Dots are measured on your table. Bars were predicted from other tables, so trust the dots."
)


def scores(checked: Check, *, blend: bool = True) -> pd.DataFrame:
    """The measured scores beside the predicted, with the blend and always guessing."""
    metric = checked.plan.metric
    weights = checked.blend.weights if blend and checked.blend_score is not None else {}

    def shown(score: float) -> str:
        return "–" if pd.isna(score) else metric.format(score)

    def spread(key: str) -> str:
        std = checked.fold_scores()[key].std()
        return "–" if pd.isna(std) else f"± {metric.format_difference(std)}"

    rows = [
        {
            "Classifier": checked.name(row.classifier),
            "Standard name": checked.candidates[row.classifier].standard_name,
            metric.name: shown(row.mean),
            "Variation between tests": spread(row.classifier),
            "Predicted": shown(row.expected),
            "In the blend": f"{weights[row.classifier]:.0%}" if row.classifier in weights else "",
            "Took": duration(row.cpu_seconds),
        }
        for row in checked.scores.itertuples()
    ]
    rows.append({"Classifier": "Always guessing", metric.name: shown(checked.baseline)})
    columns = [name for name in rows[0] if weights or name != "In the blend"]
    if weights and checked.blend_score is not None:
        cells = [
            checked.name(BLEND),
            "Weighted ensemble",
            shown(checked.blend_score),
            spread(BLEND),
        ]
        rows.insert(0, dict(zip(columns, cells, strict=False)))
    return pd.DataFrame(rows, columns=columns).fillna("")


def by_class(outcome: Outcome) -> pd.DataFrame:
    """Recall and precision, in plain words."""
    rows = [
        (name, f"{n:,}", _percent(recall), _percent(precision))
        for name, n, precision, recall in outcome.by_class.to_numpy()
    ]
    return pd.DataFrame(
        rows, columns=["Class", "Rows", "Share found (recall)", "Right when it says so (precision)"]
    )


def answers(question: Question) -> list[str]:
    """What the audit's quick model scored under each answer. It is empty where that is unknown."""
    metric = METRICS[question.metric]
    return [
        "" if pd.isna(answer.score) else f"{metric.name} {metric.format(answer.score)}"
        for answer in question.answers
    ]


def about_answers(question: Question) -> str:
    """Explain the scores of a question's answers, if it has any, and say how to choose."""
    metric = METRICS[question.metric]
    explained = f"{about_metric(metric)} " * any(answers(question))
    return (
        f"{explained}Choose what is true, even if it scores less. Unsure? Choose "
        f"{quote(question.answers[1].text)}, the careful answer."
    )


def about_metric(metric: Metric, class_counts: pd.Series | None = None) -> str:
    """Define a score. Given the classes, also say why guessing is as low as it is."""
    meaning = f"{metric.name}: {metric.meaning[:1].lower()}{metric.meaning[1:]}"
    if class_counts is None or metric.key != BALANCED_ACCURACY.key:
        return meaning
    return (
        f"{meaning} Always guessing {quote(class_counts.idxmax(), 40)} gets only one of the "
        f"{len(class_counts)} classes right."
    )


def unranked(advice: Recommendation, keys: Iterable[str]) -> list[str]:
    """Those of these classifiers that the meta-base has no results of."""
    if advice.fast or advice.explainable:  # then the ranking leaves others out too
        return []
    return [key for key in keys if key in CLASSIFIERS and key not in set(advice.ranking.classifier)]


def has_own_cutoff(goal: Goal) -> bool:
    """Whether the user has moved the cut-off from the suggested one."""
    return goal != Goal(goal.positive)


def rule(outcome: Outcome) -> str:
    """Say when a row is flagged, and why there."""
    flagged, goal = f"A row is flagged as {quote(outcome.positive, 40)}", outcome.goal
    if (cutoff := outcome.decision.cutoff) is None:
        if len(set(outcome.decision.class_weights)) == 1:
            return f"{flagged} when that is its likeliest class."
        return f"{flagged} when that class stands out most, allowing for its size."
    why = ""
    if goal.act_on is not None:
        share = goal.act_on if goal.act_on < 1 else min(goal.act_on / outcome.class_counts.sum(), 1)
        why = f", to pick about {100 * share:.3g} in 100"
        if abs(outcome.flagged - share) > share / 10:
            why += f" (in the tests it came to {100 * outcome.flagged:.3g})"
    elif goal.costs is not None:
        why = ", where a miss at {:,g} and a false alarm at {:,g} balance".format(*goal.costs)
    return f"{flagged} from a chance of {100 * cutoff:.3g}%{why}."


def about_the_scores(checked: Check, key: str, goal: Goal) -> str:
    """Say how to read the chart of scores, and why the promised one may not be in it."""
    shown = checked.plan.metric.format
    promised, measured = checked.expected_score(key, goal), checked.fold_scores()[key].mean()
    sentences = [READ_SCORES]
    if unranked(checked.advice, checked.predictions):
        sentences.append("No bar means an added all-rounder, which has no stored results yet.")
    if shown(promised) != shown(measured):
        why = (
            "it has your cut-off, and the dots have the suggested one"
            if has_own_cutoff(goal)
            else "luck helped the winner to win"
        )
        sentences.append(f"The model promises {shown(promised)}, because {why}.")
    return " ".join(sentences)


def verdict(checked: Check) -> str:
    """The verdict is about single classifiers, which needs saying beside a blend."""
    return "Of the single classifiers: " * (checked.blend_score is not None) + checked.verdict


def how_tested(checked: Check) -> list[str]:
    """Say what the check did about each thing that can flatter a score."""
    splitting = checked.plan.splitting
    lines = [checked.method]
    if splitting.group:
        lines.append(f"Rows with the same {quote(splitting.group)} were never split up.")
    if splitting.time:
        lines.append(f"Only earlier rows, by {quote(splitting.time)}, predicted later ones.")
    if splitting.pasted:
        lines.append("Rows that are exactly alike were kept together.")
    return lines


def _percent(share: float) -> str:
    return "–" if pd.isna(share) else f"{share:.1%}"
