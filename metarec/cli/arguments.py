"""The commands and their options."""

import argparse
from importlib.metadata import version
from pathlib import Path


def parser() -> argparse.ArgumentParser:
    """Build the parser."""
    root = argparse.ArgumentParser(
        prog="metarec", description="Which classifier should I use? Advice in seconds."
    )
    root.add_argument("--version", action="version", version=f"metarec {version('metarec')}")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )

    command("app", "open the dashboard (takes --metabase, --with-shipped and Streamlit's flags)")
    _table_options(command("profile", "measure a table")).add_argument(
        "--groups", nargs="+", metavar="GROUP", help="only these, such as general or clustering"
    )
    _advice_options(command("recommend", "rank the classifiers for a table"))

    _check_options(command("check", "cross-validate the short list, or others, on a table"))
    train = _check_options(
        command("train", "check, then fit the blend or the best on all the rows and save it")
    )
    train.add_argument("--out", type=Path, required=True, metavar="MODEL")
    train.add_argument(
        "--tune", type=float, default=0, metavar="SECONDS", help="search its settings for so long"
    )

    predict = command("predict", "add a saved model's predictions to the rows of a file")
    predict.add_argument(
        "model", type=Path, metavar="MODEL", help="open only models that you trust"
    )
    _file_options(predict)
    predict.add_argument(
        "--out", type=Path, required=True, metavar="PREDICTIONS", help="CSV or xlsx"
    )
    predict.add_argument(
        "--ranked", type=Path, metavar="FILE", help="also write the rows with the likeliest first"
    )
    predict.add_argument(
        "--reasons", action="store_true", help="add the values that pushed each prediction most"
    )
    predict.add_argument("--overwrite", action="store_true", help="replace a file that exists")

    groups = command("groups", "find the natural groups among a table's rows")
    _table_options(groups, needs_target=False)
    groups.add_argument("--method", choices=["kmeans", "icnbcf"], help="default: kmeans")
    groups.add_argument("--threshold", type=float, help="for icnbcf (default: computed)")

    build = command("build", "build or extend a meta-base from a folder of tables")
    build.add_argument("folder", type=Path, nargs="?", metavar="FOLDER")
    build.add_argument(
        "--openml", type=int, nargs="+", default=[], metavar="ID", help="also fetch these"
    )
    build.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    build.add_argument(
        "--out", type=Path, default="metabase", metavar="DIR", help="default: metabase"
    )
    build.add_argument(
        "--target", metavar="COLUMN", help="default: 'target', or else the last column"
    )
    build.add_argument("--jobs", type=int, metavar="N", help="default: one for each core")
    build.add_argument(
        "--only",
        nargs="+",
        default=[],
        metavar="TASK",
        help="classifiers' keys, profile, trials or groups",
    )
    build.add_argument(
        "--time-limit",
        type=float,
        default=3600,
        metavar="SECONDS",
        help="for each task (default: 3600)",
    )
    build.add_argument(
        "--most-rows", type=int, metavar="N", help="sample larger tables down to this"
    )
    build.add_argument("--retry-failed", action="store_true", help="run failed tasks again")

    build.add_argument(
        "--fresh-rows", action="store_true", help="hold back a third of each table, to judge advice"
    )

    study = command("study", "judge the advice, and repeat the paper's experiment")
    study.add_argument("--metabase", type=Path, metavar="DIR", help="default: the shipped one")
    study.add_argument("--with-shipped", action="store_true", help="... together with metarec's")
    study.add_argument("--out", type=Path, metavar="DIR", help="default: 'study' in the meta-base")
    study.add_argument("--jobs", type=int, metavar="N", help="default: one for each core")
    return root


def metabase_options(command: argparse.ArgumentParser) -> argparse.ArgumentParser:
    """Add the choice of meta-base, which the dashboard takes too."""
    command.add_argument(
        "--metabase", type=Path, metavar="DIR", help="advise from your own meta-base"
    )
    command.add_argument("--with-shipped", action="store_true", help="... together with metarec's")
    return command


def _advice_options(command: argparse.ArgumentParser) -> argparse.ArgumentParser:
    command.add_argument(
        "--metric",
        default="auto",
        help="accuracy, balanced_accuracy, f1_macro, roc_auc, average_precision or log_loss "
        "(default: accuracy for even classes, balanced accuracy for uneven ones)",
    )
    _column_or_none(command, "group", "keep rows with the same value together")
    command.add_argument(
        "--fast", action="store_true", help="only the faster half of the classifiers"
    )
    command.add_argument(
        "--explainable", action="store_true", help="only those that are easy to explain"
    )
    return _table_options(metabase_options(command))


