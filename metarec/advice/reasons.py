"""Why a classifier came first, taken from the meta-model itself.

One fact about the table at a time is replaced by what is typical of the stored tables. The fall in
the classifier's predicted lead over the others is what that fact was worth.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from metarec.advice.inputs import correlations, sinh_scaled
from metarec.advice.model import MetaModel
from metarec.advice.placement import TRAITS
from metarec.advice.uncertainty import POINT, near_best
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.features.trial_methods import TRIALS

_MOST_REASONS = 3
_SIMILAR_TABLES = 5
_WORTH_SAYING = 0.05 * POINT
_SAME_FACT = 0.75  # inputs correlated this strongly would stand in for each other


def reasons(
    model: MetaModel, inputs: pd.DataFrame, metric: str, classifier: str, without: Collection[str]
) -> list[str]:
    """Return two or three sentences about the one table in ``inputs``, the weightiest first."""
    gaps, facts = model.gaps, _facts(model, inputs, metric)
    x = gaps.standardised(inputs)
    blanked = np.array([np.zeros(x.shape[1], dtype=bool), *facts.values()])
    versions = np.where(blanked, np.median(gaps.X, axis=0), x)
    predicted = sinh_scaled(gaps.outputs(versions, without))[:, :-1]
    leads = predicted[:, gaps.classifiers.get_loc(classifier)] - np.median(predicted, axis=1)
    worth = pd.Series(leads[0] - leads[1:], list(facts)).nlargest(_MOST_REASONS)

    name = CLASSIFIERS[classifier].name
    found = [
        f"{fact} That adds {max(gain / POINT, 0.1):.1f} points to its expected lead."
        for fact, gain in worth[worth > _WORTH_SAYING].items()
    ]
    if len(found) < _MOST_REASONS:
        stored = model.scores[~np.isin(gaps.families, list(without))]
        found.append(
            f"{name} came within a point of the best on "
            f"{near_best(stored)[classifier][stored[classifier].notna()].mean():.0%} of the stored "
            "tables, and every prediction starts from such records."
        )
    if len(found) < 2:
        found.append("No single trait of your table, and no quick trial, speaks much more for it.")
    return found


def _facts(model: MetaModel, inputs: pd.DataFrame, metric: str) -> dict[str, np.ndarray]:
    """Return each fact as a sentence, and the inputs that carry it."""
    gaps, facts, values = model.gaps, {}, inputs.iloc[0]
    for key, trial in TRIALS.items():
        column = f"lead:{key}.{metric}"
        if pd.notna(lead := sinh_scaled(values[column]) / POINT):
            fact = (
                f"In a quick trial on your table, {trial.name} did {abs(lead):.1f} points "
                f"{'better' if lead >= 0 else 'worse'} than the average of {len(TRIALS)} simple "
                "methods."
            )
            facts[fact] = gaps.columns == column
    likeness = np.abs(correlations(gaps.X))
    places = gaps.standardised.places(inputs.to_numpy())[0]
    for trait in TRAITS:
        if pd.notna(values[trait.key]):
            j = gaps.columns.get_loc(trait.key)
            alike = (likeness[j] >= _SAME_FACT) & ~gaps.standardised.leads
            facts[trait.sentence(places[j] if trait.rises_with_measure else 1 - places[j])] = alike
    return facts


def similar_tables(
    model: MetaModel, inputs: pd.DataFrame, without: Collection[str]
) -> pd.DataFrame:
    """Return the stored tables most alike to the model, one a family, and what won there."""
    gaps = model.gaps
    distances = gaps.ridge.distances(gaps.standardised(inputs), gaps.X)[0]
    tables = pd.DataFrame({"family": gaps.families, "distance": distances}, model.scores.index)
    whole = model.scores.notna().all(axis=1)  # elsewhere the real winner may not have been run
    tables = tables[whole] if whole.mean() > 0.5 else tables
    nearest = tables[~tables.family.isin(without)].sort_values("distance").drop_duplicates("family")
    scores = model.scores.loc[nearest.index[:_SIMILAR_TABLES]]
    winners = [tuple(row.index[row >= row.max() - 1e-9]) for _, row in scores.iterrows()]
    return pd.DataFrame(
        {"winner": scores.idxmax(axis=1), "winners": winners, "score": scores.max(axis=1)}
    )
