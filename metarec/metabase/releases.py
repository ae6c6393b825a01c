"""The releases of the libraries that results depend on."""

from functools import cache
from importlib.metadata import packages_distributions, version

_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "numba", "xgboost", "lightgbm")


@cache
def releases() -> dict[str, str]:
    """Return the release of each that is installed here, by the name that pip knows it by."""
    installed = packages_distributions()
    return {name: version(name) for module in _LIBRARIES for name in installed.get(module, ())}
