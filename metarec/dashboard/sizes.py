"""Measure the memory that a visit holds."""

import sys
import threading
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType

import numpy as np
import pandas as pd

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
