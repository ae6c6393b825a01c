"""Set up a private environment in .venv if need be, then open the dashboard or run the tests.

python3 run.py [Streamlit's flags]
python3 run.py test [pytest's flags]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirement: str, marker: Path) -> None:
    """Install the project with its locked releases, unless that was already done for these."""
    lists = [ROOT / "pyproject.toml", *sorted(ROOT.glob("lock/*.txt"))]
    wanted = b"".join(path.read_bytes() for path in lists)
    if marker.exists() and marker.read_bytes() == wanted:
        return
    print("Installing what metarec needs. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    locked = ["--constraint", "lock/libraries.txt", "--editable", requirement]
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *locked], cwd=ROOT):
        sys.exit("The installation failed: see the message above.")
    marker.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    """Hand over to pytest or to the dashboard."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("metarec needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install(".[dev]", ENVIRONMENT / "installed-for-tests")
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        install(".", ENVIRONMENT / "installed")
        command = [str(PYTHON), "-m", "metarec", "app", *arguments]
    os.chdir(ROOT)
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
