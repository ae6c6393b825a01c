"""What a check found."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support, roc_curve

from metarec.advice.recommendation import Recommendation
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import score
from metarec.classifiers.validation import Split, Tested
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.training.comparison import corrected_p, score_after_choosing
from metarec.training.folds import Splitting
from metarec.wording import count, quote

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Check:
    """Classifiers cross-validated on the same folds.

    Attributes
    ----------
    advice : what was predicted.
    sample, splits : the rows that were used, and their folds.
    tested : each finished classifier's answers, by fold.
    failures : why each of the others has no score.
    findings : what is worth knowing about the table and about this check.
    """

    advice: Recommendation
    splitting: Splitting
    sample: Dataset
    splits: list[Split]
    tested: dict[str, list[Tested]]
    failures: dict[str, str]
    findings: tuple[Finding, ...]

    @property
    def metric(self) -> str:
        """The score that was compared."""
        return self.advice.metric

    @property
    def notes(self) -> list[str]:
        """The findings and the failures as sentences."""
        return [*map(str, self.findings), *self.failure_notes]

    @property
    def failure_notes(self) -> list[str]:
        """A sentence for each classifier that has no score."""
        return [
            f"{CLASSIFIERS[key].name} has no score because {why}."
            for key, why in self.failures.items()
        ]

    @property
    def method(self) -> str:
        """How the scores were taken, and how to read their chart."""
        how = "rows that it had not learnt from"
        if self.splitting.group is not None:
            how = f"values of {quote(self.splitting.group)} that it had not met"
        elif self.splitting.time is not None:
            how = f"rows later in {quote(self.splitting.time)} than those it learnt from"
        text = (
            f"Each was tested {count(len(self.splits), 'time')}, on {how}. The dot is the measured "
            "score, and the bar is what had been predicted."
        )
        if len(self.tested) > 1 and len(self.splits) > 1:
            text += (
                " Allowing for the luck in picking a winner, expect "
                f"{self.score_after_choosing:.1%}."
            )
        return text

    @property
    def fold_scores(self) -> pd.DataFrame:
        """A row for each fold, and a column for each classifier."""
        return pd.DataFrame(
            {
                key: [fold.scores[self.metric] for fold in folds]
                for key, folds in self.tested.items()
            }
        )

    @property
    def scores(self) -> pd.DataFrame:
        """Best first: ``classifier``, its ``mean`` and ``std`` over the folds, what was
        ``expected`` (with ``low`` and ``high``), and the ``cpu_seconds`` of all its folds."""
        folds = self.fold_scores
        seconds = {
            key: sum(fold.cpu_seconds for fold in tested) for key, tested in self.tested.items()
        }
        predicted = self.advice.ranking.set_index("classifier")[["expected", "low", "high"]]
        table = pd.DataFrame({"mean": folds.mean(), "std": folds.std()}, dtype=float).join(
            predicted
        )
        table = table.assign(cpu_seconds=pd.Series(seconds)).sort_values(
            ["mean", "expected"], ascending=False
        )
        return table.reset_index(names="classifier")

    @property
    def baseline(self) -> float:
        """The score of always guessing the commonest class of the training rows."""
        return float(self._guessing.mean())

    @property
    def score_after_choosing(self) -> float:
        """What to expect from the winner: each fold is scored by the choice made on the others."""
        return score_after_choosing(self.fold_scores)

    @property
    def verdict(self) -> str:
        """Whether the winner is really ahead of guessing and of the runner-up."""
        if not self.tested:
            return "No classifier finished."
        folds, (winner, *rest) = self.fold_scores, self.scores.classifier
        name = CLASSIFIERS[winner].name
        ratio = fmean(len(test) / len(train) for train, test in self.splits)
        over_guessing = folds[winner] - self._guessing
        if not over_guessing.mean() > 0 or corrected_p(over_guessing, ratio) >= SIGNIFICANT:
            return (
                f"{name} scored highest, but not clearly better than always guessing the commonest "
                "class."
            )
        if not rest:
            return f"{name} is clearly better than always guessing the commonest class."
        lead, second = folds[winner] - folds[rest[0]], CLASSIFIERS[rest[0]].name
        if lead.mean() < 0.0005:
            return f"{name} and {second} scored the same, so either will do."
        if corrected_p(lead, ratio) < SIGNIFICANT:
            return (
                f"{name} is really ahead: {100 * lead.mean():.1f} points over {second} is more "
                "than luck would give."
            )
        return (
            f"{name} scored highest, but its lead of {100 * lead.mean():.1f} points over {second} "
            "could be luck."
        )

    def confusion(self, key: str) -> pd.DataFrame:
        """Count the held-out rows by actual class (rows) and predicted class (columns)."""
        actual, predicted, _ = self._answers(key)
        n = len(self._names)
        return pd.DataFrame(
            np.bincount(actual * n + predicted, minlength=n * n).reshape(n, n),
            self._names,
            self._names,
        )

    def by_class(self, key: str) -> pd.DataFrame:
        """Return each class's held-out ``rows``, ``precision`` and ``recall``."""
        precision, recall, _, rows = precision_recall_fscore_support(
            *self._answers(key)[:2], labels=range(len(self._names)), zero_division=np.nan
        )
        return pd.DataFrame(
            {"class": self._names, "rows": rows, "precision": precision, "recall": recall}
        )

    def roc(self, key: str) -> pd.DataFrame:
        """Return each class's curve against the rest: ``false_alarms`` and ``found``, as shares."""
        actual, _, strength = self._answers(key)
        curves = {}
        for number, name in enumerate(self._names):
            if 0 < (actual == number).sum() < len(actual):
                false_alarms, found, _ = roc_curve(actual == number, strength[:, number])
                shown = np.unique(np.linspace(0, len(found) - 1, 200).astype(int))
                curves[name] = pd.DataFrame(
                    {"class": name, "false_alarms": false_alarms, "found": found}
                ).iloc[shown]
        return (
            pd.concat(curves.values())
            if curves
            else pd.DataFrame(columns=["class", "false_alarms", "found"])
        )

    def commonest_mistake(self, key: str) -> str:
        """Say how many held-out rows were right, and which mistake was made most."""
        counts = self.confusion(key).stack()
        wrong = counts[[actual != predicted for actual, predicted in counts.index]]
        right = f"It got {counts.sum() - wrong.sum():,} of {counts.sum():,} unseen rows right."
        if not wrong.any():
            return right
        actual, predicted = wrong.idxmax()
        return (
            f"{right} Its commonest mistake, in {wrong.max():,} of them, was to say "
            f"{quote(predicted)} for {quote(actual)}."
        )

    @cached_property
    def _names(self) -> list[str]:
        return sorted(self.sample.class_counts.index)

    @cached_property
    def _guessing(self) -> pd.Series:
        classes, found = self.sample.y, []
        for train, test in self.splits:
            guess = np.full(len(test), np.bincount(classes[train]).argmax())
            found.append(
                score(classes[test], guess, np.zeros((len(test), classes.max() + 1)))[self.metric]
            )
        return pd.Series(found)

    def _answers(self, key: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, folds = np.concatenate([test for _, test in self.splits]), self.tested[key]
        predicted = np.concatenate([f.predicted for f in folds])
        strength = np.vstack([f.strength for f in folds])
        return self.sample.y[rows], predicted, strength
