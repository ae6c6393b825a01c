"""What each command prints."""

from argparse import Namespace
from dataclasses import asdict
from itertools import groupby
from typing import Any

from metarec.advice.recommendation import advise
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS, check_metric
from metarec.cli.terminal import print_json, printable, progress_bar
from metarec.features.profile import Profile, in_group_order, profile_of
from metarec.features.registry import GROUPS
from metarec.metabase.build import build as build_metabase
from metarec.tables.dataset import Dataset, prepare
from metarec.tables.findings import Finding
from metarec.tables.reading import read_table
from metarec.wording import count, join, quote

_READING_OPTIONS = ("sheet", "header_row", "separator", "encoding", "decimal", "day_first")


def profile(options: Namespace) -> None:
    """Print a table's meta-features."""
    measured = profile_of(_dataset(options))
    if options.json:
        found = {"meta_features": measured.meta_features.to_dict(), "undefined": measured.undefined}
        print_json(_about(measured.dataset, measured.findings) | found)
        return
    _print_about(measured.dataset, measured.findings)
    for group, features in groupby(in_group_order(), lambda feature: feature.group):
        print(f"\n{GROUPS[group]}")
        for feature in features:
            print(f"  {feature.key:22} {feature.name:55} {_value(measured, feature.key)}")


def recommend(options: Namespace) -> None:
    """Print the ranking."""
    check_metric(options.metric)
    advice = advise(profile_of(_dataset(options)), options.metric)
    if options.json:
        found = {"metric": advice.metric, "baseline": advice.baseline}
        ranking = {"ranking": advice.ranking.to_dict("records")}
        print_json(_about(advice.profile.dataset, advice.findings) | found | ranking)
        return
    _print_about(advice.profile.dataset, advice.findings)
    print(f"\n{METRICS[advice.metric]:>52}  Likely range")
    for row in advice.ranking.itertuples():
        name = CLASSIFIERS[row.classifier].name
        print(f"{row.classifier:16} {name:28} {row.expected:6.1%}  {row.low:.1%} to {row.high:.1%}")
    print(f"{'Always guessing the commonest class':45} {advice.baseline:6.1%}")
    if advice.tied:
        print(f"\nWithin a point of the first, so a tie: {join(advice.tied)}.")


def build(options: Namespace) -> None:
    """Build a meta-base, and list what failed."""
    with progress_bar() as report:
        built = build_metabase(
            options.folder,
            options.out,
            target=options.target,
            only=options.only,
            jobs=options.jobs,
            time_limit=options.time_limit,
            retry_failed=options.retry_failed,
            report=report,
        )
    tables = count(len(built.base.datasets), "table")
    print(printable(f"{options.out} holds {tables}. Ran {count(built.computed, 'task')}."))
    for failed in built.failures.itertuples():
        print(printable(f"Failed: {failed.task} on {quote(failed.dataset)}: {failed.failure}"))


def study(options: Namespace) -> None:
    """Bring the study up to date, and print its verdicts."""
    from metarec.study.run import run_study

    with progress_bar() as report:
        result, redone = run_study(options.metabase, options.out, jobs=options.jobs, report=report)
    print(f"Computed: {join(redone)}." if redone else "Everything was up to date.")
    for claim in result.claims.itertuples():
        print(
            printable(f"{claim.number}. {claim.claim}"),
            printable(f"   {claim.verdict}. {claim.ours}"),
            sep="\n",
        )


def _dataset(options: Namespace) -> Dataset:
    kinds = dict(options.kind)
    reading = {name: getattr(options, name) for name in _READING_OPTIONS}
    table = read_table(options.file, kinds=kinds, **reading)
    return prepare(
        table, options.target, kinds=kinds, leave_out=options.leave_out, keep=options.keep
    )


def _about(dataset: Dataset, findings: tuple[Finding, ...]) -> dict[str, Any]:
    return {
        "rows": len(dataset.labels),
        "classes": dataset.class_counts.to_dict(),
        "columns": dataset.columns,
        "notes": [str(finding) for finding in findings],
        "findings": [asdict(finding) for finding in findings],
    }


def _print_about(dataset: Dataset, findings: tuple[Finding, ...]) -> None:
    print(printable(dataset.summary))
    for finding in findings:
        print(printable(f"{'Warning' if finding.severity == 'warning' else 'Note'}: {finding}"))


def _value(measured: Profile, key: str) -> str:
    if key in measured.undefined:
        return f"missing, because {measured.undefined[key]}"
    return f"{measured.meta_features[key]:.6g}"
