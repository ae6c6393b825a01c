"""The one way in which loops are compiled.

Kernels release the interpreter lock and never use numba's own threads, which can abort the
process when two visitors call at once.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result on disk where a folder is writable."""
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # numba found nowhere to keep its cache
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))
