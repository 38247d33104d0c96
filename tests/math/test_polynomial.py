from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge

from mlcore import PolynomialRegression, noisy_sine


def powers(x, degree):
    return x[:, None] ** np.arange(1, degree + 1)


@pytest.mark.parametrize("degree", [1, 3, 7])
@pytest.mark.parametrize("penalty", [0, 1e-4, 10])
def test_agrees_with_scikit_learn(degree, penalty):
    x, y = noisy_sine(30)
    x = 1.5 * x + 0.5
    ours = PolynomialRegression(degree, penalty).fit(x, y)
    theirs = Ridge(30 * penalty, solver="svd").fit(powers(x, degree), y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-8)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)
    assert_allclose(ours.predict(x + 0.1), theirs.predict(powers(x + 0.1, degree)), atol=1e-8)
    assert ours.score(x, y) == pytest.approx(theirs.score(powers(x, degree), y))


@pytest.mark.parametrize("penalty", [0, 5])
def test_degree_zero_is_the_mean(penalty):
    assert_allclose(PolynomialRegression(0, penalty).fit([1, 2, 4], [1, 2, 6]).predict([9]), 3)


@pytest.mark.parametrize("repeats", [1, 2])
def test_too_few_points_give_the_smallest_weights(repeats):
    x, y = np.tile(np.linspace(-0.8, 1, 10), repeats), noisy_sine(10 * repeats)[1]
    ours = PolynomialRegression(10).fit(x, y)
    assert_allclose(ours.predict(x[:10]), y.reshape(repeats, 10).mean(axis=0), atol=1e-9)
    smallest = LinearRegression(tol=1e-12).fit(powers(x, 10), y)
    assert_allclose(ours.coef_, smallest.coef_, rtol=1e-6)


def test_one_point_gives_a_constant():
    assert_allclose(PolynomialRegression(3).fit([2], [5]).predict([-1, 7]), 5)


def test_badly_scaled_powers():
    x = np.arange(2000, 2021)
    y = ((x - 2010) / 10) ** 6
    assert np.abs(PolynomialRegression(6).fit(x, y).predict(x) - y).max() < 1e-10


def test_badly_scaled_powers_with_a_penalty_match_exact_arithmetic():
    x, y = np.arange(2000, 2021), np.arange(-10, 11) ** 6
    X = np.array([[Fraction(int(year)) ** j for j in range(7)] for year in x])
    system = np.c_[X.T @ X + np.diag([0] + [21] * 6), X.T @ y.astype(object)]
    for i in range(7):
        row = system[i] / system[i, i]
        system -= np.outer(system[:, i], row)
        system[i] = row
    exact = (X @ system[:, -1]).astype(float)
    assert_allclose(PolynomialRegression(6, 1).fit(x, y).predict(x), exact, atol=1e-6 * y.max())


def test_limits_are_named():
    with pytest.raises(ValueError, match="at most 100"):
        PolynomialRegression(10**6).fit([0, 1], [0, 1])
    with pytest.raises(ValueError, match="Standardise"):
        PolynomialRegression(20).fit([0, 1e-30], [0, 1])
