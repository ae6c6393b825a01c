"""The shipped advice, and the other ways of choosing a classifier that it is measured against."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from metarec.advice.deltas import DeltaModel, Standardiser, completed
from metarec.advice.inputs import ANCHOR, asinh_scaled, model_inputs
from metarec.advice.meta_dataset import MetaDataset
from metarec.advice.model import MetaModel
from metarec.features.trial_methods import SMALL_VERSION_OF
from metarec.study.benchmark import cheat_sheet
from metarec.study.benchmark.annealing import NeighbourScore, anneal, distinct
from metarec.study.benchmark.ranking_quality import fit_lambdamart, grades_of
from metarec.study.measures import TRIAL_FITS, group_of_inputs, groups, trial_leads
from metarec.study.paper.experiment import fit_regressor, ranked
from metarec.study.paper.regressors import REGRESSORS

SHIPPED, BEST_FIXED, TRIAL_WINNER = "default", "best_fixed", "trial_winner"
CHEAT_SHEET, SHAPE_SHEET, WITH_AGREEMENT = "cheat_sheet", "shape_sheet", "with_agreement"
SUBSET_SIZES = (2, 4, 8, 16, 32)
ANNEALING_STEPS = 800


Inputs = Callable[[pd.DataFrame, pd.DataFrame, str], pd.DataFrame]
Ranker = Callable[[pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True)
class Recommender:
    """A way of ranking the classifiers for a table.

    Attributes
    ----------
    learn : from the training tables' inputs and their meta-dataset to a ranker. That takes other
        tables' inputs, and gives a row for each table and classifier, with its ``rank``.
    inputs : what it is told about tables, from their profiles and trials and the metric.
    effort : a guess at its relative cost.
    """

    name: str
    learn: Callable[[pd.DataFrame, MetaDataset], Ranker]
    inputs: Inputs = model_inputs
    effort: int = 2


def _in_order(preference: pd.DataFrame) -> pd.DataFrame:
    return ranked(preference).drop(columns="predicted")


def _shipped(_: pd.DataFrame, meta: MetaDataset) -> Ranker:
    model = MetaModel(meta)
    return lambda new: (
        model.rank(new).drop(columns="unusual").rename(columns={"expected": "predicted"})
    )


def _on_other_inputs(inputs: pd.DataFrame, meta: MetaDataset) -> Ranker:
    """The shipped meta-model. With no anchor, it learns each table's scores less their median."""
    scores = meta.scores
    if ANCHOR not in inputs:
        scores = scores.sub(scores.median(axis=1), axis=0)

    def anchored(known: pd.DataFrame) -> pd.DataFrame:
        return known if ANCHOR in known else known.assign(**{ANCHOR: 0.0})

    model = DeltaModel(anchored(inputs), scores, meta.families)
    return lambda new: _in_order(model.predict(anchored(new)))


def _papers(inputs: pd.DataFrame, meta: MetaDataset, regressor: str) -> Ranker:
    models = {k: fit_regressor(regressor, inputs, y) for k, y in completed(meta.scores).items()}
    return lambda new: ranked(
        pd.DataFrame({key: m.predict(new.to_numpy()) for key, m in models.items()}, new.index)
    )


def _best_fixed(_: pd.DataFrame, meta: MetaDataset) -> Ranker:
    means = completed(meta.scores).mean()
    return lambda new: _in_order(pd.DataFrame([means] * len(new), new.index))


def _trial_winner(_: pd.DataFrame, meta: MetaDataset) -> Ranker:
    """Learn nothing. A tie goes by the trials' other score, and a candidate with no trial last."""
    other = "accuracy" if meta.metric == "roc_auc" else "roc_auc"

    def rank(new: pd.DataFrame) -> pd.DataFrame:
        leads = trial_leads(new, meta.metric).round(6) + 1e-9 * trial_leads(new, other).fillna(0)
        by_candidate = leads.rename(columns=SMALL_VERSION_OF).reindex(columns=meta.scores.columns)
        return _in_order(by_candidate.fillna(-np.inf))

    return rank


def _cheat_sheet(inputs: pd.DataFrame, meta: MetaDataset, with_trials: bool) -> Ranker:
    answers = partial(cheat_sheet.answers, metric=meta.metric, with_trials=with_trials)
    sheet = cheat_sheet.learn(answers(inputs), meta.scores)
    return lambda new: _in_order(cheat_sheet.preferences(sheet, answers(new)))


