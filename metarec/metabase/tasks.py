"""The units of work of a build. Each takes a table's bytes, so a worker needs no shared disk."""

import io
import time
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.validation import cross_validate, fit, predict
from metarec.errors import InputError
from metarec.features.profile import measure
from metarec.features.registry import META_FEATURES
from metarec.metabase.journal import Record
from metarec.metabase.recognition import sketch
from metarec.tables.dataset import Dataset, prepare
from metarec.tables.reading import read_table

READ, PROFILE = "read", "profile"


@dataclass(frozen=True)
class TableFile:
    """A table's file, and the column to predict: by default ``target``, or else the last."""

    name: str
    content: bytes
    target: str | None

    def prepared(self) -> Dataset:
        """Read and prepare the table just as a user's would be."""
        file = io.BytesIO(self.content)
        file.name = self.name
        table = read_table(file)
        return prepare(table, self.target or ("target" if "target" in table else table.columns[-1]))


def run_task(file: TableFile, task: str, keys: tuple[str, ...]) -> Record:
    """Read, profile (the measures in ``keys``) or cross-validate. A failure is a result too."""
    try:
        dataset = file.prepared()
        if task == READ:
            return _describe(dataset)
        _warm_up(task)
        if task == PROFILE:
            return _profile(dataset, keys)
        scores = cross_validate(CLASSIFIERS[task], dataset).assign(classifier=task)
        return {"scores": scores.to_dict("records")}
    except InputError as error:
        return {"failure": str(error)}
    except Exception as error:  # one odd table must not end a build of hours
        return {"failure": f"{type(error).__name__}: {error}"}


def _describe(dataset: Dataset) -> Record:
    about = {
        "rows": len(dataset.labels),
        "features": dataset.features.shape[1],
        "classes": len(dataset.class_counts),
        "commonest_share": float(dataset.class_counts.iloc[0] / len(dataset.labels)),
        "digest": dataset.digest,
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
    else:
        predict(fit(CLASSIFIERS[task].pipeline(), toy.features, toy.classes), toy.features, 2)
