"""Keep linear algebra on one thread while a table is measured or fitted.

Its matrices are small, and NumPy's and SciPy's thread pools spin against each other and against our
own threads. The limit holds for the whole process, so the last caller to leave lifts it.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (loads the second pool)
from threadpoolctl import ThreadpoolController

_lock, _limit, _callers = threading.Lock(), ExitStack(), 0


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Use it as a decorator or in a ``with``, from any thread."""
    global _callers
    with _lock:
        if _callers == 0:
            _limit.enter_context(_pools().limit(limits=1))
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if _callers == 0:
                _limit.close()
