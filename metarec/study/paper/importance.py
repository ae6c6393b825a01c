"""Which meta-features the forest leans on, judged on held-out families.

A measure's importance is the rise in squared error when its values are shuffled among the held-out
tables. Its effect is the mean prediction when every held-out table is given one value of it.

Most of what predicts an accuracy is how hard the table is. So a further forest learns only each
classifier's lead over the table's mean, and its importances are stored as ``choice``.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from metarec.advice.meta_dataset import MetaDataset
from metarec.features.registry import META_FEATURES
from metarec.study.measures import measures
from metarec.study.paper.experiment import fit_regressor

ALL, CHOICE = "all", "choice"
NOTHING = ("nothing", "")
"""The level and key of the errors with nothing shuffled."""
_SHUFFLES = 3
_QUANTILES = np.linspace(0.05, 0.95, 7)

Predict = Callable[[np.ndarray], np.ndarray]


def explain_fold(
    meta: MetaDataset, models: dict[str, Pipeline], train: np.ndarray, test: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return one fold's errors with each measure and group shuffled, and each measure's effect."""
    accuracy, profiles = meta.scores, meta.profiles
    leads = accuracy.sub(accuracy.mean(axis=1), axis=0)
    chooser = fit_regressor("forest", profiles.iloc[train], leads.iloc[train])
    outputs = pd.MultiIndex.from_product(
        [["accuracy", CHOICE], accuracy.columns], names=["outcome", "classifier"]
    )

    def predict(tables: np.ndarray) -> np.ndarray:
        flat = tables.reshape(-1, tables.shape[-1])
        predicted = np.column_stack(
            [*(models[key].predict(flat) for key in accuracy), chooser.predict(flat)]
        )
        return predicted.reshape(*tables.shape[:-1], -1)

    actual = np.hstack([accuracy.iloc[test], leads.iloc[test]])
    errors = _shuffled_errors(predict, profiles.iloc[test], actual).set_axis(
        outputs, axis="columns"
    )
    errors = errors["accuracy"].assign(
        **{ALL: errors["accuracy"].mean(axis=1), CHOICE: errors[CHOICE].mean(axis=1)}
    )
    effects = _effects(predict, profiles, test).set_axis(outputs, axis="columns")
    return errors.rename_axis(columns="target"), effects


def shuffled(X: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Return, for each mask, a few copies of the rows with the masked columns shuffled together."""
    random = np.random.default_rng(0)
    shuffles = np.array([random.permutation(X) for _ in range(_SHUFFLES)])
    return np.array([np.where(mask, shuffles, X) for mask in masks])


def _shuffled_errors(predict: Predict, profiles: pd.DataFrame, actual: np.ndarray) -> pd.DataFrame:
    groups = np.array([META_FEATURES[key].group for key in profiles])
    masks = {NOTHING: np.zeros(len(groups), dtype=bool)}
    masks |= {("measure", key): profiles.columns == key for key in profiles}
    masks |= {("group", group): groups == group for group in np.unique(groups)}
    predicted = predict(shuffled(profiles.to_numpy(), np.array(list(masks.values()))))
    index = pd.MultiIndex.from_tuples(masks, names=["level", "key"])
    return pd.DataFrame(((predicted - actual) ** 2).mean(axis=(1, 2)), index)


def _effects(predict: Predict, profiles: pd.DataFrame, test: np.ndarray) -> pd.DataFrame:
    X = profiles.iloc[test].to_numpy()
    grid = profiles.quantile(_QUANTILES, interpolation="nearest")
    points = [(key, value) for key in grid for value in grid[key].dropna().unique()]
    tables = np.array([np.where(profiles.columns == key, value, X) for key, value in points])
    return pd.DataFrame(
        predict(tables).mean(axis=1), pd.MultiIndex.from_tuples(points, names=["key", "value"])
    )


def importances(errors: list[pd.DataFrame]) -> pd.DataFrame:
    """Return the folds' mean rise, and its standard error, in per cent of the usual error."""
    usual = [fold.loc[NOTHING] for fold in errors]
    scale = 100 / pd.DataFrame(usual).mean()
    rises = pd.concat(
        [
            ((fold - base) * scale).drop("nothing", level="level").stack()
            for fold, base in zip(errors, usual, strict=True)
        ],
        axis=1,
    )
    return pd.DataFrame({"increase": rises.mean(axis=1), "error": rises.sem(axis=1)}).reset_index()


def mean_effects(effects: list[pd.DataFrame]) -> pd.DataFrame:
    """Return the folds' mean prediction at each value of each measure."""
    mean = pd.concat(effects).groupby(["key", "value"]).mean()
    return mean.stack(["outcome", "classifier"]).rename("predicted").reset_index()


def top_measures(importance: pd.DataFrame, target: str, n: int) -> pd.DataFrame:
    """Return the ``n`` most important measures for a classifier, for ``all`` or for ``choice``."""
    rows = importance[(importance.level == "measure") & (importance.target == target)]
    top, known = rows.nlargest(n, "increase"), measures()
    return top.assign(group=[known[key].group for key in top.key])
