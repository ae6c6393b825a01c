"""The commands `build` and `study`."""

from argparse import Namespace

from metarec.cli.terminal import printable, progress_bar
from metarec.metabase.build import build as build_metabase
from metarec.study.run import run_study
from metarec.wording import count, join, quote


def build(options: Namespace) -> None:
    """Build a meta-base, and list what failed."""
    with progress_bar() as report:
        built = build_metabase(
            options.folder,
            options.out,
            openml=options.openml,
            scheduler=options.scheduler,
            target=options.target,
            only=options.only,
            jobs=options.jobs,
            time_limit=options.time_limit,
            retry_failed=options.retry_failed,
            fresh_rows=options.fresh_rows,
            most_rows=options.most_rows,
            report=report,
        )
    tables = count(len(built.base.tables), "table")
    print(printable(f"{options.out} holds {tables}. Ran {count(built.computed, 'task')}."))
    for failed in built.failures.itertuples():
        print(printable(f"Failed: {failed.task} on {quote(failed.dataset)}: {failed.failure}"))
    for reason, stale in built.stale.groupby("reason"):
        print(printable(f"Out of date, but kept: {count(len(stale), 'result')}. Why: {reason}"))


def study(options: Namespace) -> None:
    """Bring the study up to date, and print its verdicts."""
    with progress_bar() as report:
        result, redone = run_study(
            options.metabase,
            options.out,
            with_shipped=options.with_shipped,
            jobs=options.jobs,
            report=report,
        )
    print(f"Computed: {join(redone)}." if redone else "Everything was up to date.")
    for target in result.targets.itertuples():
        print(f"{target.target}", f"   {target.verdict}. {target.ours}", sep="\n")
    for claim in result.claims.itertuples():
        print(
            printable(f"{claim.number}. {claim.claim}"),
            printable(f"   {claim.verdict}. {claim.ours}"),
            sep="\n",
        )
