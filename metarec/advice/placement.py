"""Where a table stands among the stored ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from metarec.features.profile import Profile, in_group_order
from metarec.features.registry import GROUPS
from metarec.metabase.store import MetaBase
from metarec.wording import count, quote_all

_MANY_TIES = 0.1


@dataclass(frozen=True)
class Trait:
    """A quality of a table that anyone can grasp, and the measure that stands for it.

    ``more``, ``less`` and ``same`` each begin a sentence that ends with "most stored tables".
    """

    name: str
    key: str
    rises_with_measure: bool
    more: str
    less: str
    same: str


def _compared(lower: float, equal: float, more: str, less: str, same: str) -> str:
    """Place a value by the shares of stored tables with less, and with just as much."""
    higher = 1 - lower - equal
    words, beaten = (more, lower) if lower >= higher else (less, higher)
    if equal >= min(_MANY_TIES, beaten):
        return f"{same} {_share(equal)} stored tables."
    return f"{words} {_share(beaten)} stored tables."


def _share(share: float) -> str:
    return "all" if share > 1 - 1e-9 else "almost all" if share >= 0.995 else f"{share:.0%} of"


def _standing(lower: float, equal: float, missing_because: str | None) -> str:
    if missing_because:
        return f"Missing because {missing_because}."
    if pd.isna(lower):
        return "No stored table has it."
    return _compared(lower, equal, "Higher than in", "Lower than in", "The same as in")


TRAITS = (
    Trait(
        "Rows",
        "nr_inst",
        True,
        "Your table has more rows than",
        "Your table has fewer rows than",
        "Your table has as many rows as",
    ),
    Trait(
        "Columns",
        "nr_attr",
        True,
        "Your table has more columns than",
        "Your table has fewer columns than",
        "Your table has as many columns as",
    ),
    Trait(
        "Overlap of the classes",
        "sil",
        False,
        "Your classes overlap more than in",
        "Your classes overlap less than in",
        "Your classes overlap as much as in",
    ),
    Trait(
        "Telling columns",
        "mut_inf.mean",
        True,
        "A typical column says more about the answer than in",
        "A typical column says less about the answer than in",
        "A typical column says as much about the answer as in",
    ),
    Trait(
        "Columns that echo each other",
        "cor.mean",
        True,
        "Your columns echo each other more than in",
        "Your columns echo each other less than in",
        "Your columns echo each other as much as in",
    ),
    Trait(
        "Tangled rules",
        "nodes_per_inst",
        True,
        "The rules behind the answer are more tangled than in",
        "The rules behind the answer are simpler than in",
        "The rules behind the answer are as tangled as in",
    ),
)


def shares(measured: Profile, base: MetaBase) -> pd.DataFrame:
    """For each measure, the shares of stored tables with a ``lower`` and an ``equal`` value."""
    values = measured.meta_features
    stored = base.profiles.reindex(columns=values.index)
    equal = stored.notna() & np.isclose(stored, values, rtol=1e-9, atol=0)
    counts = pd.DataFrame({"lower": (stored.lt(values) & ~equal).sum(), "equal": equal.sum()})
    return counts.div(stored.count().where(values.notna()), axis="index")


def traits(measured: Profile, base: MetaBase) -> pd.DataFrame:
    """Return each trait's name, its place among the stored tables from 0 to 1, and a sentence."""
    found, rows = shares(measured, base), []
    for trait in TRAITS:
        lower, equal = found.loc[trait.key]
        if pd.notna(lower):
            lower = lower if trait.rises_with_measure else 1 - lower - equal
            sentence = _compared(lower, equal, trait.more, trait.less, trait.same)
            rows.append((trait.name, lower + equal / 2, sentence))
    return pd.DataFrame(rows, columns=["trait", "share", "sentence"])


def placed(measured: Profile, base: MetaBase) -> pd.DataFrame:
    """Return a row for each meta-feature: what it is, its value, and its place among the stored."""
    found = shares(measured, base)
    table = pd.DataFrame(
        {
            "key": feature.key,
            "name": feature.name,
            "standard_name": feature.standard_name,
            "group": GROUPS[feature.group],
            "value": measured.meta_features[feature.key],
            "share_of_tables_below": found.lower[feature.key],
            "share_of_tables_equal": found.equal[feature.key],
            "standing": _standing(
                found.lower[feature.key],
                found.equal[feature.key],
                measured.undefined.get(feature.key),
            ),
            "description": feature.description,
            "source": feature.source,
        }
        for feature in in_group_order()
    )
    parts = {name: len(f) for name, f in measured.dataset.feature_names.items() if f}
    if split := [name for name in parts if parts[name] > 1]:
        columns = table.key == "nr_attr"
        table.loc[columns, "name"] = f"Parts of your {count(len(parts), 'column')}"
        table.loc[columns, "description"] += (
            f" Here and in the other measures, each part of {quote_all(split, most=3)} counts as a "
            "column, such as a date's month or an option of a list."
        )
    return table
