"""What least squares, ridge and the lasso share: the model f(x) = w₀ + wᵀx."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr, solve_triangular

from mlcore.numerics.checks import as_matrix, as_vector, check_same_length
from mlcore.numerics.linalg import EPS, center, center_features, column_sizes
from mlcore.numerics.model import Regressor


class LinearModel(Regressor):
    """Fit f(x) = w₀ + wᵀx to X (n, D) and y (n,). `intercept_` is w₀, and `coef_` (D,) is w.

    No penalty touches w₀, so its best value is ȳ − wᵀx̄ whatever w is. That leaves each model to
    find w for data whose means have been subtracted.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = as_matrix(X), as_vector(y, "y")
        check_same_length(X=X, y=y)
        try:
            with np.errstate(over="raise"):
                self.intercept_, self.coef_ = self._solve(X, y)
        except FloatingPointError:
            raise ValueError("The weights overflow in these units. Standardise X and y.") from None
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._new_samples(X) @ self.coef_ + self.intercept_

    def _solve(self, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
        (X, x_mean), (y, y_mean) = center_features(X), center(y)
        w = self._weights(X, y)
        return float(y_mean - x_mean @ w), w

    def _weights(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """w for centred X and y."""
        raise NotImplementedError


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The shortest of the w that minimise ‖Xw − y‖².

    The textbook solves XᵀXw = Xᵀy, but forming XᵀX loses half the digits. The singular value
    decomposition U diag(s) Vᵀ keeps them. It is taken of columns of equal size, so that a feature
    in tiny units is not mistaken for rounding error.
    """
    size = column_sizes(X)
    U, s, Vt = np.linalg.svd(X / size, full_matrices=False)
    real = s > EPS * max(X.shape) * s[0]
    target = U[:, real].T @ y / s[real]  # every best fit has Vᵀ(size · w) = target
    if real.sum() == X.shape[1]:
        return Vt.T @ target / size
    # Fewer equations than weights. The shortest solution is a combination of the equations' rows.
    w = np.zeros(X.shape[1])
    used = np.array([j for j in np.argsort(-size) if X[:, j].any()])  # QR wants large ones first
    if len(used):
        Q, R, order = qr((Vt[real] * size).T[used], mode="economic", pivoting=True)
        w[used] = Q @ solve_triangular(R, target[order], trans="T")
    return w
