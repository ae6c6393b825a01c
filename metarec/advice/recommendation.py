"""Rank the classifiers for a table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from metarec.advice.model import meta_model
from metarec.classifiers.metrics import blind_score, check_metric
from metarec.features.profile import Profile, profile
from metarec.metabase.recognition import recognise
from metarec.metabase.store import MetaBase
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.wording import join, quote

TIE = 0.01
"""Scores closer than this are called a tie."""
_FAR = 1.5  # times the largest stored size, or that much below the smallest


@dataclass(frozen=True)
class Recommendation:
    """Which classifiers to use on a table.

    Attributes
    ----------
    ranking : best first: ``classifier``, its ``expected`` cross-validated score, and the ``low``
        and ``high`` ends of a range that should hold the true score four times in five.
    baseline : the score of always guessing the commonest class.
    left_out : the families of stored tables that the table was recognised as, which were not used.
    findings : what is worth knowing about the table and about this advice.
    """

    profile: Profile
    metric: str
    ranking: pd.DataFrame
    baseline: float
    left_out: tuple[str, ...]
    findings: tuple[Finding, ...]

    @property
    def notes(self) -> list[str]:
        """The findings as sentences."""
        return [str(finding) for finding in self.findings]

    @property
    def tied(self) -> list[str]:
        """The runners-up that are expected to come within a point of the first."""
        rest = self.ranking.iloc[1:]
        return list(rest.classifier[rest.expected > self.ranking.expected.iloc[0] - TIE])


def recommend(
    table: pd.DataFrame,
    target: str,
    *,
    metric: str = "accuracy",
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
) -> Recommendation:
    """Rank the classifiers for a table without training them.

    Parameters
    ----------
    metric : ``"accuracy"``, ``"balanced_accuracy"``, ``"f1_macro"`` or ``"roc_auc"``.
    table, target, kinds, leave_out, keep : as for `profile`.
    """
    check_metric(metric)
    return advise(profile(table, target, kinds=kinds, leave_out=leave_out, keep=keep), metric)


def advise(
    measured: Profile, metric: str = "accuracy", base: MetaBase | None = None
) -> Recommendation:
    """Rank the classifiers for a table that has been measured."""
    base, dataset = base or MetaBase.shipped(), measured.dataset
    same = recognise(dataset, base.sketches, base.tables["rows"])
    families = tuple(dict.fromkeys(base.tables.family[same]))
    findings = [*measured.findings, *_beyond_experience(dataset, base)]
    if same:
        message = f"This looks like {quote(same[0])}, one of the tables that metarec learnt from."
        advice = "That table and its relatives were left out, so this is a real prediction."
        findings.append(Finding("recognised", "info", (), message, advice))
    ranking = meta_model(base, metric).rank(measured.meta_features, families)
    baseline = blind_score(dataset.without_surplus().classes, metric)
    return Recommendation(measured, metric, ranking, baseline, families, tuple(findings))


def _beyond_experience(dataset: Dataset, base: MetaBase) -> list[Finding]:
    beyond = []
    for size, noun, stored in (
        (len(dataset.labels), "rows", base.tables["rows"]),
        (dataset.features.shape[1], "columns", base.tables["features"]),
        (len(dataset.class_counts), "classes", base.tables["classes"]),
    ):
        if not stored.min() / _FAR <= size <= stored.max() * _FAR:
            beyond.append(f"{size:,} {noun} (they have {stored.min():,.0f} to {stored.max():,.0f})")
    if not beyond:
        return []
    message = f"This table is far outside the ones that metarec learnt from: it has {join(beyond)}."
    advice = "Take the ranking as a rough guide, and test the first few on your data."
    return [Finding("outside_metabase", "warning", (), message, advice)]
