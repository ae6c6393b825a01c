"""The record of every meta-feature.

To add one, write a function of a `Workbench` in its group's module and decorate it with
`meta_feature`. Its docstring is the sentence that users read. The profile, the glossary, the build
and the contract tests all read this registry.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from metarec.features.workbench import NotApplicableError, Workbench

GROUPS = {
    "general": "Size and shape",
    "statistical": "Statistics of the columns",
    "info-theory": "Information in the columns",
    "model-based": "Shape of a decision tree",
    "landmarking": "Quick trial classifiers",
    "clustering": "Separation of the classes",
}

Compute = Callable[[Workbench], Any]
Summary = Literal["mean", "sd"]


@dataclass(frozen=True)
class MetaFeature:
    """One number about a table.

    Attributes
    ----------
    key : the stored name, as in pymfe.
    name, description, source : a plain name, a plain sentence, and where it is defined.
    group : a key of `GROUPS`.
    unit_free : whether it stays the same when a column's unit changes.
    summary : for a measure with many values, which summary of them this is.
    """

    key: str
    name: str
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
            result = values.mean() if self.summary == "mean" else values.std(ddof=1)
        if not np.isfinite(result):
            raise NotApplicableError("it is too large to represent")
        return float(result)


META_FEATURES: dict[str, MetaFeature] = {}


def meta_feature(
    name: str, *, group: str, source: str, over: str | None = None, unit_free: bool = True
) -> Callable[[Compute], Compute]:
    """Register a measure under its function's name, less any trailing underscore.

    A measure with a value for each of ``over`` (columns, leaves, folds) is registered twice:
    as ``key.mean`` and as ``key.sd``.
    """

    def register(compute: Compute) -> Compute:
        key, sentence = compute.__name__.rstrip("_"), " ".join(str(inspect.getdoc(compute)).split())
        forms: list[tuple[str, str, str, Summary | None]] = [(key, name, sentence, None)]
        if over:
            mean = f"{sentence} Averaged over the {over}."
            spread = f"{sentence} How much it varies between the {over}."
            forms = [
                (f"{key}.mean", f"{name} (average)", mean, "mean"),
                (f"{key}.sd", f"{name} (spread)", spread, "sd"),
            ]
        for key, label, description, summary in forms:
            META_FEATURES[key] = MetaFeature(
                key, label, group, description, source, unit_free, summary, compute
            )
        return compute

    return register
