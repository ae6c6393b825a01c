"""Each of a table's own columns: its gaps, how much it says about the answer, and its shape.

What a column says is the share of the classes' entropy that knowing it removes (Theil's U), less
what chance would remove (Miller and Madow). Unlike accuracy, that sees a rare class. Numbers are
cut into ranges first. Free text and lists are judged by naive Bayes' guesses for unseen rows.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy
from sklearn.feature_selection import chi2
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import BernoulliNB

from metarec.tables.cells import cell_text
from metarec.tables.dataset import Dataset
from metarec.text.tfidf import tfidf
from metarec.wording import quote

VERDICTS = {0.3: "Says a lot", 0.05: "Says something", 0.0: "Says a little"}
NO_SIGN = "No clear sign by itself"
_LUCK = 0.01
_MOST_RANGES, _MOST_CATEGORIES = 12, 32
_MOST_ROWS_FOR_EDGES, _MOST_TEXT_ROWS, _MOST_WORDS = 20_000, 4_000, 1_000
_WIDE = 100  # the largest value over the smallest, from which a scale may be logarithmic
_BARS, _MOST_SHOWN = 20, 5


def information(codes: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Return the share of ``y``'s entropy that the codes remove, and the G-test's p-value."""
    classes = y.max() + 1
    both = np.bincount(codes * classes + y, minlength=(codes.max() + 1) * classes)
    both = both.reshape(-1, classes)
    by_code, by_class = both.sum(axis=1), both.sum(axis=0)
    freedom = (np.count_nonzero(by_code) - 1) * (np.count_nonzero(by_class) - 1)
    if freedom == 0:
        return 0.0, 1.0
    doubt = _nats(by_class)
    removed = doubt + _nats(by_code) - _nats(both)
    chance = min(freedom / 2, doubt / 2)
    share = max(removed - chance, 0) / (doubt - chance)
    return float(min(share, 1)), float(chdtrc(freedom, max(2 * removed, 0)))


def _nats(counts: np.ndarray) -> float:
    """The entropy of all the rows together."""
    return float(xlogy(counts.sum(), counts.sum()) - xlogy(counts, counts).sum())


