"""Parzen's PNN as a scikit-learn classifier in plain numpy, for outside selectors to drive."""

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin


class PNN(ClassifierMixin, BaseEstimator):
    def __init__(self, sigma: float = 0.7) -> None:
        self.sigma = sigma

    def fit(self, x: NDArray, y: NDArray) -> "PNN":
        self.classes_ = np.unique(y)
        self.spread_ = x.std(axis=0, ddof=1) * self.sigma
        self.parts_ = [x[y == c] for c in self.classes_]
        return self

    def predict(self, x: NDArray) -> NDArray:
        exponents = [-(((x[:, None] - part) / self.spread_) ** 2).sum(axis=2) / 2 for part in self.parts_]
        logs = [np.logaddexp.reduce(e, axis=1) - np.log(e.shape[1]) for e in exponents]
        return self.classes_[np.argmax(logs, axis=0)]
