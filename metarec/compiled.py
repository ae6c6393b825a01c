"""The one way in which loops are compiled.

Kernels release the interpreter lock and never use numba's own threads, which can abort the
process when two visitors call at once.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


class _DispensableCache(FunctionCache):
    """A cache that is damaged, or on a full disk, costs a compilation and nothing more."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # saving reads the index too
            super().save_overload(sig, data)


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result on disk where a folder is writable."""
    kernel: Any = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # numba found nowhere to keep its cache
        kernel._cache = _DispensableCache(function)  # as cache=True does with numba's own class
    return cast(Function, kernel)
