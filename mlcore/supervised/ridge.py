"""Least squares with a penalty on the squares of the weights."""

from dataclasses import dataclass

import numpy as np

from mlcore.numerics.checks import check_amount
from mlcore.supervised.linear import LinearModel, least_squares


@dataclass(eq=False)
class Ridge(LinearModel):
    """Fit f(x) = w₀ + wᵀx by minimising mean((f(x) − y)²) + λ ‖w‖², for X (n, D) and y (n,).

    `penalty` is λ. For centred data, the minimum solves (XᵀX + nλI) w = Xᵀy. The penalty depends
    on the features' units, so standardise them first. scikit-learn's `alpha` is nλ.

    After `fit`, `intercept_` is w₀ and `coef_` (D,) is w.
    """

    penalty: float = 0.1

    def _weights(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        penalty = check_amount(self.penalty, "penalty")
        n, D = X.shape
        if penalty == 0:
            return least_squares(X, y)
        if n < D:
            # w is a combination of the n samples. Work in their span, and need no D × D matrix.
            span = np.linalg.qr(X.T).Q
            return span @ self._weights(X @ span, y)
        # nλ ‖w‖² is the squared error of D extra samples, each of which asks for one weight of 0.
        extra = np.sqrt(n) * np.sqrt(penalty) * np.eye(D)
        return least_squares(np.vstack([X, extra]), np.r_[y, np.zeros(D)])