def coded(feature: pd.Series, ranges: int = _MOST_RANGES) -> np.ndarray:
    """Number each row's range or category. Gaps, and the rarest categories, share 0."""
    if feature.dtype.kind != "f":
        commonest = feature.value_counts().index[: min(_MOST_CATEGORIES, 3 * ranges)]
        return np.asarray(commonest.get_indexer(feature) + 1)
    values = feature.to_numpy()
    known = values[~np.isnan(values)]
    known = np.sort(known[:: len(known) // _MOST_ROWS_FOR_EDGES + 1])
    edges = np.unique(known)
    if len(edges) > ranges:
        edges = known[len(known) * np.arange(1, ranges) // ranges]
        # A value that fills a range, such as 0, gets one to itself.
        edges = np.union1d(edges, np.nextafter(edges[1:][np.diff(edges) == 0], np.inf))
    return np.where(np.isnan(values), 0, edges.searchsorted(values, side="right") + 1)


def ranges_for(rows: int) -> int:
    """How many ranges so many rows can fill."""
    return int(np.clip(np.sqrt(rows / 5), 2, _MOST_RANGES))


def summarise(dataset: Dataset) -> pd.DataFrame:
    """Return a row for each column in use, the most telling first.

    It has the ``column``, its ``kind``, its share of ``missing`` cells, what it ``says`` from 0 to
    1, a ``verdict`` in words, and the ``feature`` of it that says most.
    """
    rows, ranges = [], ranges_for(len(dataset.y))
    for column, features in dataset.feature_names.items():
        kind = dataset.columns[column]
        if not features or kind == "set_aside":
            continue
        if kind in ("text", "list"):
            found = {features[0]: _information_in_marks(dataset, column)}
        else:
            found = {
                f: information(coded(dataset.features[f], ranges), dataset.y) for f in features
            }
        feature = max(found, key=lambda name: (found[name][1] <= _LUCK, found[name][0]))
        says, p_value = found[feature]
        is_clear = p_value <= _LUCK
        verdict = next(words for least, words in VERDICTS.items() if round(says, 2) >= least)
        missing = dataset.source[column].isna().mean()
        rows.append((column, kind, missing, says, verdict if is_clear else NO_SIGN, feature))
    summary = pd.DataFrame(
        rows, columns=["column", "kind", "missing", "says", "verdict", "feature"]
    )
    order = np.lexsort([-summary.says, summary.verdict == NO_SIGN])
    return summary.iloc[order].reset_index(drop=True)


def headline(summary: pd.DataFrame, target: str) -> str:
    """Name the most telling column, if there is one."""
    if summary.verdict.iloc[0] == NO_SIGN:
        return f"No column says much about {quote(target, 40)} by itself."
    return f"{quote(summary.column.iloc[0], 40)} says the most about {quote(target, 40)}."


@dataclass(frozen=True)
class Shape:
    """A column's rows by class: a row of ``counts`` for each range or value, commonest class first.

    Ranges are named by their middles. ``part`` says which part of a date or a text it shows.
    """

    counts: pd.DataFrame
    is_ranges: bool
    part: str = ""
    is_log: bool = False


def shape(dataset: Dataset, column: str, feature: str) -> Shape:
    """Count a column's rows by class, for a small picture."""
    kind, classes = dataset.columns[column], dataset.class_counts.index
    if kind in ("text", "list"):
        marks, names, rows = _marks(dataset, column)
        telling = np.argsort(-np.nan_to_num(chi2(marks, dataset.y[rows])[0]))[:_MOST_SHOWN]
        by_class = pd.get_dummies(dataset.labels.iloc[rows]).reindex(columns=classes, fill_value=0)
        counts = pd.DataFrame(marks[:, telling].T @ by_class.to_numpy(int), names[telling], classes)
        return Shape(counts, False, "rows with these words" if kind == "text" else "")

    values, part = dataset.features[feature], _part(column, feature)
    if kind == "date" and feature == dataset.feature_names[column][0]:
        values, part = dataset.source[column], ""
    is_ranges = values.dtype.kind in "fM" and values.nunique() > _MOST_SHOWN
    is_log = is_ranges and span(values)[2]
    if is_log:
        logs = _middles(np.log(values.clip(lower=span(values)[0])))
        values = logs.cat.rename_categories(np.exp)
    elif is_ranges:
        values = _middles(values)
    counts = dataset.labels.groupby(values, observed=False).value_counts().unstack(fill_value=0)
    counts = counts.reindex(columns=classes, fill_value=0)
    if not is_ranges:
        commonest = counts.sum(axis=1).nlargest(_MOST_SHOWN).index
        counts = counts[counts.index.isin(commonest)].rename(index=cell_text)
    return Shape(counts, is_ranges, part, is_log)


def _part(column: str, feature: str) -> str:
    return feature.removeprefix(column).strip(" :=").removeprefix("(").removesuffix(")")


def span(values: pd.Series) -> tuple[Any, Any, bool]:
    """Return the ends between which nearly all values lie, and whether a log scale suits them."""
    low, high = values.quantile([0.005, 0.995], interpolation="nearest")
    if low == high:
        low, high = values.min(), values.max()
    is_skewed = values.dtype.kind == "f" and values.median() - low < (high - low) / 10
    return low, high, bool(is_skewed and 0 < low < high / _WIDE)


def _middles(values: pd.Series) -> pd.Series:
    """Put each value in one of some equal ranges. The few far outside join the outermost."""
    low, high, _ = span(values)
    width = (high - low) / min(_BARS, 2 * ranges_for(len(values)))
    if values.dtype.kind == "f" and (values.dropna() % 1 == 0).all():
        width = np.ceil(width)  # or some ranges would hold more whole numbers than others
        low -= 0.5
    places = ((values.clip(low, high) - low) / width).clip(upper=(high - low) / width - 1e-9) // 1
    middles = [low + width * (place + 0.5) for place in range(int(places.max()) + 1)]
    named = pd.Categorical.from_codes(places.fillna(-1).astype(int), pd.Index(middles).unique())
    return pd.Series(named, values.index)


def _marks(dataset: Dataset, column: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For a sample of rows, mark the words or options that each has. Also name marks and rows."""
    rows = np.random.default_rng(0).permutation(len(dataset.y))[:_MOST_TEXT_ROWS]
    features = dataset.features[dataset.feature_names[column]].iloc[rows]
    if dataset.columns[column] == "list":
        return features.to_numpy() > 0, np.array([_part(column, f) for f in features]), rows
    texts = features.iloc[:, 0]
    words = tfidf(dataset.features[texts.name], _MOST_WORDS)
    words.fit(dataset.features[texts.name].loc[lambda all_: all_ != ""].head(_MOST_TEXT_ROWS))
    return words.transform(texts).toarray() > 0, words.get_feature_names_out(), rows


def _information_in_marks(dataset: Dataset, column: str) -> tuple[float, float]:
    marks, _, rows = _marks(dataset, column)
    y = dataset.y[rows]
    return information(cross_val_predict(BernoulliNB(fit_prior=False), marks, y, cv=KFold(5)), y)
