"""Average errors of predictions."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.numerics.checks import as_labels, as_vector, check_same_length


def mse(y: ArrayLike, prediction: ArrayLike) -> float:
    """The mean squared error of predicted numbers."""
    y, prediction = as_vector(y, "y"), as_vector(prediction, "prediction")
    check_same_length(y=y, prediction=prediction)
    return float(np.mean((prediction - y) ** 2))


def error_rate(y: ArrayLike, prediction: ArrayLike) -> float:
    """The share of predicted labels that are wrong."""
    y, prediction = as_labels(y), as_labels(prediction, "prediction")
    check_same_length(y=y, prediction=prediction)
    return float(np.mean(prediction != y))
