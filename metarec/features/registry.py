"""The record of every meta-feature.

To add one, write a function of a `Workbench` in its group's module and decorate it with
`meta_feature`. Its docstring is the sentence that users read. The profile, the glossary, the build
and the contract tests all read this registry.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Literal

import numpy as np
import pandas as pd

from metarec.errors import InputError
from metarec.features.workbench import NotApplicableError, Workbench
from metarec.wording import quote

GROUPS = {
    "general": "Size and shape",
    "statistical": "Statistics of the columns",
    "info-theory": "Information in the columns",
    "model-based": "Shape of a decision tree",
    "landmarking": "Very simple classifiers (landmarks)",
    "clustering": "Separation of the classes",
}
OWN = "own"
"""The group of a user's measures. It joins the others once there is one."""

OfTable = Callable[[pd.DataFrame, pd.Series], Any]
Compute = Callable[[Workbench], Any]
Summary = Literal["mean", "sd"]
_SUMMARIES: dict[Summary, tuple[str, str]] = {
    "mean": ("average", "Averaged over"),
    "sd": ("spread", "How much it varies between"),
}


@dataclass(frozen=True)
class MetaFeature:
    """One number about a table.

    Attributes
    ----------
    key : the stored name, as in pymfe.
    name, standard_name : a plain name, and the one that the field uses.
    description, source : a plain sentence, and where it is defined.
    group : a key of `GROUPS`.
    unit_free : whether it stays the same when a column's unit changes.
    summary : for a measure with many values, which summary of them this is.
    """

    key: str
    name: str
    standard_name: str
    group: str
    description: str
    source: str
    unit_free: bool
    summary: Summary | None
    compute: Compute

    @property
    def set(self) -> str:
        """``"standard"`` or ``"clustering"``: the two sets that the paper compares."""
        return "clustering" if self.group == "clustering" else "standard"

    def value(self, bench: Workbench) -> float:
        """Measure a table, or raise `NotApplicableError` with the reason."""
        result = bench.shared(self.compute)
        if self.summary:
            values = np.sort(np.asarray(result, dtype=float))
            values = values[~np.isnan(values)]  # columns for which the measure is undefined
            if len(values) == 0:
                raise NotApplicableError("it is undefined for every column")
            if self.summary == "sd" and len(values) == 1:
                raise NotApplicableError("there is only one value, so it has no spread")
            result = values.sum() / len(values)
            if self.summary == "sd":  # as `std`, whose overhead would be most of the time
                result = math.sqrt(np.square(values - result).sum() / (len(values) - 1))
        if math.isnan(result) and self.group == OWN:
            raise NotApplicableError("it is not a number")
        if not math.isfinite(result):
            raise NotApplicableError("it is too large to represent")
        return float(result)


META_FEATURES: dict[str, MetaFeature] = {}


def add_measure(feature: MetaFeature) -> None:
    """Add a record. A user's may replace their earlier one, as when a notebook's cell is rerun."""
    if META_FEATURES.get(feature.key, feature).group != feature.group:
        raise InputError(f"The key {quote(feature.key)} is taken. Rename the function.")
    if feature.group == OWN:
        GROUPS[OWN] = "Your own measures"
    META_FEATURES[feature.key] = feature


def meta_feature(
    name: str,
    standard_name: str = "",
    *,
    group: str,
    source: str,
    over: str | None = None,
    unit_free: bool = True,
) -> Callable[[Compute], Compute]:
    """Register a measure under its function's name, less any trailing underscore.

    A measure with a value for each of ``over`` (columns, leaves, folds) is registered twice:
    as ``key.mean`` and as ``key.sd``.
    """

    def register(compute: Compute) -> Compute:
        key, sentence = compute.__name__.rstrip("_"), " ".join((compute.__doc__ or "").split())
        whole = MetaFeature(
            key, name, standard_name or name, group, sentence, source, unit_free, None, compute
        )
        forms = [_summarised(whole, summary, over) for summary in _SUMMARIES] if over else [whole]
        for form in forms:
            add_measure(form)
        return compute

    return register


def _summarised(whole: MetaFeature, summary: Summary, over: str) -> MetaFeature:
    word, sentence = _SUMMARIES[summary]
    return replace(
        whole,
        key=f"{whole.key}.{summary}",
        name=f"{whole.name} ({word})",
        standard_name=f"{whole.standard_name}, {summary}",
        description=f"{whole.description} {sentence} the {over}.",
        summary=summary,
    )


def register_measure(
    name: str, *, over: str | None = None, source: str = "", unit_free: bool = True
) -> Callable[[OfTable], OfTable]:
    """Return a decorator that adds your own measure to every profile and build.

    The function takes a prepared table's features and labels, and returns a number or raises
    `NotApplicableError`. Its name is the key, and its docstring is what users read.

    Parameters
    ----------
    name : what to call it on screens.
    over : if it returns a number for each of several things, what they are, such as
        ``"columns"``. They are summarised as ``key.mean`` and ``key.sd``.
    source : where it is defined.
    unit_free : whether it stays the same when a column's unit changes. If not, advice ignores it.
    """

    def register(function: OfTable) -> OfTable:
        @wraps(function)
        def compute(bench: Workbench) -> Any:
            assert bench.dataset is not None
            return function(bench.dataset.features, bench.dataset.labels)

        meta_feature(name, name, group=OWN, source=source, over=over, unit_free=unit_free)(compute)
        return function

    return register


def search_measures(query: str) -> list[MetaFeature]:
    """Return the measures whose key, names or description hold every word of the query."""
    words = query.casefold().split()
    return [
        f
        for f in META_FEATURES.values()
        if all(w in f"{f.key} {f.name} {f.standard_name} {f.description}".casefold() for w in words)
    ]
