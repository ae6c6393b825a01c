"""The ways in which the study divides the stored tables: by family, by origin and by size."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from metarec.metabase.store import MetaBase

FOLDS = 10
ALL_ORIGINS = "All tables"
UNSEEN = "Not used to choose the candidates"
_OTHERS = "Other collections"
_SMALL_ORIGIN = 30
_SIZES = {
    "Up to 200 rows": 200,
    "201 to 1,000 rows": 1_000,
    "1,001 to 3,000 rows": 3_000,
    "Over 3,000 rows": np.inf,
}


Splits = list[tuple[np.ndarray, np.ndarray]]
"""The training and test positions of each fold."""


def family_splits(families: pd.Series) -> Splits:
    """Split tables into ten folds, with no family in two of them."""
    folds = GroupKFold(FOLDS, shuffle=True, random_state=0)
    return list(folds.split(families, groups=families.to_numpy(object)))


def origin_groups(base: MetaBase) -> pd.Series:
    """Name each table's collection, with all R packages as one and the small ones as another."""
    origins = base.tables.origin.astype("str").fillna(_OTHERS)
    origins = origins.str.replace(r"^R package.*", "R packages", regex=True)
    return origins.where(origins.map(origins.value_counts()) >= _SMALL_ORIGIN, _OTHERS)


def subsets(
    base: MetaBase, tables: pd.Index, chosen_on: Collection[str] = ()
) -> dict[str, pd.Index]:
    """Return all the tables, those of each origin and those of each size.

    Given the families that the candidates were ``chosen_on``, the other tables are a subset too.
    """
    origins = origin_groups(base)[tables]
    sizes = pd.cut(base.tables["rows"][tables], [0, *_SIZES.values()], labels=list(_SIZES))
    groups = {UNSEEN: tables[~base.tables.family[tables].isin(chosen_on)]} if chosen_on else {}
    groups |= {name: tables[origins == name] for name in sorted(set(origins))}
    groups |= {name: tables[sizes == name] for name in _SIZES}
    return {ALL_ORIGINS: tables} | {
        name: group for name, group in groups.items() if base.tables.family[group].nunique() > 1
    }
