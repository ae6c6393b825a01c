"""Which classifiers are worth checking together: good ones that make different mistakes."""

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.tables.dataset import Dataset

MANY_ROWS = 5_000
"""From here on, a check saves time where it can."""

_STEEP = 1.5
_MOST_BYTES = 250e6
_FEWEST = 3
_FROM_THE_RANKING = 2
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


def shortlist(ranking: pd.DataFrame, dataset: Dataset, *, filtered: bool) -> list[str]:
    """Return the first pick, the best quick one of another family, and those that tune themselves.

    From a ranking that the user has ``filtered``, it is the top three.
    """
    keys = list(ranking.classifier)
    chosen = keys[:_FEWEST] if filtered else keys[:1]
    if not filtered:
        for key in ranking.classifier[~is_slow(ranking, dataset) & ~is_large(ranking, dataset)]:
            families = {CLASSIFIERS[other].family for other in chosen}
            if len(chosen) < _FROM_THE_RANKING and CLASSIFIERS[key].family not in families:
                chosen.append(key)
        chosen += [key for key, c in CLASSIFIERS.items() if len(dataset.y) <= c.shortlisted_up_to]
    # The advice knows little of free text, for which this is the usual choice.
    return list(dict.fromkeys(chosen + [_FOR_TEXT] * bool(dataset.texts)))
