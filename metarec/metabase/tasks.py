"""The units of work of a build. Each takes a table's bytes, so a worker needs no shared disk."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.validation import Split, cross_validate, fresh_split, stratified_folds
from metarec.errors import InputError
from metarec.features.profile import measure
from metarec.features.registry import META_FEATURES
from metarec.features.trials import Trials
from metarec.features.workbench import Workbench, stratified_sample
from metarec.groups.methods import DEFAULT_METHOD, as_points, group_numbers
from metarec.metabase.journal import Record
from metarec.metabase.recognition import sketch
from metarec.metabase.registered import unpack
from metarec.tables.dataset import Dataset
from metarec.tables.formats.source import named_file
from metarec.tables.preparing import prepare
from metarec.tables.reading import read_table

READ, PROFILE, TRIALS, GROUPS = "read", "profile", "trials", "groups"


def all_tasks(*, fresh_rows: bool) -> list[str]:
    """Return what a whole meta-base holds for each table. Judging advice needs no groups."""
    return [PROFILE, TRIALS, *([] if fresh_rows else [GROUPS]), *CLASSIFIERS]


@dataclass(frozen=True)
class TableFile:
    """A table's file, and the column to predict: by default ``target``, or else the last."""

    name: str
    content: bytes
    target: str | None
    fresh_rows: bool
    most_rows: int | None = None


def read_dataset(file: TableFile) -> Dataset:
    """Read and prepare the table just as a user's would be, then sample it if it is too large."""
    table = read_table(named_file(file.name, file.content))
    dataset = prepare(table, file.target or ("target" if "target" in table else table.columns[-1]))
    if file.most_rows is None or len(dataset.y) <= file.most_rows:
        return dataset
    by_size = np.argsort(np.argsort(-np.bincount(dataset.y), kind="stable"))[dataset.y]
    rows = np.random.RandomState(0).permutation(len(by_size))
    rows = rows[np.argsort(by_size[rows], kind="stable")]
    return dataset.take(np.sort(stratified_sample(rows, np.bincount(by_size), file.most_rows)))


_prepared = lru_cache(maxsize=1)(read_dataset)  # a table's tasks come one after another


def folds_of(dataset: Dataset, fresh_rows: bool) -> list[Split]:
    """Return the splits that every classifier is scored on."""
    return [fresh_split(dataset.y)] if fresh_rows else stratified_folds(dataset.y)


def reason_for(error: Exception) -> str:
    """Say why a task failed."""
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def get_ready(file: TableFile, task: str, registered: bytes) -> Record | None:
    """Do ahead what no task should be charged for. Return the failure, if the task cannot run."""
    try:
        if registered:
            unpack(registered)
    except Exception as error:
        return {"failure": f"A worker could not load what you registered. {reason_for(error)}"}
    with suppress(Exception):  # whatever fails here fails again in the task
        _prepared(file)
        if task not in (READ, GROUPS):
            _warm_up(task)
    return None


def run_task(file: TableFile, task: str, keys: tuple[str, ...]) -> Record:
    """Read, profile (the ``keys``), run trials, group or score. A failure is a result."""
    try:
        dataset = _prepared(file)
        splits = folds_of(dataset, file.fresh_rows)
        seen = dataset.take(splits[0][0]) if file.fresh_rows else dataset
        if task == READ:
            return _describe(seen)
        if task == PROFILE:
            return _profile(seen, keys)
        if task == TRIALS:
            started = time.process_time()
            results = Trials(Workbench.of(seen)).results().to_dict()
            return {"trials": [results | {"cpu_seconds": time.process_time() - started}]}
        if task == GROUPS:
            numbers = group_numbers(*as_points(seen), DEFAULT_METHOD)
            agreement = round(adjusted_rand_score(seen.y, numbers), 6)
            return {"groups": [{"groups": int(numbers.max()), "agreement": agreement}]}
        scores = cross_validate(CLASSIFIERS[task], dataset, splits).assign(classifier=task)
        return {"scores": scores.to_dict("records")}
    except Exception as error:  # one odd table must not end a build of hours
        return {"failure": reason_for(error)}


def _describe(dataset: Dataset) -> Record:
    about = {
        "rows": len(dataset.labels),
        "features": dataset.features.shape[1],
        "classes": len(dataset.class_counts),
        "commonest_share": float(dataset.class_counts.iloc[0] / len(dataset.labels)),
        "digest": dataset.digest,
        "text_columns": len(dataset.texts),
    }
    return {"datasets": [about], "sketches": sketch(dataset).reset_index().to_dict("records")}


def _profile(dataset: Dataset, keys: tuple[str, ...]) -> Record:
    """Measure the two sets apart, so that each one's cost includes all that it needs."""
    values, undefined, costs = {}, [], {}
    for name in ("standard", "clustering"):
        whole_set = [key for key, feature in META_FEATURES.items() if feature.set == name]
        if wanted := [key for key in whole_set if key in keys]:
            started = time.process_time()
            profile = measure(dataset, wanted)
            if wanted == whole_set:
                costs[f"{name}_seconds"] = time.process_time() - started
            values.update(profile.meta_features.to_dict())
            undefined += [{"key": key, "reason": why} for key, why in profile.undefined.items()]
    return {"meta_features": [values], "undefined": undefined, "costs": [costs]}


@cache
def _warm_up(task: str) -> None:
    """Import and compile on a toy table, so that no stored time includes that."""
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)))
    toy = prepare(table.assign(label=np.arange(40) % 2), "label")
    if task == PROFILE:
        measure(toy)
    elif task == TRIALS:
        Trials(Workbench.of(toy)).results()
    else:
        cross_validate(CLASSIFIERS[task], toy, [fresh_split(toy.y)])
