"""The releases of the packages that results depend on."""

from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version

_PACKAGES = "metarec numpy scipy pandas scikit-learn numba lightgbm xgboost xgboost-cpu"


@cache
def releases() -> dict[str, str]:
    """Return the release of each that is installed here."""
    found = {}
    for name in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
