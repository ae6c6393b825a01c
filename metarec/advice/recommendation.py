"""Rank the classifiers for a table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from metarec.advice.from_auc import from_auc
from metarec.advice.inputs import model_inputs
from metarec.advice.meta_dataset import advising_metric
from metarec.advice.model import meta_model
from metarec.advice.reasons import reasons, similar_tables
from metarec.advice.shortlist import is_large, shortlist
from metarec.advice.uncertainty import POINT
from metarec.audit.auditing import Choice, with_grouped_trials
from metarec.blas import one_blas_thread
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.default_metric import AUTO, choose_metric, is_uneven, real_classes
from metarec.classifiers.metrics import ACCURACY, METRICS, Metric
from metarec.errors import InputError
from metarec.features.profile import Profile, profile_of
from metarec.metabase.recognition import recognise
from metarec.metabase.store import MetaBase, open_metabase
from metarec.summaries import Summarised, warnings_in
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.preparing import prepare
from metarec.wording import join, quote

TIE = POINT / 2
"""Expected scores closer than this are called a tie."""
_FAR = 1.5  # times the largest stored size, or that much below the smallest
LONGEST_FIT_SECONDS = 60
"""A classifier that should take longer than this to train is ranked last."""
_SHOWN = 5
_LINK_ERROR = 0.25
_COLUMNS = ["classifier", "expected", "low", "high", "chance", "seconds"]


@dataclass(frozen=True, repr=False)
class Recommendation(Summarised):
    """Which classifiers to use on a table.

    Attributes
    ----------
    metric, why_metric : the key of the metric that was used, and a sentence that says why.
    stored_metric : the one that the ranking, its reasons and the similar tables go by. It is the
        AUC if the meta-base lacks ``metric`` under its decision rule.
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
    why_metric: str
    stored_metric: str
    ranking: pd.DataFrame
    baseline: float
    reasons: list[str]
    similar: pd.DataFrame
    left_out: tuple[str, ...]
    findings: tuple[Finding, ...]
    fast: bool = False
    explainable: bool = False

    @property
    def notes(self) -> list[str]:
        """The findings as sentences."""
        return [str(finding) for finding in self.findings]

    @property
    def to_check(self) -> list[str]:
        """The short list: the first pick, and others that complement it."""
        filtered = self.fast or self.explainable
        return shortlist(
            self.ranking, self.profile.dataset, METRICS[self.metric], filtered=filtered
        )

    @property
    def tied(self) -> list[str]:
        """The runners-up that are expected to come within half a point of the first."""
        rest = self.ranking.iloc[1:]
        return list(rest.classifier[(rest.expected - self.ranking.expected.iloc[0]).abs() < TIE])

    def _summary(self) -> tuple[list[str], pd.DataFrame]:
        first, metric = self.ranking.iloc[0], METRICS[self.metric]
        lead = (
            f"Start with {CLASSIFIERS[first.classifier].name}: expect {metric.in_sentence} "
            f"{metric.format(first.expected)}."
        )
        return [lead, self.why_metric, *warnings_in(self.findings)], self.ranking.head(_SHOWN)


def recommend(
    table: Any,
    target: str,
    *,
    metric: str = AUTO,
    fast: bool = False,
    explainable: bool = False,
    metabase: str | Path | None = None,
    with_shipped: bool = False,
    group: Choice = None,
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    text_as: str = "tfidf",
) -> Recommendation:
    """Rank the classifiers for a table, from its profile and a few quick trial fits.

    Parameters
    ----------
    metric : a key of `metarec.METRICS`. ``"auto"`` is accuracy where the classes are about even,
        and balanced accuracy where they are not.
    fast : keep only the half of the classifiers that should train fastest on this table.
    explainable : keep only those whose answers a person can follow.
    metabase : the folder of a meta-base that you built, to advise from instead of the shipped one.
    with_shipped : advise from both.
    group : a column whose rows the trials keep together, or False. By default it is looked for.
    text_as : ``"tfidf"`` or ``"chains"``: how a later check or model represents free text.
    table, target, kinds, leave_out, keep : as for `profile`.
    """
    base = open_metabase(metabase, with_shipped=with_shipped)
    dataset = prepare(table, target, kinds=kinds, leave_out=leave_out, keep=keep, text_as=text_as)
    return advise(
        profile_of(dataset), base, metric, fast=fast, explainable=explainable, group=group
    )


