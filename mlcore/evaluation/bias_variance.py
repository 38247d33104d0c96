"""Split a model's expected squared error into bias², variance and noise."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.numerics.checks import as_matrix, as_vector, check_amount
from mlcore.numerics.linalg import center


class ErrorParts(NamedTuple):
    """Three mean squared errors, whose `sum` is the expected test error."""

    bias_squared: float
    variance: float
    noise_variance: float


def bundle_of_fits(
    model: Any, training_sets: Iterable[tuple[ArrayLike, ArrayLike]], X: ArrayLike
) -> np.ndarray:
    """The predictions at X of a copy of `model` for each training set, one fit in each row."""
    fits = [deepcopy(model).fit(inputs, targets).predict(X) for inputs, targets in training_sets]
    if not fits:
        raise ValueError("training_sets is empty. Pass a list of (inputs, targets) pairs.")
    return np.array(fits)


def bias_variance(fits: ArrayLike, truth: ArrayLike, noise: float = 0.0) -> ErrorParts:
    """The terms of E[(f(x) − y)²] = (f̄(x) − f*(x))² + E[(f(x) − f̄(x))²] + σ², averaged over x.

    `fits` (S, q) holds the predictions f(x) of S fits, to independent training sets, at the same
    q inputs, and f̄ is their mean. `truth` (q,) holds f*(x), the targets without their noise, and
    `noise` is σ, its standard deviation.

    The mean of S fits still scatters a little. On average that moves one part in S of the variance
    into bias², and leaves their sum right. Flexible fits to a few random inputs have rare, huge
    errors, and then no practical S makes either term settle.
    """
    fits, truth = as_matrix(fits, "fits", min_rows=2), as_vector(truth, "truth")
    sigma = check_amount(noise, "noise")
    if fits.shape[1] != len(truth):
        raise ValueError(
            f"fits has {fits.shape[1]} columns, but truth has {len(truth)} values. "
            "Put one fit in each row, and one input in each column."
        )
    scatter, bias = center(fits - truth)  # f − f̄ and f̄ − f*
    return ErrorParts(float(np.mean(bias**2)), float(np.mean(scatter**2)), sigma * sigma)
