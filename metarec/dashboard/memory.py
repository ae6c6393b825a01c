"""Give the memory of visits that have ended back to the system."""

import ctypes
import gc
import sys
import time

EVERY_SECONDS = 60


def keep_releasing() -> None:
    """Run for ever. An ended visit is a cycle of references, and glibc keeps what is freed."""
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
    while True:
        time.sleep(EVERY_SECONDS)
        gc.collect()
        if trim:
            trim(0)
