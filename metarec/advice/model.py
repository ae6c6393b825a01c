"""The meta-model: everything that is learnt from a meta-base for one metric."""

import threading
from collections.abc import Collection
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from metarec.advice.cache import cached
from metarec.advice.deltas import DeltaModel
from metarec.advice.meta_dataset import MetaDataset
from metarec.advice.timing import Timing
from metarec.advice.uncertainty import Uncertainty
from metarec.classifiers.metrics import METRICS
from metarec.metabase.store import MetaBase

_NEIGHBOURS = 5
_UNUSUAL = 0.99  # further from its neighbours than this share of the stored tables are
_WIDER = 1.5
_FITTING = threading.Lock()


class MetaModel:
    """Predicted scores, with how sure they are and how long training takes."""

    def __init__(self, meta: MetaDataset) -> None:
        inputs = meta.inputs
        self.scores = meta.scores
        self.deltas = DeltaModel(inputs, meta.scores, meta.families)
        related = self.deltas.families[:, None] == self.deltas.families
        novelty = _novelty(cdist(self.deltas.X, self.deltas.X), related)
        self._unusual = np.quantile(novelty, _UNUSUAL)
        self._uncertainty = Uncertainty(
            self.deltas.held_out, meta.scores, inputs.nr_inst, novelty, METRICS[meta.metric]
        )
        columns = inputs.encoded_columns.fillna(inputs.nr_attr)
        # A stored time is that of nine tenths of the rows.
        self.timing = Timing(
            pd.concat([0.9 * inputs.nr_inst, columns, inputs.nr_class], axis=1), meta.seconds
        )

    def rank(
        self, inputs: pd.DataFrame, without: Collection[str] = (), *, outside: bool = False
    ) -> pd.DataFrame:
        """Return a row for each table and classifier, best first, leaving out these families.

        Scores are signed, so that more is better. The range is wider for a table that is
        ``unusual``, or known to lie ``outside`` the stored.
        """
        predicted = self.deltas.predict(inputs, without)
        distances = cdist(self.deltas.standardised(inputs), self.deltas.X)
        novelty = _novelty(distances, np.isin(self.deltas.families, list(without)))
        unusual = novelty > self._unusual
        rows = self._uncertainty.describe(
            predicted, inputs.nr_inst, novelty, np.where(unusual | outside, _WIDER, 1)
        )
        rows["rank"] = predicted.rank(axis=1, method="first", ascending=False).stack().astype(int)
        rows["unusual"] = np.repeat(unusual, predicted.shape[1])
        return (
            rows.rename_axis(["dataset", "classifier"])
            .reset_index()
            .sort_values(["dataset", "rank"], ignore_index=True)
        )


def _novelty(distances: np.ndarray, excluded: np.ndarray) -> np.ndarray:
    """The mean distance to the nearest few tables that are not excluded."""
    nearest = np.sort(np.where(excluded, distances.max(), distances), axis=1)[:, :_NEIGHBOURS]
    return np.asarray(nearest.mean(axis=1))


def meta_model(base: MetaBase, metric: str) -> MetaModel:
    """Return the model for a metric, fitting it only if it is neither in memory nor on disk."""
    with _FITTING:
        return _meta_model(base, metric)


@lru_cache(maxsize=8)
def _meta_model(base: MetaBase, metric: str) -> MetaModel:
    meta = MetaDataset.of(base, metric)
    return cached(lambda: MetaModel(meta), meta.fingerprint)
