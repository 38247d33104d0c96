"""Regression by a weighted average, in which nearer samples count for more."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.numerics.checks import as_matrix, as_vector, check_amount, check_same_length
from mlcore.numerics.linalg import center
from mlcore.numerics.model import Regressor
from mlcore.numerics.neighbors import row_blocks, squared_distances


@dataclass(eq=False)
class KernelRegression(Regressor):
    """Nadaraya and Watson's f(x) = Σ κ(x, xᵢ) yᵢ / Σ κ(x, xᵢ), with κ = exp(−‖x − xᵢ‖² / 2h²).

    `bandwidth` is the kernel's width h, in the units of X. None takes Scott's rule of thumb: the
    features' typical standard deviation times n^(−1 / (D + 4)). Cross-validation chooses better.

    X has shape (n, D) and y (n,). After `fit`, `bandwidth_` is the h in use.

    About 39 widths from the data every κ rounds to 0, and the textbook's formula gives 0 / 0. So
    each κ is first divided by the largest, which cancels in f. The nearest sample then has κ = 1.
    """

    bandwidth: float | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = as_matrix(X), as_vector(y, "y")
        check_same_length(X=X, y=y)
        n, D = X.shape
        if self.bandwidth is None:
            self.bandwidth_ = float(center(X)[0].std() * n ** (-1 / (D + 4))) or 1.0
        else:
            self.bandwidth_ = check_amount(self.bandwidth, "bandwidth", positive=True)
        self._X, self._y = X.copy(), y.copy()
        self.n_features_in_ = D
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        X = self._new_samples(X)
        blocks = row_blocks(len(X), len(self._X))
        return np.concatenate([self._shares(X[rows]) @ self._y for rows in blocks])

    def _shares(self, X: np.ndarray) -> np.ndarray:
        """Each training sample's share in the prediction for each row of X. A row sums to 1."""
        excess = squared_distances(X, self._X)
        excess -= excess.min(axis=1, keepdims=True)
        with np.errstate(over="ignore"):  # exp(−∞) is 0, as it should be
            weights = np.exp(-0.5 * excess / self.bandwidth_ / self.bandwidth_)
        return weights / weights.sum(axis=1, keepdims=True)
