"""Predictions for tables that were held out, by each regressor and baseline.

Every function returns a row for each table and classifier, with the ``predicted`` accuracy and the
classifier's ``rank``.
"""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from metarec.advice.meta_dataset import MetaDataset
from metarec.classifiers.probabilities import fit
from metarec.study.paper.dataset import features
from metarec.study.paper.methods import LEARNERS
from metarec.study.paper.regressors import REGRESSORS
from metarec.study.standings import win_shares


def fit_regressor(regressor: str, X: pd.DataFrame, y: pd.Series | pd.DataFrame) -> Pipeline:
    """Fit one of the five."""
    return fit(REGRESSORS[regressor].pipeline(), X.to_numpy(), y.to_numpy())


def fit_fold(meta: MetaDataset, method: str, train: np.ndarray) -> dict[str, Pipeline]:
    """Fit a method's regressor to each classifier's accuracy on the training tables."""
    regressor, feature_set = LEARNERS[method]
    X, accuracy = features(meta, feature_set).iloc[train], meta.scores.iloc[train]
    return {str(key): fit_regressor(regressor, X, y) for key, y in accuracy.items()}


def predict_fold(
    meta: MetaDataset, method: str, models: dict[str, Pipeline], test: np.ndarray
) -> pd.DataFrame:
    """Predict the held-out tables, and rank by the predictions."""
    X = features(meta, LEARNERS[method][1]).iloc[test]
    predicted = pd.DataFrame(
        {key: model.predict(X.to_numpy()) for key, model in models.items()}, X.index
    )
    return ranked(predicted)


def baseline_fold(
    meta: MetaDataset, method: str, train: np.ndarray, test: np.ndarray
) -> pd.DataFrame:
    """Choose without looking at the table.

    Random ranks at random, and predicts the accuracy on a random training table. The other ranks
    by wins in the training tables, and predicts their mean.
    """
    known, tables = meta.scores.iloc[train], meta.scores.index[test]
    shape = len(test), known.shape[1]
    if method == "random":
        random = np.random.default_rng(test)
        predicted = np.take_along_axis(
            known.to_numpy(), random.integers(len(train), size=shape), axis=0
        )
        preference = random.random(shape)
    else:
        predicted, preference = (
            np.broadcast_to(row, shape) for row in (known.mean(), win_shares(known).sum())
        )
    return ranked(
        *(pd.DataFrame(values, tables, known.columns) for values in (predicted, preference))
    )


def ranked(predicted: pd.DataFrame, preference: pd.DataFrame | None = None) -> pd.DataFrame:
    """Rank each table's classifiers, by default on the predictions."""
    ranks = (predicted if preference is None else preference).rank(
        axis=1, method="first", ascending=False
    )
    rows = pd.DataFrame({"predicted": predicted.stack(), "rank": ranks.stack()}).dropna()
    return rows.astype({"rank": int}).rename_axis(["dataset", "classifier"]).reset_index()
