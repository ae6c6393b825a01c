"""Say in plain words what sets a group's rows apart from the others."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from metarec.tables.dataset import Dataset
from metarec.text.tfidf import tfidf
from metarec.wording import figure, quote, quote_all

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
    found = [
        (
            abs(gaps[name]),
            f"{'higher' if gaps[name] > 0 else 'lower'} {quote(name)} "
            f"({figure(inside[name])} against {figure(outside[name])} on average)",
        )
        for name in gaps.abs().nlargest(_MOST_MARKS).index
    ]
    for name, column in features.select_dtypes(exclude="number").items():
        found.append((_words if name in dataset.texts else _category)(column, members))
    return [text for gap, text in sorted(found, reverse=True)[:_MOST_MARKS] if gap >= _CLEAR]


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
