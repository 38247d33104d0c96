"""Put features with different units on one scale."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.numerics.checks import as_matrix
from mlcore.numerics.linalg import EPS, center


def standardize(X: ArrayLike) -> np.ndarray:
    """Shift and scale each column of X (n, D) to mean 0 and variance 1, dividing by n.

    A column that is constant, up to the rounding of its own values, becomes zeros.
    """
    centered, mean = center(as_matrix(X))
    reach = np.abs(centered).max(axis=0)
    varies = reach > 2 * EPS * np.abs(mean)
    scaled = centered[:, varies] / reach[varies]  # so that tiny values survive being squared
    result = np.zeros_like(centered)
    result[:, varies] = scaled / scaled.std(axis=0)
    return result
