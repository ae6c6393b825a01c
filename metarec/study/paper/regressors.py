"""The paper's five regressors. Each pipeline imputes and scales from its training tables alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import NearestNeighbors
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

TREES = 500
# As in R's randomForest: a split tries a third of the features, and five rows make a leaf.
TREE_SETTINGS = {"max_features": 1 / 3, "min_samples_split": 6}


class GaussianNeighbours(RegressorMixin, BaseEstimator):
    """The nearest k tables, weighted by a bell curve as wide as the distance to the next one."""

    def __init__(self, k: int = 3) -> None:
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Remember the training tables."""
        self.index_, self.y_ = NearestNeighbors(n_neighbors=self.k + 1).fit(X), np.asarray(y)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the weighted mean of the neighbours' scores."""
        distances, nearest = self.index_.kneighbors(X)
        weights = np.exp(-0.5 * (distances[:, :-1] / np.maximum(distances[:, -1:], 1e-12)) ** 2)
        return np.asarray(np.average(self.y_[nearest[:, :-1]], weights=weights, axis=1))


def _pruned_cart() -> BaseEstimator:
    """R's rpart: its leaf sizes, and the price of a leaf chosen by an inner cross-validation."""
    tree = DecisionTreeRegressor(min_samples_split=20, min_samples_leaf=7, random_state=0)
    prices = {"ccp_alpha": [0.01, 0.003, 0.001]}  # shares of the variance: the target is scaled
    inner = KFold(3, shuffle=True, random_state=0)
    return _on_scaled_target(GridSearchCV(tree, prices, cv=inner, scoring="neg_mean_squared_error"))


def _mlp() -> BaseEstimator:
    """Accuracies stay unscaled: on larger targets a learning rate of 0.3 overshoots."""
    return MLPRegressor(
        hidden_layer_sizes=(10,),
        activation="logistic",
        solver="sgd",
        learning_rate_init=0.3,
        momentum=0.5,
        nesterovs_momentum=False,
        max_iter=500,
        tol=0,
        n_iter_no_change=500,
        random_state=0,
    )


def _on_scaled_target(regressor: BaseEstimator) -> BaseEstimator:
    return TransformedTargetRegressor(regressor, transformer=StandardScaler())


def _clip(scaled: np.ndarray) -> np.ndarray:
    return np.asarray(np.clip(scaled, -5, 5))


@dataclass(frozen=True)
class Regressor:
    """A way of predicting a classifier's accuracy from meta-features."""

    name: str
    estimator: Callable[[], BaseEstimator]

    def pipeline(self) -> Pipeline:
        """Return it unfitted. Meta-features span many powers of ten, hence the signed log."""
        return make_pipeline(
            FunctionTransformer(np.arcsinh),
            SimpleImputer(strategy="median", keep_empty_features=True),
            StandardScaler(),
            FunctionTransformer(_clip),
            self.estimator(),
        )


REGRESSORS = {
    "cart": Regressor("Decision tree", _pruned_cart),
    "knn": Regressor("Similar tables", GaussianNeighbours),
    "mlp": Regressor("Neural network", _mlp),
    "forest": Regressor(
        "Forest", lambda: RandomForestRegressor(TREES, **TREE_SETTINGS, random_state=0)
    ),
    "svr": Regressor("Support vectors", lambda: _on_scaled_target(SVR(gamma="auto"))),
}
