"""What a check found."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from metarec.advice.recommendation import Recommendation
from metarec.audit.questions import above_range
from metarec.audit.results import Audit
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import LOG_LOSS, ROC_AUC, Metric
from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import OutOfFold
from metarec.summaries import Summarised, warnings_in
from metarec.tables.findings import Finding
from metarec.training import verdicts
from metarec.training.blend import BLEND, Blend, blended
from metarec.training.cutoff import Goal
from metarec.training.outcome import Outcome
from metarec.training.plan import Plan
from metarec.training.selection import can_rank, is_as_good, score_after_choosing


@dataclass(frozen=True, repr=False)
class Check(Summarised):
    """Classifiers cross-validated on the same folds. A ``key`` below may also be ``"blend"``.

    Attributes
    ----------
    plan : the table, its folds, its audit and the metric.
    predictions, calibrated : each finished one's probabilities, before and after calibration.
    failures : why each of the others has no score.
    """

    plan: Plan
    predictions: dict[str, OutOfFold] = field(default_factory=dict)
    calibrated: dict[str, OutOfFold] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    dropped: tuple[Finding, ...] = ()

    def with_result(self, candidate: Candidate, found: OutOfFold) -> "Check":
        """Add or replace a classifier."""
        key = candidate.key
        return replace(
            self,
            plan=replace(self.plan, candidates={**self.candidates, key: candidate}),
            # In an order that does not depend on which finished first.
            predictions=dict(sorted({**self.predictions, key: found}.items())),
            calibrated=dict(sorted({**self.calibrated, key: found.calibrated()}.items())),
        )

    def without(self, key: str, why: str) -> "Check":
        """Count a classifier as failed after all."""
        rest = [
            {k: v for k, v in d.items() if k != key} for d in (self.predictions, self.calibrated)
        ]
        return Check(self.plan, rest[0], rest[1], {**self.failures, key: why}, self.dropped)

    def has_folds_of(self, plan: Plan) -> bool:
        """Tell whether another plan would test on the same rows and folds."""
        ours, theirs = ((p.splitting, len(p.splits), p.sample.text_as) for p in (self.plan, plan))
        return (
            ours == theirs
            and self.plan.sample.features.equals(plan.sample.features)
            and (np.array_equal(self.plan.sample.y, plan.sample.y))
        )

    @property
    def candidates(self) -> dict[str, Candidate]:
        """The record of each classifier that was planned."""
        return self.plan.candidates

    @property
    def advice(self) -> Recommendation:
        """What was predicted. If the classifiers were named, it is computed on first use."""
        return self.plan.advise()

    @property
    def audit(self) -> Audit:
        """How the rows were split, and the questions that the user should answer."""
        return self.plan.audit

    @property
    def metric(self) -> str:
        """The key of the metric that was compared."""
        return self.plan.metric.key

    @property
    def validation(self) -> dict[str, str | None]:
        """The ``group`` and ``time`` columns that were used, whoever chose them."""
        return self.plan.audit.validation

    def name(self, key: str) -> str:
        """A classifier's plain name."""
        return (
            f"A blend of {len(self.blend.weights)}" if key == BLEND else self.candidates[key].name
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What is worth knowing about the table and about this check."""
        found = [*self.plan.findings, *self.dropped]
        if self.plan.advised and self.predictions and not self.plan.dataset.texts:
            sign = self.plan.metric.sign
            best_end = sign * (sign * self.advice.ranking[["low", "high"]]).max(axis=None)
            found += filter(None, [above_range(self.score_after_choosing, best_end, self.metric)])
        return tuple(found)

    @property
    def notes(self) -> list[str]:
        """The findings and the failures as sentences."""
        return [*map(str, self.findings), *self.failure_notes]

    @property
    def failure_notes(self) -> list[str]:
        """A sentence for each classifier that has no score."""
        return [f"{self.name(k)} has no score because {why}." for k, why in self.failures.items()]

    @property
    def out_of_fold(self) -> dict[str, pd.DataFrame]:
        """Each classifier's calibrated probabilities: a row for each tested row of the table."""
        index, labels = self.plan.sample.labels.index, self.plan.sample.class_labels
        return {
            key: pd.DataFrame(found.y_score, index[found.rows], labels).sort_index()
            for key, found in self.calibrated.items()
        }

    def fold_scores(self, metric: Metric | None = None) -> pd.DataFrame:
        """Return a row for each fold, and a column for each classifier and for the blend."""
        metric = metric or self.plan.metric
        if metric not in self._fold_scores:
            scores = {key: found.scores(metric) for key, found in self._with_blend.items()}
            self._fold_scores[metric] = pd.DataFrame(scores, dtype=float)
        return self._fold_scores[metric]

    @cached_property
    def ranked(self) -> list[str]:
        """The finished classifiers, best first. One that cannot rank the rows comes after all."""
        keys = list(self.predictions)
        merits = {
            "ranks": can_rank(self.fold_scores(ROC_AUC)[keys].mean()),
            "score": (self.plan.metric.sign * self.fold_scores()[keys].mean()).round(12),
            "loss": -self.fold_scores(LOG_LOSS)[keys].mean(),
        }
        return list(pd.DataFrame(merits).sort_values(list(merits), ascending=False).index)

    @property
    def winner(self) -> str:
        """The best single classifier."""
        return self.ranked[0]

    @property
    def measured(self) -> pd.DataFrame:
        """`scores` without the predicted columns, so that no advice is needed."""
        folds = self.fold_scores()[self.ranked]
        seconds = [self.predictions[key].cpu_seconds.sum() for key in self.ranked]
        table = pd.DataFrame({"mean": folds.mean(), "std": folds.std(), "cpu_seconds": seconds})
        return table.reset_index(names="classifier")

    @property
    def scores(self) -> pd.DataFrame:
        """Best first: ``classifier``, its ``mean`` and ``std`` over the folds, what was
        ``expected`` (with ``low`` and ``high``), and the ``cpu_seconds`` of all its folds."""
        predicted = pd.DataFrame(columns=["expected", "low", "high"], dtype=float)
        if any(key in CLASSIFIERS for key in self.predictions):
            predicted = self.advice.ranking.set_index("classifier")[predicted.columns]
        table = self.measured.join(predicted, on="classifier")
        return table.assign(cpu_seconds=table.pop("cpu_seconds"))

    @cached_property
    def blend(self) -> Blend:
        """The weights and calibrations of the finished classifiers' blend."""
        return Blend.fit(self.predictions)

    def blend_of(self, key: str) -> Blend:
        """Return what a model is made from: the `blend`, or one calibrated classifier."""
        return self.blend if key == BLEND else Blend.fit({key: self.predictions[key]})

    @property
    def blend_score(self) -> float | None:
        """The blend's mean over the folds, if there is one."""
        return float(self.fold_scores()[BLEND].mean()) if BLEND in self._with_blend else None

    @cached_property
    def choice(self) -> str:
        """What the default model is: the blend, unless one classifier is as good."""
        if not self.plan.blend or len(self.predictions) < 2:
            return self.winner
        scores, losses = self.plan.metric.sign * self.fold_scores(), self.fold_scores(LOG_LOSS)
        # If all the weight went to one classifier, that one stands for the blend.
        blend = BLEND if self.blend_score is not None else next(iter(self.blend.weights))
        return next((k for k in self.ranked if is_as_good(k, blend, scores, losses)), blend)

    def outcome(self, key: str | None = None, goal: Goal | None = None) -> Outcome:
        """Return what a classifier did, by default the `choice`, under the user's cut-off."""
        found, counts = self._with_blend[key or self.choice], self.plan.dataset.class_counts
        return Outcome(found, self.plan.metric, goal or Goal(), counts)

    def expected_score(self, key: str | None = None, goal: Goal | None = None) -> float:
        """Return the score to expect from a model: its own, less the luck in having chosen it."""
        key, sign = key or self.choice, self.plan.metric.sign
        scores = sign * self.fold_scores()
        luck = 0 if key == BLEND else max(scores[key].mean() - score_after_choosing(scores), 0)
        return float(self.outcome(key, goal).score - sign * luck)

    @cached_property
    def score_after_choosing(self) -> float:
        """The score to expect from the default model."""
        return self.expected_score() if self.predictions else np.nan

    @property
    def baseline(self) -> float:
        """The score of always guessing the commonest class of the training rows."""
        return float(verdicts.dummy_scores(self.plan, self.plan.metric).mean())

    @property
    def verdict(self) -> str:
        """Whether the winner is really ahead of guessing and of the runner-up."""
        if not self.predictions:
            return "No classifier finished."
        return verdicts.verdict(self.plan, self.ranked, self.fold_scores)

    @property
    def method(self) -> str:
        """How the scores were taken."""
        return verdicts.method(self.plan)

    def promise(self, key: str | None = None, goal: Goal | None = None) -> str:
        """Say what to expect from a model, in the words that every front end uses."""
        return verdicts.promise(self.plan, self.expected_score(key, goal))

    @cached_property
    def _with_blend(self) -> dict[str, OutOfFold]:
        if not self.plan.blend or len(self.predictions) < 2 or len(self.blend.weights) < 2:
            return self.calibrated
        return {**self.calibrated, BLEND: blended(self.calibrated)}

    @cached_property
    def _fold_scores(self) -> dict[Metric, pd.DataFrame]:
        return {}

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        if not self.predictions:
            return [self.verdict, *self.failure_notes], None
        model = f"The model to train: {self.name(self.choice)}. {self.promise()}"
        return [
            self.verdict,
            model,
            *warnings_in(self.findings),
            *self.failure_notes,
        ], self.measured
