import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

from mlcore import noisy_sine, swiss_roll, three_classes, wavy_classes


def holed_roll(n, **options):
    return swiss_roll(n, noise=0.5, hole=True, **options)


@pytest.mark.parametrize("generate", [noisy_sine, wavy_classes, three_classes, holed_roll])
def test_more_samples_keep_the_earlier_ones(generate):
    for small, large in zip(generate(20), generate(50), strict=True):
        assert_array_equal(small, large[:20])
    assert not np.allclose(generate(20)[0], generate(20, random_state=1)[0])
    with pytest.raises(ValueError, match="whole number"):
        generate(2.5)


def test_more_features_keep_the_earlier_ones():
    assert_array_equal(three_classes(30, 2)[0], three_classes(30, 9)[0][:, :2])


def test_noise_rescales_the_same_errors():
    x, y = noisy_sine(5000, 0.5)
    errors = y - np.sin(np.pi * x)
    assert errors.std() == pytest.approx(0.5, rel=0.05)
    assert_allclose(noisy_sine(5000, 1)[1] - np.sin(np.pi * x), 2 * errors, atol=1e-12)


def test_the_roll_is_its_sheet_bent_without_stretching():
    X, sheet = swiss_roll(1500)
    near = pdist(sheet) < 0.5
    assert_allclose(pdist(X)[near], pdist(sheet)[near], rtol=1e-3)
    assert_allclose(np.ptp(sheet, axis=0), [89.4, 21], rtol=0.01)


def test_the_hole_is_empty():
    def in_the_middle(hole):
        sheet = swiss_roll(1000, hole=hole)[1]
        assert len(sheet) == 1000
        return (np.abs(sheet - [44.7, 10.5]) < [17, 5]).all(axis=1).sum()

    assert in_the_middle(True) == 0 < in_the_middle(False)


def test_too_many_values_are_refused():
    with pytest.raises(ValueError, match="at most 2000, to fit in memory"):
        three_classes(10**6, 10**4)
