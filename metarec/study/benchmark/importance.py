"""Which measures the shipped advice leans on: over the stored tables, and for one table.

The advice is a ranking, so what counts is each classifier's predicted lead over the others.
"""

import numpy as np
import pandas as pd

from metarec.advice.deltas import DeltaModel
from metarec.advice.inputs import model_inputs
from metarec.advice.meta_dataset import MetaDataset
from metarec.advice.model import meta_model
from metarec.advice.recommendation import Recommendation
from metarec.metabase.store import MetaBase
from metarec.study.measures import group_of_inputs, measure_of
from metarec.study.paper.importance import CHOICE, NOTHING, shuffled

_LEVELS = ["level", "key"]


def _masks(inputs: pd.DataFrame) -> pd.DataFrame:
    """Mark the inputs that belong to nothing, to each measure and to each group."""
    owners = {"measure": inputs.columns.map(measure_of), "group": group_of_inputs(inputs)}
    masks = {NOTHING: np.zeros(inputs.shape[1], dtype=bool)} | {
        (level, key): np.asarray(keys == key)
        for level, keys in owners.items()
        for key in keys.unique()
    }
    return pd.DataFrame(masks.values(), pd.MultiIndex.from_tuples(masks, names=_LEVELS))


def _leads(scores: pd.DataFrame) -> np.ndarray:
    return np.asarray(scores.sub(scores.mean(axis=1), axis=0))


def shuffled_errors(
    inputs: pd.DataFrame, meta: MetaDataset, train: np.ndarray, test: np.ndarray
) -> pd.DataFrame:
    """Return the held-out tables' mean error in each classifier's lead, with inputs shuffled.

    The column ``choice`` is the mean over the classifiers.
    """
    model = DeltaModel(inputs.iloc[train], meta.scores.iloc[train], meta.families.iloc[train])
    masks = _masks(inputs)
    versions = shuffled(inputs.iloc[test].to_numpy(float), masks.to_numpy())
    predicted = model.predict(
        pd.DataFrame(versions.reshape(-1, inputs.shape[1]), columns=inputs.columns)
    )
    misses = _leads(predicted).reshape(*versions.shape[:-1], -1) - _leads(meta.scores.iloc[test])
    errors = pd.DataFrame(
        np.ma.masked_invalid(np.abs(misses)).mean(axis=(1, 2)), masks.index, meta.scores.columns
    )
    return errors.assign(**{CHOICE: errors.mean(axis=1)}).rename_axis(columns="target")


def inputs_of(advice: Recommendation, metric: str) -> pd.DataFrame:
    """Return what the meta-model of a metric is told about the advised table, as one row."""
    measured = advice.profile
    return model_inputs(
        measured.meta_features.to_frame().T, measured.trials.results().to_frame().T, metric
    )


def what_moved(advice: Recommendation, base: MetaBase, typical: pd.Series) -> pd.DataFrame:
    """Return the ``points`` that each measure and group adds to the first pick's expected lead.

    Each in turn is given its ``typical`` value among the stored tables. The lead is over the
    average classifier, in the metric that the advice is learnt from.
    """
    metric = advice.stored_metric
    inputs = inputs_of(advice, metric)
    masks = _masks(inputs)
    versions = pd.DataFrame(np.where(masks, typical[inputs.columns], inputs), None, inputs.columns)
    predicted = meta_model(base, metric).deltas.predict(versions, advice.left_out)
    lead = _leads(predicted)[:, predicted.columns.get_loc(advice.ranking.classifier.iloc[0])]
    return pd.DataFrame({"points": 100 * (lead[0] - lead[1:])}, masks.index[1:]).reset_index()
