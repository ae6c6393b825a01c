"""From a check to a model to take away."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any
from uuid import uuid4

import pandas as pd

from metarec.classifiers.default_metric import is_uneven
from metarec.classifiers.metrics import ACCURACY, ROC_AUC, Metric
from metarec.errors import InputError
from metarec.portable import Step
from metarec.summaries import Summarised, warnings_in
from metarec.training import releases
from metarec.training.blend import BLEND
from metarec.training.checking import BUDGET_SECONDS, finished, plan_for, run_check
from metarec.training.cutoff import Goal
from metarec.training.explanations import usual_values
from metarec.training.export import assemble
from metarec.training.final_fit import fit_members
from metarec.training.importance import column_importance
from metarec.training.job import FitFailedError, Job
from metarec.training.model import Model
from metarec.training.outcome import Outcome
from metarec.training.plan import Plan
from metarec.training.results import Check
from metarec.training.tuning import Tuning, tune
from metarec.wording import join

_NOT_TUNED = "Tuning was skipped because {}. The defaults were kept."
_IMPORTANCE_SECONDS = 60


@dataclass(frozen=True, repr=False)
class Trained(Summarised):
    """A model, and the evidence for it.

    Attributes
    ----------
    goal : the class that is sought, and how its cut-off was set.
    tuning : the outcome of the search, if there was one.
    notes : what had to be skipped.
    """

    model: Model
    check: Check
    goal: Goal
    tuning: Tuning | None
    notes: list[str]
    found_importance: dict[str, pd.DataFrame | None] = field(default_factory=dict)
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def name(self) -> str:
        """The model's plain name."""
        return self.check.name(self.model.classifier)

    @cached_property
    def outcome(self) -> Outcome:
        """What such a model did on rows that it had not seen."""
        return self.check.outcome(self.model.classifier, self.goal)

    @property
    def score(self) -> float:
        """The score to expect on new rows, in the check's metric."""
        return self.check.expected_score(self.model.classifier, self.goal)

    @property
    def remarks(self) -> list[str]:
        """What a blend is made of, what was skipped, and what tuning found."""
        parts = [f"{self.check.name(k)} ({w:.0%})" for k, w in self.model.members.items()]
        blend = [f"The blend is a weighted mean of {join(parts)}."] * (len(parts) > 1)
        if self.model.classifier == self.check.choice not in (BLEND, self.check.winner):
            blend = [f"{self.name} did not win, but gave truer probabilities than the winner."]
        return [*blend, *self.notes, *([self.tuning.summary] if self.tuning else [])]

    @property
    def importance_metric(self) -> Metric:
        """The score by which columns are judged: one that can see a rare class."""
        plan = self.check.plan
        return (
            ROC_AUC
            if is_uneven(plan.dataset.class_counts) or plan.metric is not ACCURACY
            else ACCURACY
        )

    @property
    def importance(self) -> pd.DataFrame | None:
        """How much each column matters to the weightiest member, found when first asked for."""
        if not self.found_importance:
            Job(self.with_importance, min(self.check.plan.workers, 1)).wait()
        return self.found_importance["columns"]

    def with_importance(self, job: Job[Any]) -> "Trained":
        """A job's work: find the `importance` now. It is None if that takes over a minute."""
        plan, candidate = self.check.plan, self.check.candidates[next(iter(self.model.members))]
        job.allow(_IMPORTANCE_SECONDS)
        job.report("Finding which columns matter", 0)
        job.get_ready()
        try:
            self.found_importance["columns"] = job.call(
                column_importance,
                candidate,
                plan.sample.lean(),
                plan.splits,
                self.importance_metric,
            )
        except FitFailedError:
            if not job.cancelled:
                self.found_importance["columns"] = None
        return self

    def with_cutoff(self, **goal: Any) -> "Trained":
        """Return it with the `Goal` given by these arguments. Nothing is fitted again."""
        new, key = Goal(**goal), self.model.classifier
        decision, promise = self.check.outcome(key, new).decision, self.check.promise(key, new)
        return replace(
            self, model=self.model.with_decision(decision, promise), goal=new, id=uuid4().hex
        )

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        lines = [f"{self.name} is ready. {self.model.promise}", self.outcome.counts_sentence]
        return [*lines, *self.remarks, *warnings_in(self.check.findings)], None


