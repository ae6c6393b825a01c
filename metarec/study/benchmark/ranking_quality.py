"""LambdaMART, and the measures of a ranking that learning to rank uses."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from metarec.classifiers.record import load_estimator
from metarec.study.standings import regrets_of

DEPTHS = (1, 3, 5)
WITHIN_A_POINT = 2
"""The lowest grade that counts as relevant."""


def fit_lambdamart(X: np.ndarray, grades: np.ndarray, queries: np.ndarray) -> BaseEstimator:
    """Fit boosted trees to NDCG, with an L2 penalty on the leaves. A query's rows are together."""
    ranker = load_estimator("xgboost:XGBRanker")(
        objective="rank:ndcg",
        n_estimators=300,
        learning_rate=0.05,
        max_depth=4,
        reg_lambda=10,
        subsample=0.8,
        max_bin=64,
        n_jobs=1,
        random_state=0,
    )
    return ranker.fit(X, grades, qid=pd.factorize(queries)[0])


def ranking_quality(grades: np.ndarray, relevant_from: int = 1) -> dict[str, np.ndarray]:
    """Judge a query's documents, or those of each row, from their grades in the ranked order.

    A query with nothing relevant scores 0, as in LETOR.
    """
    places = np.arange(1, grades.shape[-1] + 1)
    gained, ideal = (
        (2.0**order - 1) / np.log2(places + 1) for order in (grades, -np.sort(-grades))
    )
    relevant = grades >= relevant_from
    precisions = relevant * relevant.cumsum(axis=-1) / places
    return {
        **{
            f"ndcg_{k}": gained[..., :k].sum(-1) / np.maximum(ideal[..., :k].sum(-1), 1)
            for k in DEPTHS
        },
        "map": precisions.sum(-1) / np.maximum(relevant.sum(-1), 1),
        **{f"precision_{k}": relevant[..., :k].sum(-1) / k for k in DEPTHS},
    }


def grades_of(scores: pd.DataFrame) -> pd.DataFrame:
    """Grade classifiers from 4 to 0, as they trail the best by 0.1, 0.5, 1, 2 or more points."""
    behind = regrets_of(scores)
    return sum(behind <= points + 1e-7 for points in (0.1, 0.5, 1, 2))
