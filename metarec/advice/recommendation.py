"""Rank the classifiers for a table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from metarec.advice.inputs import model_inputs
from metarec.advice.model import meta_model
from metarec.advice.reasons import reasons, similar_tables
from metarec.advice.uncertainty import POINT
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import check_metric, dummy_score
from metarec.errors import InputError
from metarec.features.profile import Profile, profile_of
from metarec.metabase.recognition import recognise
from metarec.metabase.store import MetaBase, open_metabase
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.preparing import prepare
from metarec.wording import join, quote

TIE = POINT / 2
"""Expected scores closer than this are called a tie."""
_FAR = 1.5  # times the largest stored size, or that much below the smallest
_UNEVEN = 3  # the commonest class has this many rows for each of the rarest
_TOP = 3
_FOR_TEXT = "logistic"
_COLUMNS = ["classifier", "expected", "low", "high", "chance", "seconds"]


@dataclass(frozen=True)
class Recommendation:
    """Which classifiers to use on a table.

    Attributes
    ----------
    ranking : best first. ``classifier``; its ``expected`` cross-validated score; the ``low`` and
        ``high`` ends of a range that holds the real score four times in five; its ``chance`` of
        coming within a point of the best of all; and the ``seconds`` to train it once.
    baseline : the score of always guessing the commonest class.
    reasons : why the first came first.
    similar : the five most similar stored tables, with each one's ``winner`` and its ``score``.
    left_out : the stored families that the table was recognised as, which were not used.
    findings : what is worth knowing about the table and about this advice.
    """

    profile: Profile
    metric: str
    ranking: pd.DataFrame
    baseline: float
    reasons: list[str]
    similar: pd.DataFrame
    left_out: tuple[str, ...]
    findings: tuple[Finding, ...]

    @property
    def notes(self) -> list[str]:
        """The findings as sentences."""
        return [str(finding) for finding in self.findings]

    @property
    def to_check(self) -> list[str]:
        """The top three. Free text adds the usual choice for it, since advice is weak there."""
        keys = list(self.ranking.classifier[:_TOP])
        return list(dict.fromkeys(keys + [_FOR_TEXT] * bool(self.profile.dataset.texts)))

    @property
    def tied(self) -> list[str]:
        """The runners-up that are expected to come within half a point of the first."""
        rest = self.ranking.iloc[1:]
        return list(rest.classifier[rest.expected > self.ranking.expected.iloc[0] - TIE])


def recommend(
    table: pd.DataFrame,
    target: str,
    *,
    metric: str = "accuracy",
    fast: bool = False,
    explainable: bool = False,
    metabase: str | Path | None = None,
    with_shipped: bool = False,
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    text_as: str = "tfidf",
) -> Recommendation:
    """Rank the classifiers for a table, from its profile and a few quick trial fits.

    Parameters
    ----------
    metric : ``"accuracy"``, ``"balanced_accuracy"``, ``"f1_macro"`` or ``"roc_auc"``.
    fast : keep only the half of the classifiers that should train fastest on this table.
    explainable : keep only those whose answers a person can follow.
    metabase : the folder of a meta-base that you built, to advise from instead of the shipped one.
    with_shipped : advise from both.
    text_as : ``"tfidf"`` or ``"chains"``: how a later check or model represents free text.
    table, target, kinds, leave_out, keep : as for `profile`.
    """
    check_metric(metric)
    base = open_metabase(metabase, with_shipped=with_shipped)
    dataset = prepare(table, target, kinds=kinds, leave_out=leave_out, keep=keep, text_as=text_as)
    return advise(profile_of(dataset), base, metric, fast=fast, explainable=explainable)


def advise(
    measured: Profile, base: MetaBase, metric: str, *, fast: bool = False, explainable: bool = False
) -> Recommendation:
    """Rank the classifiers for a table that has been measured."""
    model, dataset = meta_model(base, metric), measured.dataset
    same = recognise(dataset, base.sketches, base.tables)
    families = tuple(dict.fromkeys(base.tables.family[same]))
    inputs = model_inputs(
        measured.meta_features.to_frame().T, measured.trials.results().to_frame().T, metric
    )
    beyond = _sizes_beyond(dataset, base)

    ranking = model.rank(inputs, families, outside=bool(beyond or dataset.texts))
    seconds = model.timing.predict(*inputs[["nr_inst", "encoded_columns", "nr_class"]].iloc[0])
    ranking["seconds"] = ranking.classifier.map(seconds)
    if explainable:
        ranking = ranking[[CLASSIFIERS[key].explainable for key in ranking.classifier]]
    if fast:
        ranking = ranking[ranking.seconds <= ranking.seconds.median()]
    if ranking.empty:
        raise InputError("This meta-base has no results for a classifier that is easy to explain.")

    findings = [
        *measured.findings,
        *_about_advice(dataset, metric, same, beyond, ranking.unusual.any()),
    ]
    similar = base.tables[["rows", "features", "classes"]].join(
        similar_tables(model, inputs, families), how="right"
    )
    return Recommendation(
        profile=measured,
        metric=metric,
        ranking=ranking[_COLUMNS].reset_index(drop=True),
        baseline=dummy_score(dataset.without_duplicates().y, metric),
        reasons=reasons(model, inputs, metric, ranking.classifier.iloc[0], families),
        similar=similar.rename_axis("dataset").reset_index(),
        left_out=families,
        findings=tuple(findings),
    )


def _sizes_beyond(dataset: Dataset, base: MetaBase) -> list[str]:
    return [
        f"{size:,} {noun} (they have {stored.min():,.0f} to {stored.max():,.0f})"
        for size, noun, stored in (
            (len(dataset.labels), "rows", base.tables["rows"]),
            (dataset.features.shape[1], "columns", base.tables["features"]),
            (len(dataset.class_counts), "classes", base.tables["classes"]),
        )
        if not stored.min() / _FAR <= size <= stored.max() * _FAR
    ]


def _about_advice(
    dataset: Dataset, metric: str, same: list[str], beyond: list[str], unusual: bool
) -> list[Finding]:
    findings = []
    if dataset.texts:
        message = "The stored tables have almost no free text, so this ranking is a rough guess."
        advice = "Run the check first, and go by its scores."
        findings.append(Finding("few_text_tables", "warning", (*dataset.texts,), message, advice))
    elif beyond or unusual:
        message = "This table is unlike any that metarec learnt from"
        message += f": it lies far outside them, with {join(beyond)}." if beyond else "."
        advice = "The ranges are wider for that. Check the first few on your table."
        findings.append(Finding("outside_metabase", "warning", (), message, advice))
    sizes = dataset.class_counts
    if metric == "accuracy" and sizes.iloc[0] >= _UNEVEN * sizes.iloc[-1]:
        message = f"Accuracy hardly notices mistakes on the rare class {quote(sizes.index[-1])}."
        advice = "If that class matters, rank by balanced accuracy."
        findings.append(Finding("metric_suggestion", "info", (dataset.target,), message, advice))
    if same:
        message = f"This looks like {quote(same[0])}, one of the tables that metarec learnt from."
        advice = "That table and its relatives were left out, so this is a real prediction."
        findings.append(Finding("recognised", "info", (), message, advice))
    return findings
