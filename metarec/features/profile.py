"""Measure a prepared table."""

from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from joblib import cpu_count

from metarec.errors import InputError
from metarec.features.pairs import pair_totals
from metarec.features.registry import GROUPS, META_FEATURES, MetaFeature
from metarec.features.trials import Trials
from metarec.features.workbench import MAX_PAIRED_COLUMNS, NotApplicableError, Workbench
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.preparing import prepare

_CELLS_WORTH_THREADS = 30_000


@dataclass(frozen=True)
class Profile:
    """A table's meta-features.

    Attributes
    ----------
    dataset : the table as it was prepared.
    meta_features : each value by its key. One that is undefined is NaN.
    undefined : the reason for each NaN.
    findings : what is worth knowing about the table, and about any sampling.
    trials : a sample for the advice's trial fits. A profile does not run them.
    """

    dataset: Dataset
    meta_features: pd.Series
    undefined: dict[str, str]
    findings: tuple[Finding, ...]
    trials: Trials

    @property
    def notes(self) -> list[str]:
        """The findings as sentences."""
        return [str(finding) for finding in self.findings]


def profile(
    table: pd.DataFrame,
    target: str,
    *,
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
) -> Profile:
    """Measure a table: 111 standard meta-features and 18 clustering indices.

    Parameters
    ----------
    table : any DataFrame, such as the result of `read_table`. It is not changed.
    target : the column to predict.
    kinds : ``"numeric"``, ``"categorical"``, ``"date"``, ``"text"`` or ``"set_aside"`` for any
        column whose kind should not be guessed. Such a column is not set aside automatically.
    leave_out : columns not to use.
    keep : columns to use even if they look like identifiers or copies of the target.

    Raises
    ------
    InputError : if the table or the target cannot be used, with the cause and the way out.
    """
    return profile_of(prepare(table, target, kinds=kinds, leave_out=leave_out, keep=keep))


def profile_of(dataset: Dataset) -> Profile:
    """Measure a user's prepared table. Rows that were pasted twice count once."""
    if len(dataset.class_counts) < 2:  # it was prepared without a target
        raise InputError("Name the column to predict.")
    threads = cpu_count() if dataset.features.size >= _CELLS_WORTH_THREADS else 1
    return replace(measure(dataset.without_duplicates(), threads=threads), dataset=dataset)


def in_group_order() -> list[MetaFeature]:
    """Every meta-feature, from the plainest group to the most technical."""
    return sorted(META_FEATURES.values(), key=lambda feature: list(GROUPS).index(feature.group))


def measure(dataset: Dataset, keys: Collection[str] | None = None, *, threads: int = 1) -> Profile:
    """Compute the meta-features with these keys, or all, from every row of ``dataset``."""
    bench = Workbench.of(dataset)
    values, undefined = measure_bench(bench, keys, threads=threads)
    return Profile(
        dataset, values, undefined, dataset.findings + _about_sampling(bench), Trials(bench)
    )


def measure_bench(
    bench: Workbench, keys: Collection[str] | None = None, *, threads: int = 1
) -> tuple[pd.Series, dict[str, str]]:
    """Return the values, and the reasons for those that are missing."""
    features = [feature for feature in in_group_order() if keys is None or feature.key in keys]
    bench.wants_pairs = any(feature.group == "clustering" for feature in features)
    values, undefined = dict.fromkeys((feature.key for feature in features), np.nan), {}
    with ExitStack() as stack:
        if threads > 1:  # the compiled steps run beside the rest, which needs the interpreter
            pool = stack.enter_context(ThreadPoolExecutor(threads))
            bench.map = pool.map
            if bench.wants_pairs:
                pool.submit(bench.shared, pair_totals)
        for feature in features:
            try:
                with np.errstate(all="ignore"):  # a result that is not finite is caught in `value`
                    values[feature.key] = feature.value(bench)
            except NotApplicableError as reason:
                undefined[feature.key] = str(reason)
    return pd.Series(values, dtype=float), undefined


def _about_sampling(bench: Workbench) -> tuple[Finding, ...]:
    messages = {}
    if len(bench.rows) < len(bench.classes):
        messages["sampled_rows"] = (
            f"The costly measures use a sample of {len(bench.rows):,} of the "
            f"{len(bench.classes):,} rows, with the classes in proportion."
        )
    if len(bench.encoded) > MAX_PAIRED_COLUMNS:
        used = len(bench.matrix_columns)
        messages["sampled_columns"] = (
            f"Measures over pairs of columns use a sample of {MAX_PAIRED_COLUMNS} of the "
            f"{len(bench.encoded):,} columns (counting each category as one)"
            + (f", and the other costly ones {used:,}." if used < len(bench.encoded) else ".")
        )
    advice = "The same table always gives the same sample."
    return tuple(Finding(kind, "info", (), message, advice) for kind, message in messages.items())
