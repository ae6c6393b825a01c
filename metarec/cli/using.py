"""The commands `check`, `train` and `predict`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.cli import table
from metarec.cli.terminal import print_json, printable, progress_bar
from metarec.dashboard.report import report
from metarec.errors import InputError
from metarec.escaping import for_spreadsheet
from metarec.progress import Progress
from metarec.storage import check_new, write_new
from metarec.tables.formats.source import read_cells
from metarec.training.checking import finished, start_check
from metarec.training.folds import Splitting
from metarec.training.importance import about_importance
from metarec.training.job import Job
from metarec.training.model import load_model
from metarec.training.results import Check
from metarec.training.script import script
from metarec.training.training import Trained, start_training
from metarec.wording import count, quote

Result = TypeVar("Result")


def check(options: Namespace) -> None:
    """Print the cross-validated scores."""
    _check_outputs(options, [options.script, options.report], [options.file])
    checked = _checked(options)
    _write_extras(options, checked, None)
    _print(options, checked, {})


def train(options: Namespace) -> None:
    """Save the best checked classifier, fitted on all the rows."""
    _check_outputs(options, [options.out, options.script, options.report], [options.file])
    checked = _checked(options)
    trained = _watch(
        start_training(checked, checked.scores.classifier[0], options.tune, options.budget),
        "Training",
    )
    model = trained.model
    model.save(options.out, overwrite=options.overwrite)
    _write_extras(options, checked, trained)
    found = {
        "classifier": model.classifier,
        "score": trained.score,
        "requirements": model.requirements,
    }
    _print(
        options,
        checked,
        found
        | {"tuning": trained.tuning and asdict(trained.tuning), "training_notes": trained.notes},
    )
    if not options.json:
        lines = trained.remarks
        lines += [] if trained.importance is None else [about_importance(trained.importance)]
        lines += [
            f"Saved {CLASSIFIERS[model.classifier].name} as {options.out}. Expect about "
            f"{trained.score:.1%}."
        ]
        print(*map(printable, lines), f"It needs: {' '.join(model.requirements)}", sep="\n")


def predict(options: Namespace) -> None:
    """Write the rows as given, with their predictions."""
    _check_outputs(options, [options.out], [options.file, options.model])
    if options.out.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError("The predictions are written as CSV, so give a name that ends in .csv.")
    model = load_model(options.model)
    reading = read_cells(options.file, **table.pick(options, *table.FILE_OPTIONS))
    predictions = model.predict_file(reading, **table.pick(options, *table.VALUE_OPTIONS))
    write_new(options.out, for_spreadsheet(predictions.table), overwrite=options.overwrite)
    table.print_about(None, predictions.findings)
    print(printable(f"Wrote {count(len(predictions.table), 'prediction')} to {options.out}."))


def _check_outputs(options: Namespace, outputs: list[Path | None], inputs: list[Path]) -> None:
    taken = [path.resolve() for path in inputs]
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(
                f"{quote(path, 300)} is already used by this command. Choose another name."
            )
        check_new(path, overwrite=options.overwrite)
        taken.append(path.resolve())


def _checked(options: Namespace) -> Check:
    splitting = Splitting(options.group, options.time)
    job = start_check(table.advice_for(options), options.classifiers, splitting, options.budget)
    return finished(_watch(job, "Checking"))


def _watch(job: Job[Result], stage: str) -> Result:
    with progress_bar(only_on_terminal=True) as show:
        return job.wait(lambda job: show(Progress(stage, 0, 0, job.share)))


def _write_extras(options: Namespace, checked: Check, trained: Trained | None) -> None:
    key = checked.scores.classifier[0]
    if options.script:
        given = table.reading_options(options), table.preparing_options(options)
        text = script(checked, key, options.file, *given, trained.tuning if trained else None)
        write_new(options.script, text.encode(), overwrite=options.overwrite)
    if options.report:
        write_new(
            options.report,
            report(options.file.name, checked, key, trained).encode(),
            overwrite=options.overwrite,
        )


def _print(options: Namespace, checked: Check, more: dict[str, Any]) -> None:
    dataset = checked.advice.profile.dataset
    if options.json:
        names = ("notes", "metric", "baseline", "verdict", "score_after_choosing", "failures")
        found = {name: getattr(checked, name) for name in names} | {
            "scores": checked.scores.to_dict("records")
        }
        print_json(table.about(dataset, checked.findings) | found | more)
        return
    table.print_about(dataset, checked.findings)
    print(f"\n{METRICS[checked.metric].name:>52}  Spread  Predicted")
    for row in checked.scores.itertuples():
        print(
            f"{table.named(row.classifier)} {row.mean:6.1%}  ±{100 * row.std:4.1f}   "
            f"{row.expected:9.1%}"
        )
    print(f"{'Always guessing the commonest class':45} {checked.baseline:6.1%}\n")
    for note in checked.failure_notes:
        print(printable(note))
    print(checked.verdict)
    if len(checked.tested) > 1:
        print(f"Allowing for the luck in choosing it, expect {checked.score_after_choosing:.1%}.")
