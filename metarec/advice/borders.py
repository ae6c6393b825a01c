"""Where classifiers draw their borders, on the two columns of a table that say most together.

Each classifier is fitted to a sample of those two columns alone, so its picture shows its style,
and not the finished model. The sample holds the classes in the shares that the metric's decision
rule gives them, so the likeliest class is that rule's answer, with no calibration.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import Metric
from metarec.classifiers.probabilities import Fitted
from metarec.errors import InputError
from metarec.features.column_summary import coded, information, ranges_for, span
from metarec.tables.cells import cell_text
from metarec.tables.dataset import Dataset
from metarec.tables.limits import MIN_ROWS

STEPS = 130
_MOST_ROWS, _MOST_REPEATS, _ROWS_FOR_CHOOSING = 600, 3, 50_000
_MOST_TRIED, _MOST_CATEGORIES, _FEW_VALUES = 8, 8, 15
_WORTH_OF_CATEGORIES = 0.6  # they show less of a border's shape than numbers do
_LEAST_IN_SIGHT = 0.25


@dataclass(frozen=True)
class Axis:
    """One column along a side of the picture.

    Attributes
    ----------
    places, values : the grid's positions along it, and the column's value at each.
    dots : the position of each row of the sample. Equal values are moved a little apart.
    categories : their names, if it has any. They lie at 0, 1, 2 and so on.
    """

    name: str
    places: np.ndarray
    values: np.ndarray
    dots: np.ndarray
    categories: list[str]
    is_log: bool = False


@dataclass(frozen=True)
class Plane:
    """Two columns, and the sample from which borders are learnt. ``y`` numbers the ``classes``."""

    across: Axis
    up: Axis
    sample: pd.DataFrame
    y: np.ndarray
    classes: list[str]

    def border(self, classifier: str) -> np.ndarray:
        """Return the number of the class that a classifier answers at each place, by rows."""
        across, up = np.meshgrid(self.across.values, self.up.values)
        grid = pd.DataFrame({self.across.name: across.ravel(), self.up.name: up.ravel()})
        candidate = CLASSIFIERS[classifier]
        pipeline = candidate.pipeline()
        try:
            fitted = Fitted.of(pipeline, self.sample, self.y, len(self.classes))
            y_score = fitted(grid.astype(self.sample.dtypes))
        except Exception as error:  # a user's own classifier may raise anything
            raise InputError(f"{candidate.name} cannot learn from these two columns.") from error
        return np.asarray(y_score.argmax(axis=1).reshape(up.shape))


def contenders(ranked: list[str], most: int = 3) -> list[str]:
    """The best of each of the leading families, since relatives draw much the same borders."""
    best = {CLASSIFIERS[key].family: key for key in reversed(ranked)}
    return sorted(best.values(), key=ranked.index)[:most]


def find_plane(dataset: Dataset, summary: pd.DataFrame, metric: Metric) -> Plane | None:
    """Choose two columns from `summarise`'s table. None if no two can be drawn."""
    plain = summary[summary.kind.isin(["numeric", "categorical"]) & (summary.missing < 0.5)]
    pair = _best_pair(dataset, list(plain.feature[:_MOST_TRIED]))
    if not pair:
        return None
    table, classes = dataset.features[pair], dataset.class_counts.index
    usable = np.flatnonzero(_can_be_drawn(table[pair[0]]) & _can_be_drawn(table[pair[1]]))
    y = classes.get_indexer(dataset.labels.iloc[usable])
    if len(y) < MIN_ROWS or len(np.unique(y)) < 2:
        return None
    drawn = _sample(y, metric)
    sample = table.iloc[usable[drawn]].reset_index(drop=True)
    across, up = (_axis(sample[name], seed) for seed, name in enumerate(pair))
    return Plane(across, up, sample, y[drawn], list(classes))


def _best_pair(dataset: Dataset, names: list[str]) -> list[str]:
    rows = np.random.default_rng(0).permutation(len(dataset.y))[:_ROWS_FOR_CHOOSING]
    table, y = dataset.features[names].iloc[rows], dataset.y[rows]
    codes = {name: coded(table[name], max(ranges_for(len(y)) // 2, 2)) for name in names}
    worth = {name: _WORTH_OF_CATEGORIES if _is_categories(table[name]) else 1 for name in names}

    def merit(pair: tuple[str, str]) -> float:
        first, second = pair
        cells = codes[first] * (codes[second].max() + 1) + codes[second]
        in_sight = 1 - table[[first, second]][:_MOST_ROWS].duplicated().mean()  # not on one spot
        shown = worth[first] * worth[second] * max(in_sight, _LEAST_IN_SIGHT) ** 0.5
        return float((information(cells, y)[0] + 1e-3) * shown)

    return list(max(combinations(names, 2), key=merit)) if len(names) > 1 else []


def _is_categories(column: pd.Series) -> bool:
    return bool(column.dtype.kind != "f" or column.nunique() <= 2)


def _can_be_drawn(column: pd.Series) -> pd.Series:
    if _is_categories(column):
        return column.isin(column.value_counts().index[:_MOST_CATEGORIES])
    return column.notna()


def _sample(y: np.ndarray, metric: Metric) -> np.ndarray:
    """Return positions in ``y``. Rows of a rare class may come a few times."""
    counts, random = np.bincount(y), np.random.default_rng(0)
    weights = metric.class_weights(np.maximum(counts, 1))
    scale = min(_MOST_ROWS / (counts @ weights), _MOST_REPEATS, 1 / weights[counts.argmax()])
    wanted = np.ceil(scale * weights * counts - 1e-9).astype(int)
    return np.concatenate(
        [np.resize(random.permutation(np.flatnonzero(y == k)), n) for k, n in enumerate(wanted)]
    )


def _axis(column: pd.Series, seed: int) -> Axis:
    name, apart = str(column.name), np.random.default_rng(seed).uniform(-0.3, 0.3, len(column))
    codes, distinct = pd.factorize(column, sort=True)
    if _is_categories(column):
        places = np.linspace(-0.499, len(distinct) - 0.501, STEPS)
        values = distinct.to_numpy()[places.round().astype(int)]
        return Axis(name, places, values, codes + apart, [*map(cell_text, distinct)])
    low, high, is_log = span(column)
    if is_log:
        places = np.geomspace(low / 1.3, high * 1.3, STEPS)
        return Axis(name, places, places, column.to_numpy(), [], is_log=True)
    step = np.diff(distinct).min() if len(distinct) <= _FEW_VALUES else 0
    margin = max(0.05 * (high - low), step / 2)
    places = np.linspace(low - margin, high + margin, STEPS)
    return Axis(name, places, places, column.to_numpy() + step * apart, [])