@one_blas_thread()
def advise(
    measured: Profile,
    base: MetaBase,
    metric: str = AUTO,
    *,
    fast: bool = False,
    explainable: bool = False,
    group: Choice = None,
    longest_fit: float = LONGEST_FIT_SECONDS,
) -> Recommendation:
    """Rank the classifiers for a table that has been measured."""
    measured, dataset = with_grouped_trials(measured, group), measured.dataset
    wanted, why_metric = choose_metric(metric, dataset.class_counts)
    stored = advising_metric(base, wanted.key)
    model = meta_model(base, stored)
    same = recognise(dataset, base.sketches, base.tables)
    families = tuple(dict.fromkeys(base.tables.family[same]))
    inputs = model_inputs(
        measured.meta_features.to_frame().T, measured.trials.results().to_frame().T, stored
    ).reindex(columns=model.deltas.columns)
    beyond = _sizes_beyond(dataset, base)

    ranking = model.rank(inputs, families, outside=bool(beyond or dataset.texts))
    ranking = _in_metric(ranking, METRICS[stored], wanted, dataset.class_counts)
    columns = inputs.encoded_columns.iloc[0]
    seconds = model.timing.predict(len(dataset.y), columns, len(dataset.class_counts))
    ranking["seconds"] = ranking.classifier.map(seconds)
    quick = ranking.seconds <= ranking.seconds.median()
    plain = np.array([CLASSIFIERS[key].explainable for key in ranking.classifier])
    if explainable and not plain.any():
        raise InputError("This meta-base has no results for a classifier that is easy to explain.")
    ranking = ranking[plain] if explainable else ranking
    if fast:
        ranking = ranking[quick[ranking.index] | (ranking.seconds == ranking.seconds.min())]
    slow = (ranking.seconds > max(longest_fit, ranking.seconds.min())) | is_large(ranking, dataset)
    findings = [
        *measured.findings,
        *_about_advice(dataset, wanted, same, beyond, ranking.unusual.any()),
        *_about_slow(ranking[slow]),
        *_about_unranked(base, model.deltas.classifiers),
    ]
    ranking = pd.concat([ranking[~slow], ranking[slow]])

    similar = base.tables[["rows", "features", "classes"]].join(
        similar_tables(model, inputs, families), how="right"
    )
    return Recommendation(
        profile=measured,
        metric=wanted.key,
        why_metric=why_metric,
        stored_metric=stored,
        ranking=ranking[_COLUMNS].reset_index(drop=True),
        baseline=wanted.dummy_score(dataset.y),
        reasons=reasons(model, inputs, stored, ranking.classifier.iloc[0], families),
        similar=similar.assign(score=METRICS[stored].sign * similar.score).reset_index(
            names="dataset"
        ),
        left_out=families,
        findings=tuple(findings),
        fast=fast,
        explainable=explainable,
    )


def _in_metric(
    ranking: pd.DataFrame, stored: Metric, wanted: Metric, class_counts: pd.Series
) -> pd.DataFrame:
    """Turn signed scores in the stored metric into plain ones in the wanted metric."""
    scores = stored.sign * ranking[["expected", "low", "high"]].to_numpy()
    if stored is not wanted:
        scores = from_auc(scores, wanted, class_counts.to_numpy())
        # The link to the AUC is itself uncertain.
        scores[:, 1:] += _LINK_ERROR * (scores[:, 1:] - scores[:, :1])
        scores = scores.clip(0, 1 if wanted.is_share else None)
    ends = np.sort(scores[:, 1:])
    return ranking.assign(expected=scores[:, 0], low=ends[:, 0], high=ends[:, 1])


def _about_slow(slow: pd.DataFrame) -> list[Finding]:
    if slow.empty:
        return []
    names = join(CLASSIFIERS[key].name for key in slow.classifier)
    message = f"Ranked last, as too slow or too large to train on all the rows: {names}."
    return [Finding("too_slow", "info", (), message, "To try one anyway, name it in the check.")]


def _about_unranked(base: MetaBase, ranked: pd.Index) -> list[Finding]:
    scored = set(base.scores.classifier.unique())
    names = [c.name for key, c in CLASSIFIERS.items() if key in scored and key not in ranked]
    if not names:
        return []
    message = f"Not ranked, for lack of scores on most of the stored tables: {join(names)}."
    advice = "Name it in the check, or advise from tables that all have its scores."
    return [Finding("unranked", "info", (), message, advice)]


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
    dataset: Dataset, metric: Metric, same: list[str], beyond: list[str], unusual: bool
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
    if metric is ACCURACY and is_uneven(dataset.class_counts):
        rare = real_classes(dataset.class_counts).index[-1]
        message = f"Accuracy hardly notices mistakes on the rare class {quote(rare)}."
        advice = "If that class matters, rank by balanced accuracy."
        findings.append(Finding("metric_suggestion", "info", (dataset.target,), message, advice))
    if same:
        message = f"This looks like {quote(same[0])}, one of the tables that metarec learnt from."
        advice = "That table and its relatives were left out, so this is a real prediction."
        findings.append(Finding("recognised", "info", (), message, advice))
    return findings
