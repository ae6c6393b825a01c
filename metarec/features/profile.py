"""Measure a prepared table."""

import time
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from joblib import cpu_count

from metarec.blas import one_blas_thread
from metarec.errors import InputError
from metarec.features.pairs import pair_totals
from metarec.features.registry import GROUPS, META_FEATURES, MetaFeature
from metarec.features.trials import Trials
from metarec.features.workbench import MAX_PAIRED_COLUMNS, NotApplicableError, Workbench
from metarec.summaries import Summarised, warnings_in
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.preparing import prepare
from metarec.wording import count, quote, suggest

_CELLS_WORTH_THREADS = 30_000
_HEADLINES = ("nr_inst", "nr_attr", "class_ent", "mut_inf.mean", "cor.mean", "one_nn.mean", "sil")


@dataclass(frozen=True, repr=False)
class Profile(Summarised):
    """A table's meta-features.

    Attributes
    ----------
    dataset : the table as it was prepared.
    meta_features : each value by its key. One that is undefined is NaN.
    undefined : the reason for each NaN.
    findings : what is worth knowing about the table, and about any sampling.
    trials : a sample for the advice's trial fits. A profile does not run them.
    seconds : how long the measuring took.
    """

    dataset: Dataset
    meta_features: pd.Series
    undefined: dict[str, str]
    findings: tuple[Finding, ...]
    trials: Trials
    seconds: float = 0.0

    @property
    def notes(self) -> list[str]:
        """The findings as sentences."""
        return [str(finding) for finding in self.findings]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each measure: its names, its group, and its value or why it has none."""
        about = [META_FEATURES[key] for key in self.meta_features.index]
        names = {
            part: [getattr(f, part) for f in about] for part in ("name", "standard_name", "group")
        }
        frame = pd.DataFrame(names, index=self.meta_features.index.rename("key"))
        return frame.assign(
            value=self.meta_features, undefined=pd.Series(self.undefined, dtype=str)
        )

    def _summary(self) -> tuple[list[str], pd.DataFrame]:
        frame = self.to_frame()[["name", "standard_name", "value"]]
        shown = frame.filter(_HEADLINES, axis=0)
        shown = shown if len(shown) > 2 else frame.head(len(_HEADLINES))
        measured = (
            f"{count(len(frame), 'measure')}, {len(self.undefined)} of them undefined. Here are a "
            "few, and .to_frame() has them all."
        )
        return [self.dataset.summary, *warnings_in(self.findings), measured], shown


def profile(
    table: pd.DataFrame,
    target: str,
    *,
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    groups: Collection[str] | None = None,
) -> Profile:
    """Measure a table: 111 standard meta-features and 18 clustering indices.

    Parameters
    ----------
    table : any DataFrame, such as the result of `read_table`. It is not changed.
    target : the column to predict.
    kinds : ``"numeric"``, ``"categorical"``, ``"date"``, ``"text"`` or ``"list"`` for any
        column whose kind should not be guessed. Such a column is not set aside automatically.
    leave_out : columns not to use.
    keep : columns to use even if they look like identifiers or copies of the target.
    groups : measure only these, of ``"general"``, ``"statistical"``, ``"info-theory"``,
        ``"model-based"``, ``"landmarking"`` and ``"clustering"``.

    Raises
    ------
    InputError : if the table or the target cannot be used, with the cause and the way out.
    """
    return profile_of(prepare(table, target, kinds=kinds, leave_out=leave_out, keep=keep), groups)


def profile_of(dataset: Dataset, groups: Collection[str] | None = None) -> Profile:
    """Measure a user's prepared table. Rows that were pasted twice count once."""
    groups = GROUPS if groups is None else [groups] if isinstance(groups, str) else groups
    for group in set(groups) - set(GROUPS):
        raise InputError(f"There is no group of measures {quote(group)}. {suggest(group, GROUPS)}")
    keys = {key for key, feature in META_FEATURES.items() if feature.group in groups}
    if len(dataset.class_counts) < 2:  # it was prepared without a target
        raise InputError("Name the column to predict.")
    threads = cpu_count() if dataset.features.size >= _CELLS_WORTH_THREADS else 1
    return replace(measure(dataset.without_duplicates(), keys, threads=threads), dataset=dataset)


def in_group_order() -> list[MetaFeature]:
    """Every meta-feature, from the plainest group to the most technical."""
    return sorted(META_FEATURES.values(), key=lambda feature: list(GROUPS).index(feature.group))


def measure(dataset: Dataset, keys: Collection[str] | None = None, *, threads: int = 1) -> Profile:
    """Compute the meta-features with these keys, or all, from every row of ``dataset``."""
    started, bench = time.perf_counter(), Workbench.of(dataset)
    values, undefined = measure_bench(bench, keys, threads=threads)
    seconds, findings = time.perf_counter() - started, dataset.findings + _about_sampling(bench)
    return Profile(dataset, values, undefined, findings, Trials(bench), seconds)


@one_blas_thread()
def measure_bench(
    bench: Workbench, keys: Collection[str] | None = None, *, threads: int = 1
) -> tuple[pd.Series, dict[str, str]]:
    """Return the values, and the reasons for those that are missing."""
    features = [feature for feature in in_group_order() if keys is None or feature.key in keys]
    bench.wants_pairs = any(feature.group == "clustering" for feature in features)
    values, undefined = dict.fromkeys((feature.key for feature in features), np.nan), {}
    with ExitStack() as stack, np.errstate(all="ignore"):  # `value` catches what is not finite
        if threads > 1:  # the compiled steps run beside the rest, which needs the interpreter
            pool = stack.enter_context(ThreadPoolExecutor(threads))
            bench.map = pool.map
            if bench.wants_pairs:
                pool.submit(bench.shared, pair_totals)
        for feature in features:
            try:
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
