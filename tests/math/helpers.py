import numpy as np


def assert_same_up_to_sign(actual, expected, atol=1e-8):
    """Equal once columns are flipped."""
    signs = np.where(np.sum(actual * expected, axis=0) < 0, -1, 1)
    np.testing.assert_allclose(actual * signs, expected, atol=atol)
