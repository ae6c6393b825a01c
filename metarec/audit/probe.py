"""One quick model, with which the audit scores a table in two ways."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types
from scipy.stats import rankdata

from metarec.classifiers.record import load_estimator
from metarec.classifiers.validation import Split
from metarec.tables.dataset import Dataset

METRIC = "roc_auc"
_MOST_COLUMNS = 40
_MOST_CLASSES = 6
_ROUNDS = 16
_PARAMS = {
    "objective": "binary",
    "learning_rate": 0.3,
    "num_leaves": 24,
    "min_data_in_leaf": 3,
    "lambda_l2": 1,
    "feature_fraction_bynode": 0.7,
    "max_bin": 127,
    "min_data_in_bin": 1,
    "min_data_per_group": 3,
    "num_threads": 1,
    "force_col_wise": True,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Score:
    """A ROC AUC, and its standard error."""

    value: float
    error: float

    def clearly_above(self, other: "Score", least: float) -> bool:
        """Tell whether this is higher by ``least``, and by more than luck would explain."""
        return bool(self.value - other.value >= max(least, 2 * np.hypot(self.error, other.error)))


class Probe:
    """Small boosted trees on a sample's columns, for one class against the rest.

    Of more than two classes, each fold takes two in turn, which bounds the cost.
    ``about`` names the columns in question, which are never lost when a wide table is narrowed.
    Free text is left out.
    """

    def __init__(self, sample: Dataset, about: Collection[str] = ()) -> None:
        self._parts, self._y = sample.feature_names, sample.y
        features = sample.features.drop(columns=list(sample.texts))
        self._columns = {str(name): _as_numbers(column) for name, column in features.items()}
        self._categories = set(features.select_dtypes(exclude="number"))
        sizes = np.bincount(self._y)
        self._classes = np.argsort(-sizes, kind="stable")[: _MOST_CLASSES if len(sizes) > 2 else 1]
        if len(self._columns) > _MOST_COLUMNS:
            kept = {*self._telling(), *(part for name in about for part in self._parts[name])}
            self._columns = {name: v for name, v in self._columns.items() if name in kept}

    def score(
        self, splits: list[Split], without: Collection[str] = (), extra: np.ndarray | None = None
    ) -> Score:
        """Score the splits, without some of the table's columns or with an ``extra`` one."""
        lightgbm = load_estimator("lightgbm")
        dropped = {part for name in without for part in self._parts[name]}
        names = [name for name in self._columns if name not in dropped]
        last = np.zeros(len(self._y)) if extra is None else extra
        X = np.column_stack([*(self._columns[name] for name in names), last])
        categories = [j for j, name in enumerate(names) if name in self._categories]
        found = []
        for fold, (train, test) in enumerate(splits):
            data = lightgbm.Dataset(X[train], categorical_feature=categories, params=_PARAMS)
            turn = {self._classes[(2 * fold + k) % len(self._classes)] for k in (0, 1)}
            for marked in (self._y == c for c in sorted(turn)):
                if np.ptp(marked[train] * 1) and np.ptp(marked[test] * 1):
                    data.construct().set_label(marked[train] * 1.0)
                    booster = lightgbm.train(_PARAMS, data, _ROUNDS, keep_training_booster=True)
                    found.append(_auc(marked[test], booster.predict(X[test], num_threads=1)))
        if not found:
            return Score(np.nan, np.nan)
        values, variances = np.transpose(found)
        return Score(float(values.mean()), float(np.sqrt(variances.sum()) / len(found)))

    def _telling(self) -> list[str]:
        """Name the columns whose ranks differ most between the classes."""
        ranks = rankdata(np.nan_to_num(list(self._columns.values())), axis=1)
        marks = self._y[:, None] == self._classes
        spread = np.abs(ranks @ (marks - marks.mean(axis=0))).sum(axis=1)
        names = list(self._columns)
        return [names[j] for j in np.argsort(-spread, kind="stable")[:_MOST_COLUMNS]]


def _as_numbers(column: pd.Series) -> np.ndarray:
    if types.is_numeric_dtype(column):
        return np.asarray(column, dtype=float)
    return np.asarray(pd.factorize(column, sort=True, use_na_sentinel=False)[0], dtype=float)


def _auc(marked: np.ndarray, y_score: np.ndarray) -> tuple[float, float]:
    """Return the AUC, and its variance by Hanley and McNeil (1982) for the rarer side."""
    few, many = sorted((int(marked.sum()), int((~marked).sum())))
    auc = (rankdata(y_score)[marked].mean() - (marked.sum() + 1) / 2) / (~marked).sum()
    a = np.clip(auc, 0.5, 1 - 0.5 / (few + 1))
    spread = a * (1 - a) + (few - 1) * (a / (2 - a) - a**2) + (many - 1) * (2 / (1 + a) - 1) * a**2
    return float(auc), float(spread / (few * many))
