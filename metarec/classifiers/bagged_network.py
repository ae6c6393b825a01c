"""Small neural networks that stop when they have learnt enough.

scikit-learn's stops on accuracy, which cannot see a rare class, and trains one network at a time.
Here all of a bag take each step in one stack of matrix products.
"""

from functools import partial
from itertools import pairwise
from operator import methodcaller
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD

from metarec.classifiers.calibration import SOFTMAX
from metarec.classifiers.probabilities import PortableClassifier, inner_folds
from metarec.portable import Step

_BAGS = 4
_MOST_INPUTS = 256
_MOST_CHECKS, _PATIENCE, _MOST_CHECKED_ROWS = 80, 8, 3_000


class BaggedNetwork(PortableClassifier):
    """The mean of four networks trained by AdamW, each kept as it was best on its unseen quarter.

    Parameters
    ----------
    units : in each of the two hidden layers of rectified units.
    learning_rate, weight_decay : AdamW's. The rate is halved whenever progress stalls.
    """

    def __init__(
        self, units: int = 64, learning_rate: float = 0.005, weight_decay: float = 0.1
    ) -> None:
        self.units = units
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay

    def _learn(self, X: Any, y: np.ndarray) -> list[Step]:
        steps: list[Step] = []
        if X.shape[1] > _MOST_INPUTS:
            reduced = TruncatedSVD(min(_MOST_INPUTS, len(y)), n_iter=2, random_state=0)
            X = reduced.fit_transform(X)
            scale = min(1, (_MOST_INPUTS / max(X.var(axis=0).sum(), 1e-9)) ** 0.5)
            X, steps = X * scale, [reduced.transform, partial(np.multiply, scale)]
        elif sparse.issparse(X):
            X, steps = X.toarray(), [methodcaller("toarray")]
        params = self._train(X.astype(np.float32), y)
        for weights, biases in zip(params[::2], params[1::2], strict=True):
            layer: list[Step] = [
                methodcaller("__matmul__", weights.astype(float)),
                partial(np.add, biases),
            ]
            steps += [*layer, partial(np.maximum, 0)]
        return [*steps[:-1], SOFTMAX, methodcaller("mean", axis=0)]

    def _train(self, X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """Return the weights and biases of each layer in turn, with the bags as first axis."""
        random, folds = np.random.default_rng(0), inner_folds(y, _BAGS)
        marks, bags = np.eye(y.max() + 1, dtype=np.float32)[y], np.unique(folds)
        taught, checked = (
            np.array([np.resize(random.permutation(np.flatnonzero(m)), size) for m in masks])
            for masks, size in (
                (folds != bags[:, None], len(y) - len(y) // len(bags)),
                (folds == bags[:, None], min(len(y) // len(bags), _MOST_CHECKED_ROWS)),
            )
        )
        params = []
        for inputs, outputs in pairwise([X.shape[1], self.units, self.units, marks.shape[1]]):
            weights = random.normal(0, inputs**-0.5, (len(bags), inputs, outputs))
            params += [weights.astype(np.float32), np.zeros((len(bags), 1, outputs), np.float32)]
        params[-1] += np.log(marks.mean(axis=0))
        best, means, squares = ([p * keep for p in params] for keep in (1, 0, 0))
        least, rate, stalled, step = np.full(len(bags), np.inf), self.learning_rate, 0, 0

        batch = int(np.clip(len(y) // 12, 32, 256))
        for _ in range(_MOST_CHECKS):
            for _ in range(int(np.clip(len(y) // (2 * batch), 6, 100))):
                step += 1
                rows = taught[:, random.integers(taught.shape[1], size=batch)]
                size = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
                gradients = _gradients(params, X[rows], marks[rows])
                for p, mean, square, gradient in zip(
                    params, means, squares, gradients, strict=True
                ):
                    mean += 0.1 * (gradient - mean)
                    square += 0.01 * (gradient * gradient + 1e-16 - square)
                    p *= 1 - rate * self.weight_decay
                    p -= size * mean / np.sqrt(square)
            chances = (_forward(params, X[checked])[-1] * marks[checked]).sum(axis=2)
            losses = -np.log(chances + 1e-6).mean(axis=1)
            stalled = 0 if np.minimum(losses, least).sum() < least.sum() - 1e-3 else stalled + 1
            for kept, p in zip(best, params, strict=True):
                kept[losses < least] = p[losses < least]
            least, rate = np.minimum(losses, least), rate / (2 if stalled % 3 == 2 else 1)
            if stalled == _PATIENCE:
                break
        return best


def _forward(params: list[np.ndarray], X: np.ndarray) -> list[np.ndarray]:
    """Return each layer's input, and last the probabilities."""
    layers = [X]
    for weights, biases in zip(params[:-2:2], params[1:-2:2], strict=True):
        layers.append(np.maximum(layers[-1] @ weights + biases, 0))
    return [*layers, SOFTMAX(layers[-1] @ params[-2] + params[-1])]


def _gradients(params: list[np.ndarray], X: np.ndarray, marks: np.ndarray) -> list[np.ndarray]:
    *layers, probabilities = _forward(params, X)
    error, found = (probabilities - marks) / X.shape[1], list[np.ndarray]()
    for depth, layer in reversed(list(enumerate(layers))):
        found[:0] = layer.mT @ error, error.sum(axis=1, keepdims=True)
        if depth:
            error = error @ params[2 * depth].mT * (layer > 0)
    return found
