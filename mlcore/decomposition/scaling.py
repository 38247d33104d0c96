"""Put features with different units on one scale."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.numerics.checks import as_matrix
from mlcore.numerics.linalg import center_features, column_sizes


def standardize(X: ArrayLike) -> np.ndarray:
    """Shift and scale each column of X (n, D) to mean 0 and variance 1, dividing by n.

    A column that is constant, up to the rounding of its own values, becomes zeros.
    """
    centered, _ = center_features(as_matrix(X))
    return centered / column_sizes(centered)
