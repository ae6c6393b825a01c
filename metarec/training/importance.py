"""Which of a table's columns a classifier relies on, judged on held-out rows."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.inspection import permutation_importance

from metarec.audit.splitting import sample_rows
from metarec.classifiers.metrics import Metric
from metarec.classifiers.probabilities import Fitted
from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import Split
from metarec.tables.dataset import Dataset
from metarec.wording import quote_all

_TRAINING_ROWS, _TESTED_ROWS, _ENOUGH_TESTED = 6_000, 1_000, 150
_MOST_FOLDS, _SHUFFLES = 3, 3
_MOST_COLUMNS = 60


def column_importance(
    candidate: Candidate, dataset: Dataset, splits: list[Split], metric: Metric
) -> pd.DataFrame:
    """Return each ``column``'s ``drop`` when it is shuffled, and its ``error``, largest first.

    Of a very wide table, only the columns that say most by themselves are tried.
    """
    X, y, drops, tested = dataset.features, dataset.y, [], 0
    columns = worth_trying(dataset)
    for train, test in splits[::-1][:_MOST_FOLDS]:
        train, test = train[sample_rows(y[train], _TRAINING_ROWS)], test[_evened(y[test])]
        model = Fitted.of(candidate.pipeline(dataset.text_as), X.iloc[train], y[train], y.max() + 1)
        # A column stands as the positions of its cells, so the parts of a date move together.
        places = np.tile(np.arange(len(test))[:, None], len(columns))
        scoring = partial(_score, model, X.iloc[test], list(columns.values()), metric)
        found = permutation_importance(
            DummyClassifier(), places, y[test], scoring=scoring, n_repeats=_SHUFFLES, random_state=0
        )
        drops.append(found.importances.T)
        if (tested := tested + len(test)) >= _ENOUGH_TESTED:
            break
    table = pd.DataFrame(np.vstack(drops), columns=list(columns))
    summary = pd.DataFrame({"drop": table.mean(), "error": table.sem()}).fillna(0)
    return summary.sort_values("drop", ascending=False, kind="stable").reset_index(names="column")


def _score(
    model: Fitted,
    rows: pd.DataFrame,
    columns: list[list[str]],
    metric: Metric,
    _: Any,
    places: np.ndarray,
    y: np.ndarray,
) -> float:
    moved = np.flatnonzero((places != np.arange(len(rows))[:, None]).any(axis=0))
    shuffled = rows.copy(deep=False)
    for j in moved:
        shuffled[columns[j]] = rows[columns[j]].iloc[places[:, j]].set_axis(rows.index)
    y_score = model(shuffled)
    return metric.function(y, y_score.argmax(axis=1), y_score)


def _evened(y: np.ndarray) -> np.ndarray:
    """Sample a large fold so that a rare class keeps its rows."""
    order = np.random.default_rng(0).permutation(len(y))
    place_in_class = pd.Series(y[order]).groupby(y[order]).cumcount().to_numpy()
    return np.asarray(order[np.argsort(place_in_class, kind="stable")[:_TESTED_ROWS]])


def worth_trying(dataset: Dataset) -> dict[str, list[str]]:
    """Return the columns in use, or the most telling of very many, each with its features."""
    columns = {name: parts for name, parts in dataset.feature_names.items() if parts}
    if len(columns) <= _MOST_COLUMNS:
        return columns
    numbers = dataset.features.select_dtypes("number")
    spread = (numbers.groupby(dataset.y).mean().std() / numbers.std()).fillna(0)
    telling = {name: spread.get(parts[0], np.inf) for name, parts in columns.items()}
    return {name: columns[name] for name in pd.Series(telling).nlargest(_MOST_COLUMNS).index}


def about_importance(importance: pd.DataFrame) -> str:
    """Name the columns that clearly matter most."""
    clear = importance[importance["drop"] > np.maximum(2 * importance.error, 0.002)].column
    if clear.empty:
        return "No single column stands out: either none helps, or they stand in for each other."
    return f"The model relies most on {quote_all(clear[:3])}."
