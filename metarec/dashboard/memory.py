"""Measure the memory that visits hold, and give that of ended ones back to the system."""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType

import numpy as np
import pandas as pd

EVERY_SECONDS = 60
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8
_SHARED = (type, ModuleType, FunctionType, MethodType, threading.Thread)


def size_of(root: object) -> int:
    """About how many bytes an object holds, with its tables, arrays and fitted models."""
    total, waiting = 0, [root]
    seen: dict[int, object] = {}  # holds each, or a later one could get the same id
    while waiting:
        part = waiting.pop()
        if id(part) in seen or isinstance(part, _SHARED):
            continue
        seen[id(part)] = part
        # Frames count their own cells. A view, such as a tree's nodes, does not.
        total += part.nbytes if isinstance(part, np.ndarray) else sys.getsizeof(part)
        if isinstance(part, dict):
            waiting += list(part.values())
        elif isinstance(part, list | tuple | set):
            waiting += list(part)
        elif not isinstance(part, pd.DataFrame | pd.Series | pd.Index | np.ndarray):
            with suppress(TypeError, RuntimeError):  # locks and pipes have no state to give
                waiting.append(part.__getstate__())
    return total


def use_one_heap() -> None:
    """Call before threads start. glibc gives each its own heap, and never trims the top of one."""
    if mallopt := getattr(_LIBC, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def release() -> None:
    """An ended visit is a cycle of references, and glibc keeps what is freed until it is asked."""
    gc.collect()
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)


def keep_releasing(sweep: Callable[[], None]) -> None:
    """Run for ever: let ``sweep`` end visits, and release their memory."""
    while True:
        time.sleep(EVERY_SECONDS)
        sweep()
        release()
