"""Which classifiers are worth checking together: good ones that make different mistakes."""

import pandas as pd

from metarec.advice.uncertainty import POINT
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import Metric
from metarec.tables.dataset import Dataset

MANY_ROWS = 5_000
"""From here on, a check saves time where it can."""

_STEEP = 1.5
_MOST_BYTES = 250e6
_FEWEST = 3
_FROM_THE_RANKING = 2
_TOO_FEW_TO_TELL = 4  # mending all of so many mistakes is not significant by a sign test
_FOR_TEXT = "logistic"
_CELLS_A_SECOND = 200_000


def usual_seconds(dataset: Dataset) -> float:
    """About how long bagged boosting takes to fit this table, as a yardstick for the others."""
    rows, columns = dataset.features.shape
    return float(0.5 + rows * (columns + 10) * (len(dataset.class_counts) - 1) / _CELLS_A_SECOND)


def is_slow(ranking: pd.DataFrame, dataset: Dataset) -> pd.Series:
    """Mark those that would add much to a check. Predicted times that grow steeply are unsure."""
    steep = ranking.classifier.map(lambda key: CLASSIFIERS[key].growth > _STEEP)
    return (ranking.seconds > usual_seconds(dataset) / 2) | (steep & (len(dataset.y) >= MANY_ROWS))


def is_large(ranking: pd.DataFrame, dataset: Dataset) -> pd.Series:
    """Mark those whose model would fill the memory, as a forest with very many classes does."""
    cells = len(dataset.y) * len(dataset.class_counts)
    return ranking.classifier.map(lambda key: CLASSIFIERS[key].bytes_per_cell * cells > _MOST_BYTES)


def shortlist(
    ranking: pd.DataFrame, dataset: Dataset, metric: Metric, *, filtered: bool
) -> list[str]:
    """Return the first pick, the best quick one of another family, and those that tune themselves.

    If there is little to gain, it is the first pick and two quick ones, all of different families.
    From a ranking that the user has ``filtered``, it is the top three.
    """
    chosen = list(ranking.classifier[: _FEWEST if filtered else 1])
    if not filtered:
        quick = ranking.classifier[~is_slow(ranking, dataset) & ~is_large(ranking, dataset)]
        keys = pd.Series([*chosen, *quick])
        leaders = list(keys[~keys.map(lambda key: CLASSIFIERS[key].family).duplicated()])
        tuning = [key for key, c in CLASSIFIERS.items() if len(dataset.y) <= c.shortlisted_up_to]
        is_enough = len(leaders) >= _FEWEST and _little_to_gain(ranking, dataset, metric)
        chosen = leaders[:_FEWEST] if is_enough else leaders[:_FROM_THE_RANKING] + tuning
    # The advice knows little of free text, for which this is the usual choice.
    return list(dict.fromkeys(chosen + [_FOR_TEXT] * bool(dataset.texts)))


def _little_to_gain(ranking: pd.DataFrame, dataset: Dataset, metric: Metric) -> bool:
    """Whether the first pick should be so near perfect that no check could show a better one."""
    room = min(POINT, _TOO_FEW_TO_TELL / len(dataset.y))
    return metric.is_share and not dataset.texts and bool(ranking.expected.iloc[0] >= 1 - room)
