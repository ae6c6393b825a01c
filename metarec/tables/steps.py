"""Conversions of a column, put together from pandas' own methods.

A step pickles by reference to pandas and the standard library. So the cleaner and a saved model
take the very same steps, and the model takes them where metarec is not installed.
"""

from functools import partial, reduce
from operator import attrgetter, itemgetter, methodcaller

from pandas.api.types import is_number
from pandas.core.common import pipe as _take_step

from metarec.portable import Step


def pipe(*steps: Step) -> Step:
    """Take the steps in turn."""
    return partial(reduce, _take_step, steps)


UNCHANGED = pipe()


def on_text(method: str, *arguments: object, **options: object) -> Step:
    """Call one of the methods of ``Series.str``."""
    return pipe(attrgetter("str"), methodcaller(method, *arguments, **options))


def sub(pattern: str, replacement: str) -> Step:
    """Replace a regular expression."""
    return on_text("replace", pattern, replacement, regex=True)


def formula(expression: str, **terms: Step) -> Step:
    """Give the column to each term, and combine their results by an expression of ours."""
    columns = {name: pipe(itemgetter("cell"), term) for name, term in terms.items()}
    return pipe(
        methodcaller("to_frame", "cell"),
        methodcaller("assign", **columns),
        methodcaller("eval", expression, engine="python"),
    )


def refuse(bad: Step, why: str) -> Step:
    """Pass the column on, unless ``bad`` marks a cell: then raise a ValueError that says why."""
    fail = pipe(
        methodcaller("to_frame", "cell"),
        methodcaller("assign", bad=pipe(itemgetter("cell"), bad)),
        methodcaller("query", "bad", engine="python"),
        itemgetter("cell"),
        methodcaller("astype", object),
        methodcaller("map", repr),
        methodcaller("radd", f"{why} Found: "),
        methodcaller("astype", float),  # pandas quotes the first text that it cannot convert
    )
    return formula("cell", failure=fail)


IS_TYPED = pipe(
    methodcaller("astype", object), methodcaller("map", is_number), methodcaller("astype", bool)
)
"""Mark the cells that pandas has already read as numbers or truth values."""

AS_TYPED = pipe(
    methodcaller("astype", object), methodcaller("where", IS_TYPED), methodcaller("astype", float)
)
"""Give those cells' values. The others are missing."""

TRIMMED = pipe(
    methodcaller("astype", "str"),
    methodcaller("fillna", ""),
    on_text("normalize", "NFC"),
    on_text("strip", "\u200b\ufeff"),
    on_text("strip"),
)
"""Spell every cell as text, without spaces around it. An empty cell is ``""``."""

AS_TEXT = formula("text.mask(typed, text.str.removesuffix('.0'))", text=TRIMMED, typed=IS_TYPED)
"""The same, with 3.0 as ``3``: as `metarec.tables.cells.spellings` gives it."""
