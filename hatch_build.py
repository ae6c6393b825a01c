"""What `pyproject.toml` cannot say: which files a wheel bundles, and which releases to keep."""

import sysconfig
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.requirements import Requirement

_BUNDLED = ("app.py", "pages", ".streamlit/config.toml", "data/[!.]*")


def pins(lock: Path, dependencies: list[str], site: list[str]) -> list[str]:
    """Return the lock's lines, but for libraries that are installed in a release that will do.

    Saved models depend on these libraries, so an upgrade must not replace them. A constraints file
    cannot say "unless it is installed".
    """
    fine = {
        wanted.name
        for wanted in map(Requirement, dependencies)
        for found in distributions(name=wanted.name, path=site)
        if found.version in wanted.specifier
    }
    lines = [line for line in lock.read_text().splitlines() if not line.startswith("#")]
    return [line for line in lines if Requirement(line).name not in fine]


class Hook(BuildHookInterface):
    """Pins an editable install, which uses the checkout's files, and bundles them into a wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            site = [sysconfig.get_path("platlib"), sysconfig.get_path("purelib")]
            dependencies = self.metadata.core.dependencies
            build_data["dependencies"] += pins(root / "lock/models.txt", dependencies, site)
            return
        for path in (path for pattern in _BUNDLED for path in root.glob(pattern)):
            name = path.relative_to(root).as_posix()
            build_data["force_include"][str(path)] = f"metarec/_bundle/{name}"
