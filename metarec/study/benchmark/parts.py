"""The benchmark's units of work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import pandas as pd
from joblib import Parallel, delayed

from metarec.advice.inputs import model_inputs
from metarec.advice.meta_dataset import MetaDataset, advising_metric
from metarec.classifiers.metrics import METRICS
from metarec.fingerprints import hash_of
from metarec.metabase.store import MetaBase
from metarec.study import probe
from metarec.study.benchmark import cheat_sheet
from metarec.study.benchmark.importance import shuffled_errors
from metarec.study.benchmark.recommenders import (
    AGREEMENT,
    ANNEALED,
    FOR_EVERY_METRIC,
    RECOMMENDERS,
    SHIPPED,
    TRIAL_WINNER,
    WITH_AGREEMENT,
    Inputs,
    Recommender,
    by_group,
)
from metarec.study.paper.importance import importances
from metarec.study.part import Frames, Part
from metarec.study.subsets import Splits, family_splits


@dataclass(frozen=True)
class _Task:
    """A meta-dataset and its folds, with the tables' inputs from all rows and from two thirds."""

    meta: MetaDataset
    folds: Splits
    inputs: pd.DataFrame
    holdout_inputs: pd.DataFrame

    @classmethod
    def of(cls, meta: MetaDataset, folds: Splits, holdout: MetaBase, inputs: Inputs) -> "_Task":
        known = inputs(meta.profiles, meta.trials, meta.metric)
        if holdout.profiles.empty:
            return cls(meta, folds, known, known[:0])
        profiles = holdout.profiles.reindex(columns=meta.profiles.columns)
        trials = holdout.trials.reindex(profiles.index)
        return cls(meta, folds, known, inputs(profiles, trials, meta.metric))

    def hash(self) -> str:
        frames = (self.inputs, self.holdout_inputs, self.meta.scores)
        families = pd.factorize(self.meta.families)[0]
        return hash_of(*(frame.round(6) + 0.0 for frame in frames), families, self.folds)


def advised_metrics(base: MetaBase) -> list[str]:
    """The metrics that have a meta-model of their own. The others borrow one of theirs."""
    return [metric for metric in METRICS if advising_metric(base, metric) == metric]


def benchmark_parts(base: MetaBase, holdout: MetaBase) -> Iterator[Part]:
    """Every recommender for accuracy; for the other metrics, ours and its plainest rivals."""
    for metric in advised_metrics(base):
        yield from _parts_for(metric, base, holdout)


def _parts_for(metric: str, base: MetaBase, holdout: MetaBase) -> Iterator[Part]:
    made_up, nothing = probe.made_up_base(), MetaBase.empty()

    @cache
    def tasks(inputs: Inputs) -> tuple[_Task, str, _Task]:
        """The real task, its hash, and the probe's."""
        meta, small = (MetaDataset.of(each, metric) for each in (base, made_up))
        grouped = inputs is AGREEMENT.inputs  # the held-back tables' groups are not stored
        if grouped:
            meta, small = _with_agreement(meta, base), _with_agreement(small, made_up)
        task = _Task.of(meta, family_splits(meta.families), nothing if grouped else holdout, inputs)
        return task, task.hash(), _Task.of(small, [(probe.TRAIN, probe.TEST)], nothing, inputs)

    def part(
        name: str, run: Callable[[_Task, Parallel], Frames], inputs: Inputs, effort: int, file: str
    ) -> Part:
        task, known, small = tasks(inputs)
        if name == SHIPPED:  # it calibrates itself, and made-up scores would not show all of that
            small = replace(task, folds=task.folds[:1])
        probed = partial(run, small, Parallel(1))
        return Part(f"{name}/{metric}", (known,), probed, partial(run, task), effort, (file,))

    recommenders = dict(FOR_EVERY_METRIC)
    if metric == "accuracy":
        recommenders |= RECOMMENDERS | ANNEALED | by_group()
        recommenders |= {WITH_AGREEMENT: AGREEMENT} if len(base.groups) else {}
    if base.trials.empty:
        del recommenders[TRIAL_WINNER]
    for method, each in recommenders.items():
        yield part(method, partial(_predict, method, each), each.inputs, each.effort, "predictions")
    yield part("importance", _explain, model_inputs, 8, "advice_importance")
    yield part("flow_chart", _learn_cheat_sheet, model_inputs, 1, "cheat_sheet")


def _with_agreement(meta: MetaDataset, base: MetaBase) -> MetaDataset:
    agreement = base.groups.set_index("dataset").agreement.astype(float)
    return replace(meta, profiles=meta.profiles.join(agreement))


def _predict(method: str, recommender: Recommender, task: _Task, parallel: Parallel) -> Frames:
    folds = parallel(delayed(_fold)(recommender, task, fold) for fold in range(len(task.folds)))
    return {"predictions": pd.concat(folds).assign(method=method, metric=task.meta.metric)}


def _fold(recommender: Recommender, task: _Task, fold: int) -> pd.DataFrame:
    """Rank the held-out tables twice: seeing all their rows, and seeing only two thirds."""
    train, test = (task.inputs.index[positions] for positions in task.folds[fold])
    rank = recommender.learn(task.inputs.loc[train], task.meta.take(train))
    found = [rank(task.inputs.loc[test]).assign(scheme="family")]
    if len(tables := test.intersection(task.holdout_inputs.index)):
        found.append(rank(task.holdout_inputs.loc[tables]).assign(scheme="holdout"))
    return pd.concat(found).assign(fold=fold)


def _explain(task: _Task, parallel: Parallel) -> Frames:
    errors = parallel(delayed(shuffled_errors)(task.inputs, task.meta, *f) for f in task.folds)
    return {"advice_importance": importances(errors).assign(metric=task.meta.metric)}


def _learn_cheat_sheet(task: _Task, _: Parallel) -> Frames:
    answered = cheat_sheet.answers(task.inputs, task.meta.metric)
    sheet = cheat_sheet.learn(answered, task.meta.scores)
    return {"cheat_sheet": sheet.assign(metric=task.meta.metric)}
