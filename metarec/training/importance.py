"""Which of a table's columns a classifier relies on, judged on held-out rows."""

import numpy as np
import pandas as pd

from metarec.classifiers.metrics import score
from metarec.classifiers.record import Candidate
from metarec.classifiers.validation import Split, fit, predict
from metarec.tables.dataset import Dataset
from metarec.wording import quote_all

_TESTED_ROWS = 1_000
_CELLS_AT_A_TIME = 2_000_000
_MOST_FOLDS = 5
_SHUFFLES = 3


def column_importance(
    candidate: Candidate, dataset: Dataset, splits: list[Split], metric: str
) -> pd.DataFrame:
    """Return each ``column``'s ``drop`` when it is shuffled, and its ``error``, largest first.

    The parts of a date are shuffled together.
    """
    features, classes, random = dataset.features, dataset.y, np.random.default_rng(0)
    names = [(name, parts) for name, parts in dataset.feature_names.items() if parts]
    drops, tested = [], 0
    for train, test in splits[::-1][:_MOST_FOLDS]:
        test = random.permutation(test)[: _TESTED_ROWS - tested]
        model = fit(candidate.pipeline(dataset), features.iloc[train], classes[train])
        rows = features.iloc[test]
        versions = [[], *(parts for _, parts in names for _ in range(_SHUFFLES))]
        found, step = [], max(_CELLS_AT_A_TIME // rows.size, 1)
        for start in range(0, len(versions), step):  # many at once: a prediction has a fixed cost
            copies = [_shuffled(rows, parts, random) for parts in versions[start : start + step]]
            answers = predict(model, pd.concat(copies), classes.max() + 1)
            predicted, strength = (np.split(part, len(copies)) for part in answers)
            found += [
                score(classes[test], *own)[metric] for own in zip(predicted, strength, strict=True)
            ]
        drops.append(found[0] - np.reshape(found[1:], (-1, _SHUFFLES)).T)
        if (tested := tested + len(test)) >= _TESTED_ROWS:
            break
    table = pd.DataFrame(np.vstack(drops), columns=[name for name, _ in names])
    summary = pd.DataFrame({"drop": table.mean(), "error": table.sem()})
    return summary.sort_values("drop", ascending=False, kind="stable").reset_index(names="column")


def _shuffled(rows: pd.DataFrame, names: list[str], random: np.random.Generator) -> pd.DataFrame:
    order = random.permutation(len(rows))
    return rows.assign(**{name: rows[name].array[order] for name in names})


def about_importance(importance: pd.DataFrame) -> str:
    """Name the columns that clearly matter most."""
    clear = importance[importance["drop"] > np.maximum(2 * importance.error, 0.002)].column
    if clear.empty:
        return "No single column stands out: either none helps, or they stand in for each other."
    return f"The model relies most on {quote_all(clear[:3])}."
