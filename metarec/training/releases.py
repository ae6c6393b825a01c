"""The library releases that a model needs, and the way out where others are installed."""

import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from types import FunctionType
from typing import Any

from metarec.errors import InputError

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_ALWAYS = ("numpy", "pandas", "scipy", "scikit-learn")


class _ModuleFinder(pickle.Pickler):
    """Walks an object as saving it would, and notes whose classes and functions it holds."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), protocol=5, buffer_callback=lambda _: None)
        self.modules: set[str] = set()

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, type | FunctionType):
            self.modules.add(str(part.__module__).partition(".")[0])
            if "<" in part.__qualname__:  # a lambda cannot be saved, but can still predict
                return int, ()
        return NotImplemented


def requirements(fitted: object) -> list[str]:
    """Pin the libraries that something fitted needs."""
    finder = _ModuleFinder()
    with suppress(pickle.PicklingError, TypeError):  # saving says so, if it comes to that
        finder.dump(fitted)
    modules = finder.modules - sys.stdlib_module_names - {"sklearn", "__main__"}
    names = {*_ALWAYS, *(name for module in modules for name in _distributions(module))}
    return sorted(f"{name}=={version(name)}" for name in names)


@cache
def _distributions(module: str) -> list[str]:
    """Most are named as their module, which saves a search through everything that is installed."""
    for name in (module, f"{module}-cpu"):
        if _installed(name):
            return [name]
    return list(packages_distributions().get(module, []))


def _installed(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


def differing(pins: list[str]) -> dict[str, tuple[str, str | None]]:
    """Return the needed and the installed release of each library for which they differ."""
    needed = dict(pin.split("==") for pin in pins)
    return {n: (wanted, _installed(n)) for n, wanted in needed.items() if wanted != _installed(n)}


@contextmanager
def or_remedy(pins: list[str], python: str) -> Iterator[None]:
    """Turn any failure into the way out. A missing or changed library can raise anything."""
    try:
        yield
    except Exception as error:
        cause = ", ".join(
            f"{name} {wanted} (here: {found or 'none'})"
            for name, (wanted, found) in differing(pins).items()
        )
        libraries = " ".join(pin for pin in pins if not pin.startswith("metarec=="))
        raise InputError(
            "The model cannot be trusted with the libraries installed here"
            + (f": it was made with {cause}. " if cause else f": {error}. ")
            + f"Train it again, or make a new environment with Python {python}, install metarec "
            f"there, and then run: pip install {libraries}"
        ) from error
