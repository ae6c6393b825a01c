"""Parts of a saved model that load without metarec.

A step is a function of one argument that pickles by reference to another library: a method of a
fitted estimator, `operator.methodcaller`, or `functools.partial` of a NumPy or pandas function.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

Step = Callable[[Any], Any]


def apply(steps: Iterable[Step], value: Any) -> Any:
    """Take the steps in turn."""
    return reduce(lambda value, step: step(value), steps, value)


def chain(steps: Iterable[Step]) -> Pipeline:
    """Return a scikit-learn transformer that takes the steps in turn."""
    return make_pipeline(*map(FunctionTransformer, steps))


def side_by_side(branches: Iterable[Iterable[Step]]) -> FeatureUnion:
    """Return a transformer that gives every branch the same input, and joins their columns."""
    return FeatureUnion([(str(place), chain(steps)) for place, steps in enumerate(branches)])