def _annealed_columns(inputs: pd.DataFrame, meta: MetaDataset, most: int | None) -> list[str]:
    """Drop the inputs that repeat another, and anneal among the rest."""
    X, scores = Standardiser(inputs)(inputs), completed(meta.scores)
    deltas = asinh_scaled(scores.sub(scores.median(axis=1), axis=0)).to_numpy()
    kept = distinct(X)
    score = NeighbourScore(X[:, kept], deltas, pd.factorize(meta.families)[0])
    return list(inputs.columns[kept][anneal(score, kept.sum(), steps=ANNEALING_STEPS, most=most)])


def _lambdamart(inputs: pd.DataFrame, meta: MetaDataset) -> Ranker:
    """A table is the query, and each classifier a document: the table's inputs, and which it is."""
    standardise = Standardiser(inputs[_annealed_columns(inputs, meta, None)])
    classifiers = meta.scores.columns

    def documents(known: pd.DataFrame) -> np.ndarray:
        which = np.tile(np.eye(len(classifiers)), (len(known), 1))
        return np.hstack([np.repeat(standardise(known), len(classifiers), axis=0), which])

    queries = np.repeat(np.arange(len(meta.scores)), len(classifiers))
    grades = grades_of(completed(meta.scores)).to_numpy().ravel()
    model = fit_lambdamart(documents(inputs), grades, queries)
    return lambda new: _in_order(
        pd.DataFrame(model.predict(documents(new)).reshape(len(new), -1), new.index, classifiers)
    )


def _few_inputs(inputs: pd.DataFrame, meta: MetaDataset, most: int) -> Ranker:
    chosen = _annealed_columns(inputs, meta, most)
    rank = _on_other_inputs(inputs[chosen], meta)
    return lambda new: rank(new[chosen]).assign(inputs=" ".join(chosen))


def _by_group(inputs: pd.DataFrame, meta: MetaDataset, group: str, alone: bool) -> Ranker:
    kept = inputs.columns[(group_of_inputs(inputs) == group) == alone]
    rank = _on_other_inputs(inputs[kept], meta)
    return lambda new: rank(new[kept])


def _profile_alone(profiles: pd.DataFrame, _trials: pd.DataFrame, _metric: str) -> pd.DataFrame:
    return profiles[sorted(profiles)]


def _nothing(profiles: pd.DataFrame, _trials: pd.DataFrame, _metric: str) -> pd.DataFrame:
    return profiles[[]]


def _with_agreement(profiles: pd.DataFrame, trials: pd.DataFrame, metric: str) -> pd.DataFrame:
    return model_inputs(profiles, trials, metric).join(profiles.agreement)


def by_group() -> dict[str, Recommender]:
    """The shipped meta-model with each group of measures left out, and with that group alone."""
    return {
        f"{word}_{group}": Recommender(
            f"Ours, {word} the {name.lower()}",
            partial(_by_group, group=group, alone=word == "only"),
        )
        for group, name in groups().items()
        for word in ("without", "only")
    }


FOR_EVERY_METRIC = {
    SHIPPED: Recommender("metarec's first pick", _shipped, effort=4),
    TRIAL_WINNER: Recommender("The winner of the trial fits", _trial_winner, effort=1),
    CHEAT_SHEET: Recommender("The cheat sheet", partial(_cheat_sheet, with_trials=True), effort=1),
    SHAPE_SHEET: Recommender(
        "A cheat sheet by shape alone", partial(_cheat_sheet, with_trials=False), effort=1
    ),
    BEST_FIXED: Recommender("Always the best on average", _best_fixed, _nothing, 1),
}
RECOMMENDERS = FOR_EVERY_METRIC | {
    f"without_{TRIAL_FITS}": by_group()[f"without_{TRIAL_FITS}"],
    "lambdamart": Recommender("Annealing and LambdaMART", _lambdamart, effort=8),
    **{
        f"paper_{key}": Recommender(
            f"The paper's way: {regressor.name.lower()}",
            partial(_papers, regressor=key),
            _profile_alone,
            60 if key == "forest" else 6,
        )
        for key, regressor in REGRESSORS.items()
    },
}
ANNEALED = {
    f"annealed_{size}": Recommender(
        f"At most {size} inputs", partial(_few_inputs, most=size), effort=6
    )
    for size in SUBSET_SIZES
}
AGREEMENT = Recommender("With the groups' agreement", _on_other_inputs, _with_agreement)