def _check_options(command: argparse.ArgumentParser) -> argparse.ArgumentParser:
    command.add_argument(
        "--classifiers",
        "--classifier",
        nargs="+",
        metavar="KEY",
        help="or 'all' (default: the short list)",
    )
    _column_or_none(command, "time", "predict only later rows from earlier ones")
    command.add_argument(
        "--pasted",
        action=argparse.BooleanOptionalAction,
        help="keep equal rows in one fold (default: if they look pasted)",
    )
    command.add_argument(
        "--no-blend", dest="blend", action="store_false", help="a single classifier as the model"
    )
    command.add_argument(
        "--folds", type=int, metavar="N", help="default: 10 for named ones, else 3 to 10"
    )
    goal = command.add_argument_group(
        "the class that you are after, and one way to set its cut-off"
    )
    goal.add_argument("--positive", metavar="CLASS", help="default: the rarest")
    goal.add_argument("--cutoff", type=float, metavar="P", help="flag rows from this probability")
    goal.add_argument(
        "--act-on",
        type=float,
        metavar="N",
        help="flag the likeliest N in a table of this size, or a share such as 0.1",
    )
    goal.add_argument("--costs", type=float, nargs=2, metavar=("MISS", "FALSE_ALARM"))
    command.add_argument(
        "--text-as", choices=["tfidf", "chains"], help="how to represent free text (default: tfidf)"
    )
    command.add_argument(
        "--budget", type=float, default=600, metavar="SECONDS", help="default: 600"
    )
    command.add_argument(
        "--script", type=Path, metavar="FILE.py", help="write a script that reproduces the score"
    )
    command.add_argument(
        "--report", type=Path, metavar="FILE.html", help="write a report to send to someone"
    )
    command.add_argument("--overwrite", action="store_true", help="replace files that exist")
    return _advice_options(command)


def _column_or_none(command: argparse.ArgumentParser, name: str, summary: str) -> None:
    choice = command.add_mutually_exclusive_group()
    choice.add_argument(f"--{name}", metavar="COLUMN", help=f"{summary} (default: worked out)")
    choice.add_argument(
        f"--no-{name}", dest=name, action="store_const", const=False, help=f"use no {name} column"
    )


def _file_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="CSV, Excel, ods, SPSS, Stata, JSON, Parquet, ARFF, zip or gzip",
    )
    reading = command.add_argument_group("reading the file (each is guessed if left out)")
    reading.add_argument("--sheet", metavar="NAME")
    reading.add_argument("--header-row", type=int, metavar="N", help="counted from 1; 0 for none")
    reading.add_argument("--separator", help="a character, or comma, semicolon, tab, bar or space")
    reading.add_argument("--encoding", help="such as utf-8 or cp1250")
    reading.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="'.' or ',', for 1,234"
    )
    order = reading.add_mutually_exclusive_group()
    for flag, day_first, meaning in (
        ("--day-first", True, "1 February"),
        ("--month-first", False, "2 January"),
    ):
        order.add_argument(
            flag,
            dest="day_first",
            action="store_const",
            const=day_first,
            help=f"01/02/2024 is {meaning}",
        )


def _table_options(
    command: argparse.ArgumentParser, *, needs_target: bool = True
) -> argparse.ArgumentParser:
    _file_options(command)
    command.add_argument(
        "--target",
        required=needs_target,
        metavar="COLUMN",
        help="the column to predict" if needs_target else "labels to compare the groups with",
    )
    command.add_argument("--json", action="store_true", help="print strict JSON")
    columns = command.add_argument_group("columns (each may be given many times)")
    for flag, kind, metavar, summary in (
        ("--kind", _column_and_kind, "COLUMN=KIND", "numeric, categorical, date, list or text"),
        ("--leave-out", str, "COLUMN", "do not use this column"),
        (
            "--keep",
            str,
            "COLUMN",
            "use it although it looks like an identifier or a copy of the target",
        ),
    ):
        columns.add_argument(
            flag, type=kind, action="append", default=[], metavar=metavar, help=summary
        )
    return command


def _column_and_kind(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError("write it as COLUMN=KIND, such as postcode=categorical")
    return column, kind
