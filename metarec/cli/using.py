"""The commands `check`, `train` and `predict`."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from metarec.cli import table
from metarec.cli.terminal import print_json, printable, progress_bar
from metarec.errors import InputError
from metarec.progress import Progress
from metarec.storage import check_new, write_new
from metarec.tables.formats.source import read_cells
from metarec.tables.formats.writing import check_ending, to_file
from metarec.training.blend import BLEND
from metarec.training.checking import finished, plan_for, run_check
from metarec.training.cutoff import Goal
from metarec.training.importance import about_importance
from metarec.training.job import Job
from metarec.training.model import load_model
from metarec.training.plan import Plan
from metarec.training.results import Check
from metarec.training.script import script
from metarec.training.training import Trained, check_and_train
from metarec.wording import count, quote

Result = TypeVar("Result")

_CHECK_OPTIONS = ("classifiers", "time", "pasted", "blend", "folds")
_IN_JSON = ("notes", "metric", "validation", "baseline", "verdict", "failures")


def check(options: Namespace) -> None:
    """Print the cross-validated scores."""
    _check_outputs(options, [options.script, options.report], [options.file])
    goal, plan = _planned(options)
    checked = finished(_watch(partial(run_check, plan, options.budget), plan.workers))
    _write_extras(options, checked, goal, None)
    if options.json:
        print_json(_as_json(checked, goal))
    else:
        _print(checked, goal)


def train(options: Namespace) -> None:
    """Save the blend, or the best checked classifier, fitted on all the rows."""
    _check_outputs(options, [options.out, options.script, options.report], [options.file])
    goal, plan = _planned(options)

    def work(job: Job[Trained]) -> Trained:
        trained = check_and_train(plan, options.budget, job, goal, options.tune)
        trained.model.save(options.out, overwrite=options.overwrite)
        return trained if options.json and not options.report else trained.with_importance(job)

    trained = _watch(work, max(plan.workers, options.tune > 0))
    model, checked = trained.model, trained.check
    _write_extras(options, checked, goal, trained)
    if options.json:
        found = {name: getattr(model, name) for name in ("classifier", "members", "requirements")}
        found |= {"score": trained.score, "training_notes": trained.notes}
        print_json(
            _as_json(checked, goal) | found | {"tuning": trained.tuning and asdict(trained.tuning)}
        )
        return
    _print(checked, goal)
    lines = trained.remarks
    lines += [] if trained.importance is None else [about_importance(trained.importance)]
    lines += [f"Saved as {options.out}. It needs: {' '.join(model.requirements)}"]
    print(*map(printable, lines), sep="\n")


def predict(options: Namespace) -> None:
    """Write the rows as given, with their predictions."""
    _check_outputs(options, [options.out, options.ranked], [options.file, options.model])
    for path in filter(None, [options.out, options.ranked]):
        check_ending(path)
    model = load_model(options.model)
    reading = read_cells(options.file, **table.pick(options, *table.FILE_OPTIONS))
    found = model.predict_file(reading, **table.pick(options, "reasons", *table.VALUE_OPTIONS))
    files = {options.out: found.table}
    files |= {options.ranked: found.likeliest_first()} if options.ranked else {}
    for path, rows in files.items():
        write_new(path, to_file(rows, path, reading, options.decimal), overwrite=options.overwrite)
    table.print_about(None, found.findings)
    print(printable(found.counts_sentence))
    print(printable(f"Wrote {count(len(found.table), 'prediction')} to {options.out}."))


def _check_outputs(options: Namespace, outputs: list[Path | None], inputs: list[Path]) -> None:
    taken = [path.resolve() for path in inputs]
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(
                f"{quote(path, 300)} is already used by this command. Choose another name."
            )
        check_new(path, overwrite=options.overwrite)
        taken.append(path.resolve())


def _planned(options: Namespace) -> tuple[Goal, Plan]:
    goal = Goal(**table.pick(options, "positive", "cutoff", "act_on", "costs"))
    given = table.pick(options, *table.ADVICE_OPTIONS, *_CHECK_OPTIONS)
    plan = plan_for(
        table.table_for(options), options.target, **given, **table.preparing_options(options)
    )
    goal.positive_class(plan.dataset.class_counts)  # refuses a wrong name before the work
    return goal, plan


def _watch(work: Callable[[Job[Result]], Result], workers: int) -> Result:
    with progress_bar(only_on_terminal=True) as show:
        return Job(work, workers).wait(lambda job: show(Progress(job.stage, 0, 0, job.share)))


def _write_extras(options: Namespace, checked: Check, goal: Goal, trained: Trained | None) -> None:
    if options.script:
        given = table.reading_options(options), table.preparing_options(options)
        text = script(checked, options.file, *given, goal=goal)
        write_new(options.script, text.encode(), overwrite=options.overwrite)
    if options.report:
        from metarec.report.writing import report  # Plotly is slow to import

        text = report(options.file.name, trained or checked, goal)
        write_new(options.report, text.encode(), overwrite=options.overwrite)


def _as_json(checked: Check, goal: Goal) -> dict[str, Any]:
    outcome, blend = checked.outcome(goal=goal), None
    if checked.blend_score is not None:
        blend = {"mean": checked.blend_score, "weights": checked.blend.weights}
    return {
        **table.about(checked.plan.dataset, checked.findings),
        **{name: getattr(checked, name) for name in _IN_JSON},
        "why_metric": checked.plan.why_metric,
        "scores": checked.scores.to_dict("records"),
        "blend": blend,
        "choice": checked.choice,
        "score_after_choosing": checked.expected_score(goal=goal),
        "decision": {
            "cutoff": outcome.decision.cutoff,
            **{
                name: getattr(outcome, name)
                for name in ("positive", "recall", "precision", "flagged")
            },
        },
        "questions": [asdict(question) for question in checked.plan.audit.questions],
    }


def _print(checked: Check, goal: Goal) -> None:
    plan, metric = checked.plan, checked.plan.metric
    table.print_about(plan.dataset, checked.findings)
    print(printable(f"{plan.why_metric} {checked.method}"))
    print(f"\n{metric.name:>60}  Spread{'  Predicted' * plan.advised}")
    for row in (checked.scores if plan.advised else checked.measured).itertuples():
        predicted = metric.format(row.expected) if plan.advised and row.expected >= 0 else ""
        named = table.named(row.classifier, checked.name(row.classifier))
        print(f"{named} {metric.format(row.mean):>6}  {metric.format(row.std):>6} {predicted:>10}")
    if checked.blend_score is not None:
        print(f"{table.named(BLEND, checked.name(BLEND))} {metric.format(checked.blend_score):>6}")
    print(f"{'Always guessing the commonest class':53} {metric.format(checked.baseline):>6}\n")
    lines = [
        *checked.failure_notes,
        checked.verdict,
        f"The model: {checked.name(checked.choice)}. {checked.promise(goal=goal)}",
        checked.outcome(goal=goal).counts_sentence,
    ]
    print(*map(printable, lines), sep="\n")