def train(
    table: Any,
    target: str,
    *,
    classifier: Any = None,
    tune: float = 0,
    budget: float = BUDGET_SECONDS,
    positive: Any = None,
    cutoff: float | None = None,
    act_on: float | None = None,
    costs: tuple[float, float] | None = None,
    **options: Any,
) -> Trained:
    """Check the short list (or ``classifier``), and fit the blend or the best on all the rows.

    Parameters
    ----------
    tune : seconds to spend on searching the winner's params. By default none.
    budget : seconds for the check, and again for the final fit.
    positive, cutoff, act_on, costs : the class that you are after, and its cut-off. See `Goal`.
    table, target, options : as for `check`.
    """
    goal = Goal(positive, cutoff, act_on, costs)
    plan = plan_for(table, target, **{"classifiers": classifier, **options})
    work = partial(check_and_train, plan, budget, goal=goal, tune_seconds=tune)
    return Job(work, max(plan.workers, tune > 0)).wait()


def train_checked(
    checked: Check, key: str | None = None, goal: Goal | None = None, budget: float = BUDGET_SECONDS
) -> Trained:
    """Fit one of a check's classifiers, ``"blend"``, or by default its choice, on all the rows."""
    work = partial(run_training, checked, budget, key=key, goal=goal)
    return Job(work, checked.plan.workers).wait()


def check_and_train(
    plan: Plan, budget: float, job: Job[Any], goal: Goal | None = None, tune_seconds: float = 0
) -> Trained:
    """A job's work: `run_check`, and then `run_training` in the same worker."""
    (goal or Goal()).positive_class(plan.dataset.class_counts)  # refuses a wrong name at once
    if not tune_seconds >= 0:
        raise InputError("The time for tuning cannot be negative.")
    checked = finished(run_check(plan, budget, job))
    job.report("Checked", 1, checked)
    return run_training(checked, budget, job, None, goal, tune_seconds)


def run_training(
    checked: Check,
    budget: float,
    job: Job[Any],
    key: str | None = None,
    goal: Goal | None = None,
    tune_seconds: float = 0,
) -> Trained:
    """A job's work: tune if given any time, and fit ``key``, or else the check's choice.

    If a member of that choice cannot be fitted, the choice is made again without it.
    """
    tuning, notes, goal = None, [], goal or Goal()
    if tune_seconds:
        job.allow(tune_seconds)
        try:
            tuning, checked = tune(
                job, checked, key if key and key != BLEND else checked.winner, tune_seconds
            )
        except FitFailedError as failure:
            notes.append(_NOT_TUNED.format(failure))
        except InputError:
            notes.append(_NOT_TUNED.format("the rows could not be split again"))

    job.allow(budget)
    dataset = checked.plan.splitting.usable(checked.plan.dataset)
    fitted: dict[str, list[Step]] = {}
    while True:
        to_choose = key is None or (key == BLEND and checked.blend_score is None)
        chosen = checked.choice if to_choose else str(key)
        blend = checked.blend_of(chosen)
        waiting = [member for member in blend.weights if member not in fitted]
        failures = fit_members(job, checked, waiting, dataset, fitted, notes)
        if not failures:
            break
        for member, why in failures.items():
            notes.append(f"{checked.name(member)} was not trained, because {why}.")
            if job.cancelled or member == key or len(checked.predictions) == 1:
                raise InputError(f"{notes[-1]} Allow more time, or choose a faster classifier.")
            checked = checked.without(member, f"it could not be trained on all the rows: {why}")

    decision = checked.outcome(chosen, goal).decision
    pipeline = assemble(dataset.cleaner, fitted, blend, dataset.class_labels, decision)
    model = Model(
        pipeline=pipeline,
        cleaner=dataset.cleaner,
        classifier=chosen,
        members=blend.weights,
        settings={member: dict(checked.candidates[member].params) for member in blend.weights},
        target=dataset.target,
        decision=decision,
        promise=checked.promise(chosen, goal),
        requirements=releases.requirements(pipeline),
        usual=usual_values(dataset),
    )
    return Trained(model, checked, goal, tuning, notes)
