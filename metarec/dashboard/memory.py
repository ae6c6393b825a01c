"""Give the memory of visits that have ended back to the system."""

import ctypes
import gc
import sys
import time
from collections.abc import Callable

EVERY_SECONDS = 60
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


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
