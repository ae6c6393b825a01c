"""What a meta-base has to teach about one metric."""

import hashlib
from dataclasses import dataclass

import pandas as pd

from metarec.advice.inputs import AS_MEASURED, model_inputs
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS, ROC_AUC
from metarec.errors import InputError
from metarec.metabase.store import MetaBase

FEWEST_FAMILIES = 3
_NEARLY_ALL = 0.9


def advising_metric(base: MetaBase, metric: str) -> str:
    """Return the metric itself, or the AUC if the meta-base lacks it under its decision rule."""
    if metric in AS_MEASURED:
        return metric
    scores = base.scores.reindex(columns=[metric, "decision_rules"])
    has_it = scores[metric].notna() & scores.decision_rules.eq(True)
    return metric if has_it.mean() >= _NEARLY_ALL else ROC_AUC.key


def signed_scores(base: MetaBase, metric: str) -> pd.DataFrame:
    """Return the mean scores, negated if less is better."""
    return METRICS[metric].sign * base.mean_scores(metric)


@dataclass(frozen=True)
class MetaDataset:
    """All parts have a row for each usable table. ``scores`` are signed, so that more is better."""

    profiles: pd.DataFrame
    trials: pd.DataFrame
    scores: pd.DataFrame
    seconds: pd.DataFrame
    families: pd.Series
    metric: str

    @classmethod
    def of(cls, base: MetaBase, metric: str) -> "MetaDataset":
        """Use the classifiers that have a score on most of the profiled tables."""
        scores = signed_scores(base, metric).reindex(base.profiles.index).filter(list(CLASSIFIERS))
        scores = scores.loc[:, scores.notna().mean() > 0.5].dropna(thresh=2).sort_index()
        families = base.tables.family[scores.index]
        if families.nunique() < FEWEST_FAMILIES:
            raise InputError(
                "Advice needs profiles, and scores of two classifiers, on at least "
                f"{FEWEST_FAMILIES} unrelated tables. This meta-base has {families.nunique()}. "
                "Build it from more tables, or use it together with the one that comes with "
                "metarec."
            )
        seconds = base.mean_scores("cpu_seconds").reindex_like(scores)
        trials = base.trials.drop(columns="cpu_seconds", errors="ignore").reindex(scores.index)
        return cls(base.profiles.loc[scores.index], trials, scores, seconds, families, metric)

    def take(self, tables: pd.Index) -> "MetaDataset":
        """Keep only these tables."""
        parts = self.profiles, self.trials, self.scores, self.seconds, self.families
        profiles, trials, scores, seconds, families = (part.loc[tables] for part in parts)
        return MetaDataset(profiles, trials, scores, seconds, families, self.metric)

    @property
    def inputs(self) -> pd.DataFrame:
        """What the meta-model is told about each table."""
        return model_inputs(self.profiles, self.trials, self.metric)

    @property
    def fingerprint(self) -> str:
        """A short text that changes with anything that a model is fitted from."""
        found = hashlib.sha256(repr((self.metric, list(self.families.items()))).encode())
        for part in (self.profiles, self.trials, self.scores, self.seconds):
            part = part.sort_index(axis="columns")
            values = part.fillna(-1).to_numpy("<f8").round(9)
            found.update(repr(list(part)).encode() + values.tobytes())
        return found.hexdigest()[:16]
