"""Small, made-up tables on which each task of a build shows how it behaves today.

Changing these tables voids every stored result, since there is then nothing to compare it with.
"""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.validation import cross_validate
from metarec.features import pairs, workbench
from metarec.features.profile import measure
from metarec.features.trials import Trials
from metarec.fingerprints import Fingerprint, hash_of
from metarec.groups.methods import DEFAULT_METHOD, as_points, group_numbers
from metarec.metabase.recognition import sketch
from metarec.metabase.tasks import (
    GROUPS,
    PROFILE,
    READ,
    TRIALS,
    TableFile,
    folds_of,
    read_dataset,
    reason_for,
)
from metarec.tables.dataset import Dataset
from metarec.tables.preparing import prepare

FAILURE = "failure"
"""The only result of a probe on which the task failed."""

_CLASS_SHARES = ((0.5, 0.5), (0.8, 0.2), (0.4, 0.3, 0.3), (0.6, 0.25, 0.15))
_ROWS = 320  # a booster shows how it cuts a column into bins only if it has over 256 values
_WORDS = "the a car truck road wheel dog cat horse bird bread milk apple river hill rain"
_LIMITS = (
    workbench.MAX_ROWS,
    workbench.MAX_PAIRED_COLUMNS,
    workbench.MAX_MATRIX_COLUMNS,
    workbench.MAX_MATRIX_CELLS,
    pairs.TIE_TOLERANCE,
)


def made_up_table(seed: int, shares: tuple[float, ...], rows: int = _ROWS) -> pd.DataFrame:
    """Return numbers and categories of few and of many values, with gaps, and a noisy target."""
    random = np.random.RandomState(seed)  # NumPy promises never to change this one's numbers
    x, cluster = random.normal(size=(4, rows)), random.randint(3, size=rows)
    many = (45 * random.rand(rows) ** 1.5).astype(int)
    signal = x[0] + x[1] * x[2] + (cluster == 0) + many % 3 + random.normal(size=rows)
    table = pd.DataFrame(
        {
            "bell": (x[0] + 8 * cluster).round(3),
            "skewed": np.exp(x[1]).round(3),
            "count": (3 * x[2] + 10).round().clip(0),
            "flag": (x[3] > 0.5).astype(float),
            "few": np.array(["north", "south", "west"])[cluster],
            "many": [f"town {chr(97 + n // 26)}{chr(97 + n % 26)}" for n in many],
        }
    )
    for name in ("skewed", "few"):
        table[name] = table[name].mask(random.rand(rows) < 0.1)
    classes = np.searchsorted(np.cumsum(shares), (signal.argsort().argsort() + 0.5) / rows)
    return table.assign(target=np.array(["no", "yes", "maybe"])[classes])


def _with_text(table: pd.DataFrame) -> pd.DataFrame:
    words = np.random.RandomState(0).choice(_WORDS.split(), (len(table), 9))
    return table.assign(comment=[" ".join(row) + "." for row in words])


def _untidy(table: pd.DataFrame) -> pd.DataFrame:
    """Add what preparation has to make a choice about."""
    place = np.arange(len(table))
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(place * 37 % 900, unit="D")
    return _with_text(table).assign(
        id=place + 1000,
        constant="same",
        day=days.strftime("%Y-%m-%d"),
        price=[f"${value:,.2f}" for value in 400 * table["count"]],
        spelt=np.array(["Paris", "paris", "Rome", "Rome ", "Oslo", "?", "Paris"])[place % 7],
        coded=table["count"].mask(place % 9 == 0, -999),
        target=table.target.mask(place % 50 == 1).mask(place == 2, "rare"),
    )


class Probes:
    """Today's fingerprints, each taken when first asked for."""

    def __init__(self) -> None:
        self._results: dict[str, dict[str, Any]] = {}

    def fingerprint(self, task: str, *, fresh_rows: bool, has_text: bool) -> Fingerprint:
        """Return a task's fingerprint. How text is encoded bears only on tables that have any."""
        if task not in self._results:
            self._results[task] = self._run(task)
        inputs: list[object] = []
        if task in CLASSIFIERS:
            folds = [[test for _, test in folds_of(d, fresh_rows)] for d in self._datasets]
            candidate = CLASSIFIERS[task]
            inputs += [candidate.params, folds]
            if not isinstance(candidate.estimator, str):  # a user's estimator holds its own params
                inputs.append(candidate.estimator.get_params())
        elif task == PROFILE:
            inputs += _LIMITS
        if has_text and task != READ:
            inputs.append(_attempt(lambda: _encoded_text(task, self._text_dataset)))
        return Fingerprint.of(*inputs, probes=self._results[task])

    @cached_property
    def _tables(self) -> list[pd.DataFrame]:
        return [made_up_table(seed, shares) for seed, shares in enumerate(_CLASS_SHARES)]

    @cached_property
    def _datasets(self) -> list[Dataset]:
        return [_as_declared(table) for table in self._tables]

    @cached_property
    def _text_dataset(self) -> Dataset:
        return _as_declared(_with_text(self._tables[0][["bell", "target"]][:100]))

    def _run(self, task: str) -> dict[str, Any]:
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            if task == READ:
                table = _untidy(self._tables[-1])
                files = {"csv": table.to_csv(index=False).encode(), "parquet": table.to_parquet()}
                return {kind: _reading(f"probe.{kind}", files[kind]) for kind in files}
            return {
                f"classes {shares}": _attempt(lambda d=dataset: _results(task, d))
                for shares, dataset in zip(_CLASS_SHARES, self._datasets, strict=True)
            }


def _as_declared(table: pd.DataFrame) -> Dataset:
    """Leave preparation nothing to guess: a table's own digest answers for that."""
    kinds = dict.fromkeys(table.select_dtypes("number"), "numeric")
    kinds |= {"few": "categorical", "many": "categorical", "comment": "text"}
    return prepare(table, "target", kinds={name: kinds[name] for name in kinds if name in table})


def _attempt(compute: Callable[..., Any]) -> Any:
    try:
        return compute()
    except Exception as error:  # a classifier that cannot run here must not stop the others
        return {FAILURE: reason_for(error)}


def _reading(name: str, content: bytes) -> dict[str, Any]:
    dataset = read_dataset(TableFile(name, content, None, False, most_rows=_ROWS * 3 // 4))
    return {"digest": dataset.digest, "sketch": sketch(dataset).to_numpy()}


def _results(task: str, dataset: Dataset) -> Any:
    if task == PROFILE:
        return measure(dataset).meta_features
    if task == TRIALS:
        return Trials(workbench.Workbench.of(dataset)).results()
    if task == GROUPS:
        numbers = group_numbers(*as_points(dataset), DEFAULT_METHOD)
        return {"sizes": np.bincount(numbers)}
    split = folds_of(dataset, fresh_rows=False)[0]
    return cross_validate(CLASSIFIERS[task], dataset, [split]).drop(columns=["fold", "cpu_seconds"])


def _encoded_text(task: str, dataset: Dataset) -> str:
    if task in CLASSIFIERS:
        encoding = CLASSIFIERS[task].pipeline(dataset.text_as)[:-1]
        numbers = encoding.fit_transform(dataset.features, dataset.y)
    else:
        numbers = workbench.matrix(workbench.Workbench.of(dataset))
    return hash_of(numbers.shape, f"{np.sum(abs(numbers).sum()):.3g}")
