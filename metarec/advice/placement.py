"""Where a table stands among the stored ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from metarec.features.profile import Profile, in_group_order
from metarec.features.registry import GROUPS
from metarec.metabase.store import MetaBase


@dataclass(frozen=True)
class Trait:
    """A quality of a table that anyone can grasp, and the measure that stands for it."""

    name: str
    key: str
    rises_with_measure: bool
    more: str
    less: str

    def sentence(self, share: float) -> str:
        """Say that the table has more of this than ``share`` of the stored tables."""
        return _compared(share, self.more, self.less)


def _compared(share: float, more: str, less: str) -> str:
    words, beaten = (more, share) if share >= 0.5 else (less, 1 - share)
    return f"{words} {'almost all' if beaten >= 0.995 else f'{beaten:.0%} of'} stored tables."


def _standing(share: float, missing_because: str | None) -> str:
    if missing_because:
        return f"Missing because {missing_because}."
    return (
        "No stored table has it."
        if pd.isna(share)
        else _compared(share, "Higher than in", "Lower than in")
    )


TRAITS = (
    Trait("Rows", "nr_inst", True, "The table has more rows than", "The table has fewer rows than"),
    Trait(
        "Columns",
        "nr_attr",
        True,
        "The table has more columns than",
        "The table has fewer columns than",
    ),
    Trait(
        "Overlap of the classes",
        "sil",
        False,
        "The classes overlap more than in",
        "The classes overlap less than in",
    ),
    Trait(
        "Telling columns",
        "mut_inf.mean",
        True,
        "A typical column says more about the answer than in",
        "A typical column says less about the answer than in",
    ),
    Trait(
        "Columns that echo each other",
        "cor.mean",
        True,
        "The columns echo each other more than in",
        "The columns echo each other less than in",
    ),
    Trait(
        "Tangled rules",
        "nodes_per_inst",
        True,
        "The rules behind the answer are more tangled than in",
        "The rules behind the answer are simpler than in",
    ),
)


def share_below(measured: Profile, base: MetaBase) -> pd.Series:
    """For each measure, the share of stored tables with a lower value. Equal ones count half."""
    values = measured.meta_features
    stored = base.profiles.reindex(columns=values.index)
    equal = np.isclose(stored, values, rtol=1e-9, atol=0)
    return (((stored.lt(values) & ~equal) + equal / 2).sum() / stored.count()).where(values.notna())


def traits(measured: Profile, base: MetaBase) -> pd.DataFrame:
    """Return each trait's name, the share of stored tables with less of it, and a sentence."""
    below, rows = share_below(measured, base), []
    for trait in TRAITS:
        if pd.notna(share := below[trait.key]):
            share = share if trait.rises_with_measure else 1 - share
            rows.append((trait.name, share, trait.sentence(share)))
    return pd.DataFrame(rows, columns=["trait", "share", "sentence"])


def placed(measured: Profile, base: MetaBase) -> pd.DataFrame:
    """Return a row for each meta-feature: what it is, its value, and its place among the stored."""
    below = share_below(measured, base)
    return pd.DataFrame(
        {
            "key": feature.key,
            "name": feature.name,
            "group": GROUPS[feature.group],
            "value": measured.meta_features[feature.key],
            "share_of_tables_below": below[feature.key],
            "standing": _standing(below[feature.key], measured.undefined.get(feature.key)),
            "description": feature.description,
            "source": feature.source,
        }
        for feature in in_group_order()
    )
