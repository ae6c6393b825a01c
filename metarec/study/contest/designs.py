"""The meta-models that compete to be shipped. Each learns from training tables alone.

A design returns a function from some tables' profiles and trials to a row for each table and
classifier, with its ``rank``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from metarec.advice.gaps import GapModel, Standardiser, completed
from metarec.advice.inputs import ANCHOR, asinh_scaled, model_inputs
from metarec.advice.model import MetaDataset, MetaModel
from metarec.study.contest.annealing import NeighbourScore, anneal, distinct
from metarec.study.contest.ranking_quality import fit_lambdamart, grades_of
from metarec.study.paper.experiment import fit_regressor, ranked
from metarec.study.paper.regressors import REGRESSORS

SHIPPED, BEST_FIXED, WITH_AGREEMENT = "default", "best_fixed", "with_agreement"
SUBSET_SIZES = (2, 4, 8, 16, 32)
ANNEALING_STEPS = 800

Ranker = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True)
class Design:
    """A plain name, a way to learn, and a guess at its relative cost."""

    name: str
    learn: Callable[[MetaDataset], Ranker]
    effort: int = 4


def _shipped(meta: MetaDataset) -> Ranker:
    model = MetaModel(meta)

    def rank(profiles: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
        rows = model.rank(model_inputs(profiles, trials, meta.metric))
        return rows.drop(columns="unusual").rename(columns={"expected": "predicted"})

    return rank


def _gaps(
    meta: MetaDataset,
    with_trials: bool = True,
    extra: tuple[str, ...] = (),
) -> Ranker:
    def inputs(profiles: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
        usual = model_inputs(profiles, trials if with_trials else None, meta.metric)
        return usual.join(profiles[list(extra)])

    model = GapModel(inputs(meta.profiles, meta.trials), meta.scores, meta.families)
    return lambda *tables: ranked(model.predict(inputs(*tables)))


def _papers(meta: MetaDataset, regressor: str) -> Ranker:
    keys, scores = sorted(meta.profiles), completed(meta.scores)
    models = {key: fit_regressor(regressor, meta.profiles[keys], y) for key, y in scores.items()}
    return lambda profiles, _: ranked(
        pd.DataFrame(
            {key: m.predict(profiles[keys].to_numpy()) for key, m in models.items()}, profiles.index
        )
    )


def _best_fixed(meta: MetaDataset) -> Ranker:
    means = completed(meta.scores).mean()
    return lambda profiles, _: ranked(pd.DataFrame([means] * len(profiles), profiles.index))


def annealed_inputs(meta: MetaDataset, most: int | None = None) -> list[str]:
    """Drop the inputs that repeat another, and anneal among the rest."""
    inputs, scores = meta.inputs, completed(meta.scores)
    X = Standardiser(inputs)(inputs)
    gaps = asinh_scaled(scores.sub(scores.median(axis=1), axis=0)).to_numpy()
    kept = distinct(X)
    score = NeighbourScore(X[:, kept], gaps, pd.factorize(meta.families)[0])
    return list(inputs.columns[kept][anneal(score, kept.sum(), steps=ANNEALING_STEPS, most=most)])


def _lambdamart(meta: MetaDataset) -> Ranker:
    """A table is the query, and each classifier a document: the table's inputs, and which it is."""
    chosen, classifiers = annealed_inputs(meta), meta.scores.columns
    standardise = Standardiser(meta.inputs[chosen])

    def documents(inputs: pd.DataFrame) -> np.ndarray:
        which = np.tile(np.eye(len(classifiers)), (len(inputs), 1))
        return np.hstack([np.repeat(standardise(inputs), len(classifiers), axis=0), which])

    queries = np.repeat(np.arange(len(meta.scores)), len(classifiers))
    model = fit_lambdamart(
        documents(meta.inputs), grades_of(completed(meta.scores)).to_numpy().ravel(), queries
    )

    def rank(profiles: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
        merit = model.predict(documents(model_inputs(profiles, trials, meta.metric)))
        rows = ranked(pd.DataFrame(merit.reshape(len(profiles), -1), profiles.index, classifiers))
        return rows.drop(columns="predicted")  # a merit is no score

    return rank


def _few_inputs(meta: MetaDataset, most: int) -> Ranker:
    """The shipped design on a small annealed set. The anchor cannot change the order."""
    chosen = annealed_inputs(meta, most)

    def inputs(profiles: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
        few = model_inputs(profiles, trials, meta.metric)[chosen]
        return few if ANCHOR in few else few.assign(**{ANCHOR: 0.0})

    level_free = meta.scores.sub(meta.scores.median(axis=1), axis=0)
    known = inputs(meta.profiles, meta.trials)
    model = GapModel(known, level_free.add(known[ANCHOR], axis=0), meta.families)
    return lambda *tables: ranked(model.predict(inputs(*tables))).assign(
        predicted=np.nan, inputs=" ".join(chosen)
    )


DESIGNS = {
    SHIPPED: Design("metarec's advice", _shipped),
    "gaps_without_trials": Design(
        "Ours, without the quick trials", partial(_gaps, with_trials=False)
    ),
    "lambdamart": Design("Annealing and LambdaMART", _lambdamart, 8),
    **{
        f"paper_{key}": Design(
            f"The paper's way: {regressor.name.lower()}",
            partial(_papers, regressor=key),
            60 if key == "forest" else 6,
        )
        for key, regressor in REGRESSORS.items()
    },
    BEST_FIXED: Design("Always the best on average", _best_fixed, 1),
}
SMALL_DESIGNS = {
    f"annealed_{size}": Design(f"At most {size} inputs", partial(_few_inputs, most=size), 6)
    for size in SUBSET_SIZES
}
AGREEMENT_DESIGN = Design(
    "With the agreement of groups and classes", partial(_gaps, extra=("agreement",))
)
