"""The command line. It only presents: every result comes from the library.

The library is imported once a command has been chosen, so that ``--help`` answers at once.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from metarec.cli.arguments import parser
from metarec.cli.terminal import printable
from metarec.errors import InputError
from metarec.paths import ROOT


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. A refusal is one message on standard error, and exit status 2."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments[:1] == ["app"]:
        return _open_dashboard(arguments[1:])
    options = parser().parse_args(arguments)
    with suppress(AttributeError):  # a name that the terminal cannot show must not end the command
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        from metarec.cli import commands

        getattr(commands, options.command)(options)
        sys.stdout.flush()
    except InputError as error:
        print(printable(str(error)), file=sys.stderr)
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

    return int(cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="metarec app") or 0)
