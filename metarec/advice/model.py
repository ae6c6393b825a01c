"""The meta-model: everything that is learnt from a meta-base for one metric."""

import hashlib
import threading
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from metarec.advice.cache import cached
from metarec.advice.gaps import GapModel
from metarec.advice.inputs import model_inputs
from metarec.advice.timing import Timing
from metarec.advice.uncertainty import Uncertainty
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.errors import InputError
from metarec.metabase.store import MetaBase

MODEL_VERSION = 1
"""Raise it when the method changes, so that caches and the study are made again."""

FEWEST_FAMILIES = 3
_NEIGHBOURS = 5
_UNUSUAL = 0.99  # further from its neighbours than this share of the stored tables are
_WIDER = 1.5
_FITTING = threading.Lock()


@dataclass(frozen=True)
class MetaDataset:
    """What a meta-base has to teach. All parts have a row for each usable table."""

    profiles: pd.DataFrame
    trials: pd.DataFrame
    scores: pd.DataFrame
    seconds: pd.DataFrame
    families: pd.Series
    metric: str

    @classmethod
    def of(cls, base: MetaBase, metric: str) -> "MetaDataset":
        """Use the classifiers that have a score on most of the profiled tables."""
        scores = base.mean_scores(metric).reindex(base.profiles.index).filter(list(CLASSIFIERS))
        scores = scores.loc[:, scores.notna().mean() > 0.5].dropna(thresh=2).sort_index()
        families = base.tables.family[scores.index]
        if families.nunique() < FEWEST_FAMILIES:
            raise InputError(
                "Advice needs profiles, and scores of two classifiers, on at least "
                f"{FEWEST_FAMILIES} unrelated tables. This meta-base has {families.nunique()}. "
                "Build it from more tables, or use it together with the one that comes with "
                "metarec."
            )
        seconds = base.mean_scores("cpu_seconds").reindex_like(scores)
        trials = base.trial_results.drop(columns="cpu_seconds", errors="ignore").reindex(
            scores.index
        )
        return cls(base.profiles.loc[scores.index], trials, scores, seconds, families, metric)

    def take(self, tables: pd.Index) -> "MetaDataset":
        """Keep only these tables."""
        parts = self.profiles, self.trials, self.scores, self.seconds, self.families
        profiles, trials, scores, seconds, families = (part.loc[tables] for part in parts)
        return MetaDataset(profiles, trials, scores, seconds, families, self.metric)

    @property
    def inputs(self) -> pd.DataFrame:
        """What the meta-model is told about each table."""
        return model_inputs(self.profiles, self.trials, self.metric)

    @property
    def digest(self) -> str:
        """A short text that changes with anything that a model is fitted from."""
        digest = hashlib.sha256(repr((MODEL_VERSION, list(self.families.items()))).encode())
        for part in (self.profiles, self.trials, self.scores, self.seconds):
            part = part.sort_index(axis="columns")
            digest.update(
                repr(list(part)).encode() + part.fillna(-1).to_numpy("<f8").round(9).tobytes()
            )
        return digest.hexdigest()[:16]


class MetaModel:
    """Predicted scores, with how sure they are and how long training takes."""

    def __init__(self, meta: MetaDataset) -> None:
        inputs = meta.inputs
        self.scores = meta.scores
        self.gaps = GapModel(inputs, meta.scores, meta.families)
        related = self.gaps.families[:, None] == self.gaps.families
        novelty = _novelty(cdist(self.gaps.X, self.gaps.X), related)
        self._unusual = np.quantile(novelty, _UNUSUAL)
        self._uncertainty = Uncertainty(self.gaps.held_out, meta.scores, inputs.nr_inst, novelty)
        columns = inputs.encoded_columns.fillna(inputs.nr_attr)
        # A stored time is that of nine tenths of the rows.
        self.timing = Timing(
            pd.concat([0.9 * inputs.nr_inst, columns, inputs.nr_class], axis=1), meta.seconds
        )

    def rank(
        self, inputs: pd.DataFrame, without: Collection[str] = (), *, outside: bool = False
    ) -> pd.DataFrame:
        """Return a row for each table and classifier, best first, leaving out these families.

        The range is wider for a table that is ``unusual``, or known to lie ``outside`` the stored.
        """
        predicted = self.gaps.predict(inputs, without)
        distances = cdist(self.gaps.standardised(inputs), self.gaps.X)
        novelty = _novelty(distances, np.isin(self.gaps.families, list(without)))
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
    return cached(lambda: MetaModel(meta), meta.digest)
