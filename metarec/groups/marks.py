"""Say in plain words what sets a group's rows apart from the others."""

import calendar

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from metarec.tables.dataset import Dataset
from metarec.tables.dates import DAY_COUNT
from metarec.text.tfidf import tfidf
from metarec.wording import quote, quote_all

_MOST_MARKS = 3
_CLEAR = 0.5  # standard deviations between the group and the rest
_WORDS = 4


def marks(dataset: Dataset, members: np.ndarray) -> list[str]:
    """Describe up to three columns in which the marked rows differ most from the rest."""
    if members.all():
        return []
    features = dataset.features
    numbers = features.select_dtypes("number")
    inside, outside = numbers[members].mean(), numbers[~members].mean()
    gaps = ((inside - outside) / numbers.std()).dropna()
    sources = {part: name for name, parts in dataset.feature_names.items() for part in parts}
    found = []
    for part in gaps.abs().nlargest(_MOST_MARKS).index:
        name = sources[part]
        found.append(
            (
                abs(gaps[part]),
                _number(name, dataset.columns[name], part, inside[part], outside[part]),
            )
        )
    for name, column in features.select_dtypes(exclude="number").items():
        found.append((_words if name in dataset.texts else _category)(column, members))
    return [text for gap, text in sorted(found, reverse=True)[:_MOST_MARKS] if gap >= _CLEAR]


def _number(name: str, kind: str, feature: str, inside: float, outside: float) -> str:
    """Compare the means of a feature that comes from the column ``name``."""
    part = feature.removeprefix(f"{name} (").removesuffix(")")
    if kind == "list":
        return f"{quote(name)} has {quote(part)} ({inside:.0%} of rows against {outside:.0%})"
    decimals = max(1 - int(np.floor(np.log10(abs(inside - outside) or 1))), 0)
    subject, shown = quote(name), [f"{mean:,.{decimals}f}" for mean in (inside, outside)]
    how = "higher" if inside > outside else "lower"
    if kind == "date":
        how = "later" if inside > outside else "earlier"
        if part == DAY_COUNT:
            shown = [str(np.datetime64(round(days), "D")) for days in (inside, outside)]
        else:
            subject = f"{part} of {subject}"
        if part == "weekday":
            shown = [calendar.day_name[round(day)] for day in (inside, outside)]
    return f"{how} {subject} ({shown[0]} against {shown[1]} on average)"


def _category(column: pd.Series, members: np.ndarray) -> tuple[float, str]:
    codes, values = pd.factorize(column, use_na_sentinel=False)
    inside, outside, overall = (
        np.bincount(part, minlength=len(values)) / len(part)
        for part in (codes[members], codes[~members], codes)
    )
    top = int((inside - outside).argmax())
    value = "empty" if pd.isna(values[top]) else quote(values[top])
    return (
        (inside - outside)[top] / (np.sqrt(overall[top] * (1 - overall[top])) or 1),
        f"{quote(column.name)} is {value} ({inside[top]:.0%} of rows against {outside[top]:.0%})",
    )


def _words(column: pd.Series, members: np.ndarray) -> tuple[float, str]:
    if (column[members] == "").all():
        return _category(column.where(column == "", "filled in").replace("", None), members)
    vectoriser = tfidf(column)
    weights = vectoriser.fit_transform(column)
    leads = pd.Series(
        np.ravel(weights[members].mean(axis=0) - weights[~members].mean(axis=0)),
        vectoriser.get_feature_names_out(),
    )
    top = leads.drop(list(ENGLISH_STOP_WORDS), errors="ignore").nlargest(_WORDS)
    words = top.index[top > 0.01]
    if words.empty:
        return 0.0, ""
    return _CLEAR, f"{quote(column.name)} more often says {quote_all(words)}"
