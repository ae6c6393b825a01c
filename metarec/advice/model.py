"""The meta-model: for each classifier, a forest from meta-features to its score."""

import hashlib
import threading
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from metarec.advice.cache import cached
from metarec.advice.forest import TREE_SETTINGS, TREES, FamilyForest
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.features.registry import META_FEATURES
from metarec.metabase.store import MetaBase

MODEL_VERSION = 1
"""Raise it when the method changes, so that caches and the study are made again."""

COVERAGE = 0.8
_LEAST_SPREAD = 0.005
_FITTING = threading.Lock()


@dataclass(frozen=True)
class MetaModel:
    """Fitted forests, and how wrong each has been on families that it had not seen.

    Attributes
    ----------
    held_out : each stored table's predicted scores, from the trees that never saw its family.
    margins : for each classifier, the errors below and above the prediction that hold the middle
        80% of those tables, in units of the trees' own spread.
    """

    keys: list[str]
    forests: dict[str, FamilyForest]
    held_out: pd.DataFrame
    margins: dict[str, np.ndarray]

    @classmethod
    def fit(cls, profiles: pd.DataFrame, scores: pd.DataFrame, families: pd.Series) -> "MetaModel":
        """Learn from tables that share one index. A classifier skips those it failed on."""
        known = {str(key): column.dropna() for key, column in scores.items()}
        fitted = Parallel(n_jobs=-1, prefer="threads")(
            delayed(FamilyForest().fit)(
                profiles.loc[y.index].to_numpy(), y.to_numpy(), families[y.index].to_numpy(object)
            )
            for y in known.values()
        )
        forests, held_out, margins = dict(zip(known, fitted, strict=True)), {}, {}
        for key, forest in forests.items():
            held_out[key] = pd.Series(forest.held_out_mean, known[key].index)
            errors = (known[key] - held_out[key]) / (forest.held_out_spread + _LEAST_SPREAD)
            margins[key] = errors.quantile([(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]).to_numpy()
        return cls(list(profiles), forests, pd.DataFrame(held_out), margins)

    def rank(self, meta_features: pd.Series, without: Collection[str] = ()) -> pd.DataFrame:
        """Return classifier, expected, low and high, best first, leaving out these families."""
        x, rows = meta_features[self.keys].to_numpy(), []
        for key, forest in self.forests.items():
            expected, spread = forest.predict(x, without)
            low, high = expected + self.margins[key] * (spread + _LEAST_SPREAD)
            rows.append((key, expected, np.clip(low, 0, expected), np.clip(high, expected, 1)))
        ranking = pd.DataFrame(rows, columns=["classifier", "expected", "low", "high"])
        return ranking.sort_values("expected", ascending=False, kind="stable", ignore_index=True)


def meta_model(base: MetaBase, metric: str) -> MetaModel:
    """Return the model for a metric, fitting it only if it is neither in memory nor on disk."""
    with _FITTING:
        return _meta_model(base, metric)


@lru_cache(maxsize=8)
def _meta_model(base: MetaBase, metric: str) -> MetaModel:
    return cached(
        lambda: MetaModel.fit(*_training_data(base, metric)), training_digest(base, metric)
    )


def training_digest(base: MetaBase, metric: str) -> str:
    """A short text that changes with anything that the model is fitted from."""
    data = [
        part.to_csv(float_format="%.9g", lineterminator="\n")
        for part in _training_data(base, metric)
    ]
    return hashlib.sha256(repr((data, MODEL_VERSION, TREES, TREE_SETTINGS)).encode()).hexdigest()[
        :16
    ]


def _training_data(base: MetaBase, metric: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    # Advice must not change when centimetres become inches.
    keys = sorted(key for key, f in META_FEATURES.items() if f.unit_free and key in base.profiles)
    scores = base.mean_scores(metric).filter(list(CLASSIFIERS))
    tables = scores.index.intersection(base.profiles.index)
    return base.profiles.loc[tables, keys], scores.loc[tables], base.tables.family[tables]
