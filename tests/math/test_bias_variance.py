import numpy as np
import pytest

from mlcore import PolynomialRegression, bias_variance, bundle_of_fits, mse, noisy_sine

GRID = (np.arange(200) + 0.5) / 100 - 1
TRUTH = np.sin(np.pi * GRID)


def test_a_case_worked_by_hand():
    parts = bias_variance([[1, 0], [3, 4]], [1, 5], noise=0.5)
    assert (parts.bias_squared, parts.variance, parts.noise_variance) == (5, 2.5, 0.25)


@pytest.mark.parametrize(("degree", "penalty"), [(0, 0), (1, 0), (3, 0), (9, 0.01)])
def test_the_parts_add_up_to_an_independently_measured_test_error(degree, penalty):
    model, sets = PolynomialRegression(degree, penalty), 800
    fits = bundle_of_fits(model, (noisy_sine(30, 0.5, seed) for seed in range(sets)), GRID)
    parts = bias_variance(fits, TRUTH, noise=0.5)

    errors = []
    for seed in range(sets, 2 * sets):  # new training sets, each with new noisy test samples
        x, y = noisy_sine(30 + 400, 0.5, seed)
        errors.append(mse(y[30:], model.fit(x[:30], y[:30]).predict(x[30:])))
    spread = np.hypot(np.std(errors), np.mean((fits - TRUTH) ** 2, axis=1).std())
    tolerance = 4 * spread / np.sqrt(sets)
    assert sum(parts) == pytest.approx(np.mean(errors), abs=tolerance)
    assert tolerance < parts.variance  # so leaving the variance out would fail


def test_each_part_matches_its_closed_form_for_a_line():
    # At the training inputs, m weights have variance σ² m / n. The best line is 3x/π.
    targets = TRUTH + 2 * np.random.default_rng(0).normal(size=(2000, len(GRID)))
    fits = bundle_of_fits(PolynomialRegression(1), [(GRID, y) for y in targets], GRID)
    parts = bias_variance(fits, TRUTH)
    assert parts.bias_squared == pytest.approx(1 / 2 - 3 / np.pi**2, rel=0.002)
    assert parts.variance == pytest.approx(2**2 * 2 / len(GRID), rel=0.09)


def test_a_small_bundle_moves_one_part_in_s_of_the_variance_into_the_bias():
    parts = bias_variance(np.random.default_rng(0).normal(size=(4, 100_000)), np.zeros(100_000))
    assert parts == pytest.approx((1 / 4, 3 / 4, 0), abs=0.01)


def test_offsets_units_and_small_integers():
    fits, truth = np.array([[1, 0], [3, 4]]), np.array([1, 5])
    assert bias_variance(fits + 1e15, truth + 1e15) == (5, 2.5, 0)
    assert bias_variance(np.uint8(fits), np.uint8(truth)) == (5, 2.5, 0)
    tiny = bias_variance(fits * 1e-50, truth * 1e-50)
    np.testing.assert_allclose(tiny, [5e-100, 2.5e-100, 0])
    assert bias_variance(np.full((7, 1), 0.1), [0]).variance == 0


def test_the_model_that_is_passed_stays_unfitted():
    model = PolynomialRegression(1)
    fits = bundle_of_fits(model, [([0, 1], [0, 1]), ([0, 1], [1, 3])], [2, 3, 4])
    np.testing.assert_allclose(fits, [[2, 3, 4], [5, 7, 9]])
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bias_variance([[1, 2]], [1, 2]), "only 1 row"),
        (lambda: bias_variance(np.ones((3, 2)), [1, 2, 3]), "one fit in each row"),
        (lambda: bias_variance([[1], [np.nan]], [1]), "NaN"),
        (lambda: bias_variance([[1], [2]], [1], noise=-1), "noise"),
        (lambda: bundle_of_fits(PolynomialRegression(), [], GRID), "empty"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
