"""Least squares with the powers of one input as features."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial.chebyshev import chebval, chebvander
from numpy.typing import ArrayLike
from scipy.linalg import qr, solve_triangular

from mlcore.numerics.checks import as_vector, check_amount, check_count, check_same_length
from mlcore.numerics.model import Regressor

MAX_DEGREE = 100


@dataclass(eq=False)
class PolynomialRegression(Regressor):
    """Fit f(x) = w₀ + w₁x + … + wₚxᵖ by minimising mean((f(x) − y)²) + λ (w₁² + … + wₚ²).

    `degree` is p and `penalty` is λ. Where several polynomials fit equally well, as with fewer
    points than weights, the one with the smallest w₁² + … + wₚ² is taken.

    x and y have shape (n,). After `fit`, `intercept_` is w₀ and `coef_` holds w₁ … wₚ.

    The textbook solves for w with the columns 1, x, x², … For x = 2000 … 2020 those are so nearly
    parallel that rounding ruins the fit. So the same polynomial is written as Σ cⱼ Tⱼ(t), where
    t is x mapped onto [−1, 1] and the Tⱼ are Chebyshev's polynomials, which stay distinct there.
    """

    degree: int = 3
    penalty: float = 0.0

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        degree = check_count(self.degree, "degree", low=0, high=MAX_DEGREE)
        penalty = check_amount(self.penalty, "penalty")
        x, y = as_vector(x, "x"), as_vector(y, "y")
        check_same_length(x=x, y=y)

        middle, half_width = (x.max() + x.min()) / 2, np.ptp(x) / 2 or 1.0
        features = chebvander((x - middle) / half_width, degree)
        to_powers = _power_weights(degree, middle, half_width)  # w = to_powers @ c
        distinct = len(np.unique(x))
        if penalty > 0:
            # n λ ‖w‖² is the squared error of p extra rows that ask for w = 0.
            rows = np.vstack([np.sqrt(len(x) * penalty) * to_powers[1:], features])
            c = _solve_tall(rows, np.r_[np.zeros(degree), y])
        else:
            c = np.linalg.lstsq(features, y)[0]
            if distinct <= degree:
                # Adding a polynomial that is 0 at every x keeps the fit. Use that to shrink w.
                free = np.linalg.svd(np.unique(features, axis=0))[2][distinct:].T
                c -= free @ np.linalg.lstsq(to_powers[1:] @ free, to_powers[1:] @ c)[0]

        w = to_powers @ c
        self._series, self._middle, self._half_width = c, middle, half_width
        self.intercept_, self.coef_ = float(w[0]), w[1:]
        self.n_features_in_ = 1
        return self

    def predict(self, x: ArrayLike) -> np.ndarray:
        self._check_fitted()
        return chebval((as_vector(x, "x") - self._middle) / self._half_width, self._series)


def _power_weights(degree: int, middle: float, half_width: float) -> np.ndarray:
    """The matrix whose column j holds Tⱼ((x − middle) / half_width) as weights of 1, x, x², …"""
    times_t = (np.eye(degree + 1, k=-1) - middle * np.eye(degree + 1)) / half_width
    columns = [np.eye(degree + 1)[0], times_t[:, 0]]
    with np.errstate(over="ignore", invalid="ignore"):
        while len(columns) <= degree:
            columns.append(2 * times_t @ columns[-1] - columns[-2])  # Tⱼ₊₁ = 2 t Tⱼ − Tⱼ₋₁
    weights = np.column_stack(columns[: degree + 1])
    if not np.abs(weights).max() < 1e250:
        raise ValueError(
            f"At degree {degree} the weights overflow. Standardise x, or lower the degree."
        )
    return weights


def _solve_tall(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Least squares by QR. Unlike `lstsq`, it does not lose small rows beside huge ones."""
    rows = np.argsort(-np.abs(A).max(axis=1))
    Q, R, columns = qr(A[rows], mode="economic", pivoting=True)
    return solve_triangular(R, Q.T @ b[rows])[np.argsort(columns)]
