"""Prediction from the k nearest training samples, for classes and for numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.numerics.checks import as_labels, as_matrix, as_vector, check_count, check_same_length
from mlcore.numerics.model import Classifier, Model, Regressor
from mlcore.numerics.neighbors import nearest_neighbors


@dataclass(eq=False)
class _NeighborModel(Model):
    """Fitting only stores the samples. The work is done when a prediction is asked for."""

    n_neighbors: int = 5

    def kneighbors(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Distances to, and numbers of, each row's nearest training samples: (n, k), in order."""
        X = self._new_samples(X)
        return nearest_neighbors(self._X, self._k, X)

    def _store(self, X: np.ndarray, y: np.ndarray) -> None:
        check_same_length(X=X, y=y)
        self._k = check_count(
            self.n_neighbors, "n_neighbors", high=len(X), why="the number of samples"
        )
        self._X, self._y = X.copy(), y.copy()


@dataclass(eq=False)
class KNeighborsClassifier(_NeighborModel, Classifier):
    """Let the k = `n_neighbors` nearest training samples vote: p(c | x) = (votes for c) / k.

    Distances are Euclidean, so the features should have comparable units. Among classes that tie,
    the one with the nearest voter wins. (scikit-learn takes the label that sorts first.)
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        classes, labels = np.unique(as_labels(y), return_inverse=True)
        self._store(X, labels)
        self.classes_, self.n_features_in_ = classes, X.shape[1]
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each class's share of the votes: shape (n, K)."""
        _, votes = self._vote(X)
        return votes / self._k

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of the nearest neighbour among those that voted for a leading class."""
        ballots, votes = self._vote(X)
        nearest_winner = np.take_along_axis(votes, ballots, axis=1).argmax(axis=1)
        return self.classes_[ballots[np.arange(len(ballots)), nearest_winner]]

    def _vote(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours' classes (n, k), nearest first, and the count of each class (n, K)."""
        _, neighbors = self.kneighbors(X)
        ballots, n, K = self._y[neighbors], len(neighbors), len(self.classes_)
        boxes = K * np.arange(n)[:, None] + ballots  # one ballot box for each row and class
        return ballots, np.bincount(boxes.ravel(), minlength=n * K).reshape(n, K)


@dataclass(eq=False)
class KNeighborsRegressor(_NeighborModel, Regressor):
    """Predict f(x) = (1/k) Σ yᵢ, summed over the k = `n_neighbors` training samples nearest to x.

    X has shape (n, D) and y (n,). Distances are Euclidean, so the features should have comparable
    units.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        self._store(X, as_vector(y, "y"))
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        _, neighbors = self.kneighbors(X)
        return self._y[neighbors].mean(axis=1)
