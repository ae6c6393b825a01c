"""Carry what a user has registered to a build's workers, which start with metarec's own alone."""

import pickle
from contextlib import suppress

import cloudpickle

from metarec.classifiers.candidates import CLASSIFIERS, register_classifier
from metarec.classifiers.metrics import METRICS, register_metric
from metarec.errors import InputError
from metarec.features.registry import META_FEATURES, OWN, add_measure


def pack(task: str) -> bytes:
    """Return the records that a task needs. What a script or a notebook defines travels whole."""
    candidates = [CLASSIFIERS[task]] if task in CLASSIFIERS else []
    metrics = list(METRICS.values()) if candidates else []
    measures = [f for f in META_FEATURES.values() if f.group == OWN and task == "profile"]
    try:
        return bytes(cloudpickle.dumps((candidates, metrics, measures)))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"What was registered for {task} cannot be sent to a worker: {error}. Define it in a "
            "module that the workers can import."
        ) from error


def unpack(packed: bytes) -> None:
    """Register those records in this process."""
    candidates, metrics, measures = pickle.loads(packed)
    for candidate in candidates:
        with suppress(InputError):  # it is one of metarec's own
            register_classifier(candidate)
    for metric in metrics:
        if metric != METRICS.get(metric.key):
            register_metric(metric)
    for measure in measures:
        add_measure(measure)
