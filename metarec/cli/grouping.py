"""The command `groups`."""

from argparse import Namespace

from metarec.cli import table
from metarec.cli.terminal import print_json, printable
from metarec.groups.finding import find_groups
from metarec.groups.methods import DEFAULT_METHOD, METHODS
from metarec.tables.reading import read_table
from metarec.wording import count


def groups(options: Namespace) -> None:
    """Print the natural groups, and what marks each."""
    found = find_groups(
        read_table(options.file, **table.reading_options(options)),
        options.target,
        method=options.method or DEFAULT_METHOD,
        threshold=options.threshold,
        **table.preparing_options(options),
    )
    if options.json:
        print_json(
            {
                "groups": found.numbers.tolist(),
                **{
                    name: getattr(found, name)
                    for name in ("method", "summary", "distinctness", "agreement")
                },
                "described": found.described.to_dict("records"),
                "outliers": found.outliers.tolist(),
                "near_duplicates": found.near_duplicates.tolist(),
                "notes": [str(finding) for finding in found.findings],
            }
        )
        return
    table.print_about(None, found.findings)
    print(f"{found.summary} Method: {METHODS[found.method]}.")
    if found.agreement is not None:
        print(f"Agreement with the classes: {found.agreement:.2f} (1 is perfect, 0 is chance).")
    for row in found.described.to_dict("records"):
        print(f"\nGroup {row['group']}: {count(row['rows'], 'row')}")
        for mark in filter(None, [row.get("classes"), *row["marks"]]):
            print(printable(f"  {mark}"))
    print(f"\n{found.oddities} Add --json for each row's group.")
