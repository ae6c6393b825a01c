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
from metarec.features.trial_methods import SMALL_VERSION_OF

_MOST_REASONS, _MOST_ABOUT_TRIALS = 3, 2
_SIMILAR_TABLES = 5
_WORTH_SAYING = 0.05 * POINT
_SAME_FACT = 0.75  # inputs correlated this strongly would stand in for each other
_UNUSUAL = 0.15  # how far from the middle of the stored tables a trait must be to be told
_SAME_SCORE = 1e-9
_IN_A_TRIAL = "In a quick trial on your rows,"
_AGAIN = "In the same trial,"
_ENDINGS = ("{} tends to do well on such tables.", "That suits {} too.", "That also favours {}.")
_PLACES = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
]


def reasons(
    model: MetaModel, inputs: pd.DataFrame, metric: str, classifier: str, without: Collection[str]
) -> list[str]:
    """Return two or three sentences about the one table in ``inputs``, the weightiest first."""
    deltas, name = model.deltas, CLASSIFIERS[classifier].name
    trials = inputs.iloc[0][[f"lead:{key}.{metric}" for key in SMALL_VERSION_OF]]
    told = trial_sentences(trials.set_axis(list(SMALL_VERSION_OF)), classifier)
    about_trials = {text: deltas.columns == f"lead:{key}.{metric}" for key, text in told.items()}
    facts = about_trials | _trait_facts(model, inputs)

    x = deltas.standardised(inputs)
    blanked = np.array([np.zeros(x.shape[1], dtype=bool), *facts.values()])
    versions = np.where(blanked, np.median(deltas.X, axis=0), x)
    predicted = sinh_scaled(deltas.outputs(versions, without))[:, :-1]
    leads = predicted[:, deltas.classifiers.get_loc(classifier)] - np.median(predicted, axis=1)
    worth = pd.Series(leads[0] - leads[1:], list(facts)).sort_values(ascending=False)
    telling = list(worth.index[worth > _WORTH_SAYING])
    trial_facts = [fact for fact in telling if fact in about_trials]
    found, endings = [], iter(_ENDINGS)
    for fact in [f for f in telling if f not in trial_facts[_MOST_ABOUT_TRIALS:]][:_MOST_REASONS]:
        if fact not in about_trials:
            found.append(f"{fact} {next(endings).format(name)}")
        else:
            found.append(fact if fact == trial_facts[0] else fact.replace(_IN_A_TRIAL, _AGAIN))

    if len(found) < _MOST_REASONS:
        stored = model.scores[~np.isin(deltas.families, list(without))]
        record = near_best(stored)[classifier][stored[classifier].notna()].mean()
        found.append(f"{name} was the best, or very nearly, on {record:.0%} of the stored tables.")
    if len(found) < 2:
        found.append("Nothing about your table speaks strongly for one classifier over another.")
    return found


def trial_sentences(scores: pd.Series, classifier: str) -> dict[str, str]:
    """Tell each trial's place as a reason. A middling place is none, nor a relative's poor one."""
    scores, chosen, told = scores.dropna(), CLASSIFIERS[classifier], {}
    for key, score in scores.items():
        tried = CLASSIFIERS[SMALL_VERSION_OF[key]]
        ahead, behind = (scores > score + _SAME_SCORE).sum(), (scores < score - _SAME_SCORE).sum()
        is_good, is_relative = behind > ahead, tried.family == chosen.family
        if abs(behind - ahead) < (len(scores) - 1) / 4 or (is_relative and not is_good):
            continue
        joint = "joint " * bool(ahead + behind + 1 < len(scores))
        place = joint + (_PLACES[ahead] if behind else "last")
        if is_relative:
            moral = "" if tried is chosen else f" {chosen.name} works in much the same way."
        elif is_good:
            moral = f" On tables that suit it, {chosen.name} tends to do well too."
        else:
            moral = f" Where it struggles, {chosen.name} tends to do well."
        told[key] = (
            f"{_IN_A_TRIAL} a small version of {tried.name} came {place} of {len(scores)} "
            f"methods.{moral}"
        )
    return told


def _trait_facts(model: MetaModel, inputs: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return each unusual trait as a sentence, and the inputs that carry it."""
    deltas, facts = model.deltas, {}
    likeness = np.abs(correlations(deltas.X))
    places = deltas.standardised.places(inputs.to_numpy())[0]
    for trait in TRAITS:
        j = deltas.columns.get_loc(trait.key)
        if abs(places[j] - 0.5) >= _UNUSUAL:
            words = trait.more if (places[j] > 0.5) == trait.rises_with_measure else trait.less
            alike = (likeness[j] >= _SAME_FACT) & ~deltas.standardised.leads
            facts[f"{words} most stored tables."] = alike
    return facts


def similar_tables(
    model: MetaModel, inputs: pd.DataFrame, without: Collection[str]
) -> pd.DataFrame:
    """Return the stored tables most alike to the model, one a family, and what won there.

    ``winners`` has all that tied for the best ``score``, and ``winner`` is one of them.
    """
    deltas = model.deltas
    distances = deltas.ridge.distances(deltas.standardised(inputs), deltas.X)[0]
    tables = pd.DataFrame({"family": deltas.families, "distance": distances}, model.scores.index)
    whole = model.scores.notna().all(axis=1)  # elsewhere the real winner may not have been run
    tables = tables[whole] if whole.mean() > 0.5 else tables
    nearest = tables[~tables.family.isin(without)].sort_values("distance").drop_duplicates("family")
    scores = model.scores.loc[nearest.index[:_SIMILAR_TABLES]]
    best = scores.max(axis=1)
    winners = [
        tuple(scores.columns[won]) for won in scores.ge(best - _SAME_SCORE, axis=0).to_numpy()
    ]
    return pd.DataFrame({"winner": scores.idxmax(axis=1), "score": best, "winners": winners})
