"""The command line. It only presents: every result comes from the library.

The library is imported once a command has been chosen, so that ``--help`` answers at once.
"""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from metarec.cli.arguments import metabase_options, parser
from metarec.cli.terminal import printable
from metarec.errors import InputError
from metarec.paths import ROOT
from metarec.plugins import load_plugins

_HOMES = {"profile": "advising", "recommend": "advising", "build": "research", "study": "research"}
_HOMES |= dict.fromkeys(["check", "train", "predict"], "using") | {"groups": "grouping"}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. A refusal is one message on standard error, and exit status 2."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Arrow's own allocator reserves a gigabyte, and is slow to give memory back.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    with suppress(AttributeError):  # a name that the terminal cannot show must not end the command
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if arguments[:1] == ["app"]:
            return _open_dashboard(arguments[1:])
        options = parser().parse_args(arguments)
        load_plugins()
        getattr(import_module(f"metarec.cli.{_HOMES[options.command]}"), options.command)(options)
        sys.stdout.flush()
    except InputError as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    except MemoryError:
        print(
            "There is not enough memory for this table. Use a sample of its rows.", file=sys.stderr
        )
        return 2
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # such as `metarec profile ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0


def _open_dashboard(flags: list[str]) -> int:
    from streamlit.web import cli

    options, flags = metabase_options(
        ArgumentParser(add_help=False, allow_abbrev=False)
    ).parse_known_args(flags)
    if options.metabase:
        load_plugins()
        from metarec.advice.meta_dataset import MetaDataset
        from metarec.metabase.store import open_metabase

        base = open_metabase(options.metabase, with_shipped=options.with_shipped)
        MetaDataset.of(base, "accuracy")  # refuses an unusable one before the server starts
        os.environ["METAREC_METABASE"] = str(options.metabase.resolve())
        os.environ["METAREC_WITH_SHIPPED"] = str(int(options.with_shipped))
    return int(cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="metarec app") or 0)
