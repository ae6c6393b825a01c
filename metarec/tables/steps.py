"""Conversions of a column, put together from pandas' own methods.

The cleaner and a saved model take the very same steps, and the model takes them where metarec is
not installed: see `metarec.portable`.
"""

from collections.abc import Callable
from functools import partial, reduce
from operator import and_, attrgetter, call, getitem, invert, itemgetter, methodcaller
from typing import Any

import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from metarec.portable import Step, pipe, side_by_side

UNCHANGED = pipe()
ALL, ANY = methodcaller("all"), methodcaller("any")
AS_FLOAT = methodcaller("astype", float)


def on_text(method: str, *arguments: object, **options: object) -> Step:
    """Call one of the methods of ``Series.str``."""
    return pipe(attrgetter("str"), methodcaller(method, *arguments, **options))


def sub(pattern: str, replacement: str) -> Step:
    """Replace a regular expression."""
    return on_text("replace", pattern, replacement, regex=True)


def combine(operator: Callable[[Any, Any], Any], *operands: Step) -> Step:
    """Give the column to each operand, and join their results from left to right."""
    return side_by_side(operands, partial(reduce, operator))


def first_of(*readings: Step) -> Step:
    """Give each cell the first of these values that is not missing."""
    return combine(pd.Series.fillna, *readings)


def but_not(marked: Step, excepted: Step) -> Step:
    """Mark the cells that the first step marks and the second doesn't."""
    return combine(and_, marked, pipe(excepted, invert))


def if_else(test: Step, then: Step, otherwise: Step) -> Step:
    """Take one of two steps, by a test of the whole column."""
    return combine(call, pipe(test, bool, partial(getitem, (otherwise, then))), UNCHANGED)


def by_dtype(numbers: Step, others: Step) -> Step:
    """Take one step if pandas has read the column as numbers, and another if it hasn't."""
    return pipe(methodcaller("infer_objects"), if_else(is_numeric_dtype, numbers, others))


def refuse(bad: Step, why: str) -> Step:
    """Pass the column on, unless ``bad`` marks a cell: then raise a ValueError.

    Its message names the column, and goes on with ``why``, in which ``{}`` is the cell.
    """
    first_bad = pipe(combine(getitem, UNCHANGED, bad), list, itemgetter(0))
    message = combine("In “{}”, {}".format, attrgetter("name"), pipe(first_bad, why.format))
    # Python has no function that only raises, but float() quotes the text that it cannot convert.
    return if_else(pipe(bad, ANY), pipe(message, float), UNCHANGED)


IS_ASCII = pipe(on_text("isascii"), ALL)
AS_TEXT = pipe(
    if_else(
        is_float_dtype,
        pipe(methodcaller("astype", "str"), on_text("removesuffix", ".0")),
        methodcaller("astype", "str"),
    ),
    methodcaller("fillna", ""),
    if_else(
        IS_ASCII, UNCHANGED, pipe(on_text("normalize", "NFC"), on_text("strip", "\u200b\ufeff"))
    ),
    on_text("strip"),
)
"""Spell every cell as `metarec.tables.cells.spellings` does."""
