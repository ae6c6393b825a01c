"""The part of a meta-base that the paper's experiment uses, and its splits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.errors import InputError
from metarec.features.registry import META_FEATURES
from metarec.metabase.store import MetaBase
from metarec.study.subsets import FOLDS, family_splits, origin_groups

SCHEMES = {"family": "Whole families held out", "plain": "Plain 10-fold, as in the paper"}
FEATURE_SETS = {"standard": "Standard measures", "all": "Standard and clustering"}
_FEWEST_FAMILIES = 2 * FOLDS


@dataclass(frozen=True)
class Evidence:
    """The tables that have a profile and all five classic accuracies. All parts share one index."""

    profiles: pd.DataFrame
    accuracy: pd.DataFrame
    families: pd.Series
    origins: pd.Series

    @classmethod
    def of(cls, base: MetaBase) -> "Evidence":
        """Gather the evidence, or refuse a meta-base that is too small to study."""
        accuracy = base.mean_scores("accuracy").reindex(columns=list(CLASSIC_KEYS)).dropna()
        tables = accuracy.index.intersection(base.profiles.index).sort_values()
        families = base.tables.family[tables]
        if families.nunique() < _FEWEST_FAMILIES:
            raise InputError(
                f"The study needs complete results on at least {_FEWEST_FAMILIES} families of "
                f"tables, and this meta-base has {families.nunique()}. Build it from more tables."
            )
        profiles = base.profiles.loc[tables, sorted(set(base.profiles) & set(META_FEATURES))]
        return cls(profiles, accuracy.loc[tables], families, origin_groups(base)[tables])

    def features(self, feature_set: str) -> pd.DataFrame:
        """Return the standard meta-features, or all of them."""
        keys = [k for k in self.profiles if feature_set in ("all", META_FEATURES[k].set)]
        return self.profiles[keys]

    def splits(self, scheme: str) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return the training and test positions of each fold."""
        if scheme == "plain":
            return list(KFold(FOLDS, shuffle=True, random_state=0).split(self.accuracy))
        return family_splits(self.families)
