"""The meta-dataset of the paper's experiment, and its splits."""

from dataclasses import replace

import pandas as pd
from sklearn.model_selection import KFold

from metarec.advice.meta_dataset import MetaDataset
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.errors import InputError
from metarec.features.registry import META_FEATURES
from metarec.metabase.store import MetaBase
from metarec.study.subsets import FOLDS, Splits, family_splits
from metarec.wording import count, join

SCHEMES = {"family": "Whole families held out", "plain": "Plain 10-fold, as in the paper"}
FEATURE_SETS = {"standard": "Standard measures", "all": "Standard and clustering"}
_FEWEST_FAMILIES = 2 * FOLDS


def paper_dataset(base: MetaBase) -> MetaDataset:
    """Keep the tables that have a profile and all five classic accuracies.

    Raises
    ------
    InputError : if there are too few to study, with what the meta-base lacks.
    """
    accuracy = base.mean_scores("accuracy").reindex(base.tables.index, columns=list(CLASSIC_KEYS))
    done = accuracy.notna().assign(profile=accuracy.index.isin(base.profiles.index))
    tables = done.index[done.all(axis=1)].sort_values()
    if base.tables.family[tables].nunique() < _FEWEST_FAMILIES:
        raise InputError(_why_too_few(base.tables.family, done))
    return replace(
        MetaDataset.of(base, "accuracy").take(tables),
        profiles=base.profiles.loc[tables, sorted(set(base.profiles) & set(META_FEATURES))],
        scores=accuracy.loc[tables],
    )


def _why_too_few(families: pd.Series, done: pd.DataFrame) -> str:
    sentences = [
        f"The study needs at least {_FEWEST_FAMILIES} families of tables, each with its profile "
        "and the scores of the five classic classifiers. This meta-base has "
        f"{count(families.nunique(), 'family', 'families')}."
    ]
    if lacking := [f"{task} on {count(n, 'table')}" for task, n in (~done).sum().items() if n]:
        sentences.append(
            f"It lacks {join(lacking)}. Run its build again without --only, and with "
            "--retry-failed if any of these failed."
        )
    if families.nunique() < _FEWEST_FAMILIES:
        sentences.append("Build it from more tables, or study it together with the shipped one.")
    return " ".join(sentences)


def features(meta: MetaDataset, feature_set: str) -> pd.DataFrame:
    """Return the standard meta-features, or all of them."""
    return meta.profiles[[k for k in meta.profiles if feature_set in ("all", META_FEATURES[k].set)]]


def splits(meta: MetaDataset, scheme: str) -> Splits:
    """Return the training and test positions of each fold."""
    if scheme == "plain":
        return list(KFold(FOLDS, shuffle=True, random_state=0).split(meta.scores))
    return family_splits(meta.families)
