"""What the report says: the finding first, and then the evidence. It holds no row of the table."""

import pandas as pd

from metarec.charts import decision, explaining, scores, style, your_table
from metarec.report import tables
from metarec.report.markup import Markup, bullets, chart, page, paragraphs, table, tag
from metarec.tables.dataset import Dataset
from metarec.training.cutoff import Goal
from metarec.training.importance import about_importance
from metarec.training.learning_curve import LearningCurve
from metarec.training.outcome import Outcome
from metarec.training.results import Check
from metarec.training.training import Trained
from metarec.wording import quote, quote_all

_LEADERS = 7


def report(
    file_name: str,
    found: Check | Trained,
    goal: Goal | None = None,
    curve: LearningCurve | None = None,
) -> str:
    """Return the report on a model, or on a check and the model that it would give for ``goal``."""
    checked, key, about_model = found, None, []
    if isinstance(found, Trained):
        checked, key, goal = found.check, found.model.classifier, found.goal
        about_model = _model(found)
    assert isinstance(checked, Check)
    key = key or checked.choice
    outcome = checked.outcome(key, goal)
    return page(
        f"metarec report on {file_name}",
        tag("p.from", f"metarec report on {file_name}"),
        _finding(checked, key, outcome),
        _comparison(checked, key, outcome.goal),
        _belief(checked),
        _decision(outcome),
        *about_model,
        _more_rows(curve) if curve else "",
        _table(checked),
        _advice(checked),
        tag("footer", "This report holds counts, scores and names, and no row of the table."),
    )


def _section(title: str, *parts: str) -> Markup:
    return tag("section", tag("h2", title), *parts)


def _finding(checked: Check, key: str, outcome: Outcome) -> Markup:
    metric, name = checked.plan.metric, quote(outcome.positive, 24)
    figures = {
        f"{metric.name} to expect": metric.format(checked.expected_score(key, outcome.goal)),
        f"{metric.name} of always guessing": metric.format(checked.baseline),
    }
    shares = {
        f"of {name} are found (recall)": outcome.recall,
        f"of the flagged are {name} (precision)": outcome.precision,
    }
    figures |= {label: style.percent(share) for label, share in shares.items() if pd.notna(share)}
    warnings = [finding for finding in checked.findings if finding.severity == "warning"]
    return tag(
        "header",
        tag("h1", f"Predicting {quote(checked.plan.dataset.target)}"),
        tag("p.lead", f"The model: {checked.name(key)}. {checked.promise(key, outcome.goal)}"),
        tag(
            "div.tiles",
            *(tag("div.tile", tag("b", v), tag("span", label)) for label, v in figures.items()),
        ),
        *(tag("p.warning", str(finding)) for finding in warnings),
    )


def _comparison(checked: Check, key: str, goal: Goal) -> Markup:
    metric = checked.plan.metric
    words = paragraphs(
        tables.verdict(checked),
        checked.plan.why_metric,
        tables.about_metric(metric, checked.plan.dataset.class_counts),
        *checked.failure_notes,
    )
    picture = chart(
        scores.measured(checked, key, _LEADERS), tables.about_the_scores(checked, key, goal)
    )
    return _section(
        "Which classifier?", tag("div.pair", words, picture), table(tables.scores(checked))
    )


def _belief(checked: Check) -> Markup:
    asked = [
        tag(
            "div",
            tag("p", tag("b", question.text)),
            tag("p", question.finding.message),
            bullets(
                f"{answer.text}{': ' * bool(score)}{score}" + " (current choice)" * answer.in_use
                for answer, score in zip(question.answers, tables.answers(question), strict=True)
            ),
            tag("p", tables.about_answers(question)),
        )
        for question in checked.audit.questions
    ]
    return _section(
        "Can I believe this score?",
        paragraphs(*tables.how_tested(checked)),
        *(asked or [tag("p", tables.NOTHING_TO_ASK)]),
    )


def _decision(outcome: Outcome) -> Markup:
    return _section(
        "The decision",
        tag("p.lead", outcome.counts_sentence),
        paragraphs(tables.rule(outcome), outcome.commonest_mistake),
        tag(
            "div.pair",
            chart(decision.confusion(outcome.confusion, 340), decision.READ_CONFUSION),
            chart(decision.gains(outcome), decision.READ_GAINS),
            chart(decision.reliability(outcome), decision.READ_RELIABILITY),
            chart(decision.roc(outcome), decision.READ_ROC),
        ),
        table(tables.by_class(outcome)),
    )


def _model(trained: Trained) -> list[Markup]:
    words = [*trained.remarks, f"To run, it needs {', '.join(trained.model.requirements)}."]
    picture = ""
    if (importance := trained.importance) is not None:
        words.insert(0, about_importance(importance))
        picture = chart(scores.importance(importance, trained.importance_metric))
    return [_section("The model", tag("div.pair", paragraphs(*words), picture))]


def _more_rows(curve: LearningCurve) -> Markup:
    how = f"{curve.classifier} was trained on fewer rows, and always tested on the same ones."
    words = tag("div", tag("p.lead", curve.answer), paragraphs(how, *curve.remarks))
    picture = chart(explaining.learning(curve), explaining.READ_CURVE)
    return _section("Would more rows help?", tag("div.pair", words, picture))


def _table(checked: Check) -> Markup:
    dataset = checked.plan.splitting.usable(checked.plan.dataset)
    told = checked.audit.findings
    notes = [str(f) for f in checked.findings if f.severity == "info" and f not in told]
    return _section(
        "The table",
        tag("p", dataset.summary),
        tag(
            "div.pair",
            table(_columns(dataset)),
            chart(your_table.class_sizes(dataset.class_counts)),
        ),
        bullets(notes),
    )


def _columns(dataset: Dataset) -> pd.DataFrame:
    kinds = [tables.KIND_NAMES[kind] for kind in dataset.columns.values()]
    names = pd.Series(list(dataset.columns)).groupby(kinds)
    listed = names.agg(lambda some: quote_all(some, most=40))
    return listed.rename_axis("Used as").reset_index(name="Columns")


def _advice(checked: Check) -> Markup:
    advice = checked.advice
    first = style.name_of(advice.ranking.classifier.iloc[0])
    words = tag(
        "div",
        tag("p", f"From tables like this one, metarec expected most of {first}."),
        bullets(advice.reasons),
    )
    caption = "Predicted before any check. Four times in five, the score falls within the bar."
    picture = chart(your_table.ranking(advice, _LEADERS), caption)
    return _section("What had been predicted", tag("div.pair", words, picture))
