"""Parts of a saved model that load without metarec.

A step is a function of one argument that pickles by reference to another library: a method of a
fitted estimator, `operator.methodcaller`, or `functools.partial` of a NumPy or pandas function.
"""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from itertools import repeat
from operator import call
from typing import Any

import numpy as np
from pandas.core.common import pipe as _take_step

Step = Callable[[Any], Any]


def pipe(*steps: Step) -> Step:
    """Take the steps in turn. With none, a value stays as it is."""
    return partial(reduce, _take_step, steps)


def side_by_side(branches: Iterable[Step], join: Step = np.column_stack) -> Step:
    """Give every branch the same input, and join their results."""
    return pipe(repeat, partial(map, call, list(branches)), list, join)
