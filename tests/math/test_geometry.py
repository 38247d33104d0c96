import math

import numpy as np
import pytest
from scipy.stats import chi

from mlcore import (
    ball_volume,
    gaussian_radius,
    gaussian_radius_density,
    log_ball_volume,
    shell_share,
)


def test_the_volumes_known_from_school():
    volumes = [ball_volume(D, radius=3) for D in (1, 2, 3)]
    assert volumes == pytest.approx([6, 9 * np.pi, 36 * np.pi])


@pytest.mark.parametrize("D", [2, 3, 5, 8])
def test_volume_and_shell_match_darts_thrown_at_a_cube(D):
    radii = np.linalg.norm(np.random.default_rng(0).uniform(-1, 1, (400_000, D)), axis=1)
    inside = radii[radii < 1]
    error = 4 / np.sqrt(len(inside))
    assert ball_volume(D) == pytest.approx(2**D * len(inside) / len(radii), rel=error)
    assert shell_share(0.1, D) == pytest.approx(np.mean(inside > 0.9), abs=error / 2)


def test_the_shell_matches_a_simulation_in_1000_dimensions():
    # Dropping two coordinates of an even spread on a sphere leaves an even spread in the ball.
    X = np.random.default_rng(0).normal(size=(5000, 1002))
    radii = np.linalg.norm(X[:, 2:], axis=1) / np.linalg.norm(X, axis=1)
    assert shell_share(0.001, 1000) == pytest.approx(np.mean(radii > 0.999), abs=0.027)


def test_the_logarithm_outlives_the_volume():
    exact = 500 * math.log(math.pi) - math.log(math.factorial(500))
    assert log_ball_volume(1000) == pytest.approx(exact, rel=1e-13)
    assert ball_volume(452) > 0 == ball_volume(453) == ball_volume(1000)
    assert ball_volume(1000, radius=8) == pytest.approx(math.exp(exact + 1000 * math.log(8)))


def test_the_thinnest_and_thickest_shells():
    assert (shell_share(0, 1000), shell_share(1, 1000)) == (0, 1)
    assert shell_share(1e-20, 1000) / 1e-17 == pytest.approx(1)


@pytest.mark.parametrize("D", [1, 2, 10, 1000])
def test_the_gaussian_radius_matches_a_simulation(D):
    radii = np.linalg.norm(np.random.default_rng(0).normal(size=(5000, D)), axis=1)
    assert gaussian_radius(D) == pytest.approx(radii.mean(), abs=0.04)
    r = np.linspace(*np.quantile(radii, [0.1, 0.6]), 1000)
    assert gaussian_radius_density(r, D).mean() * np.ptp(r) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("D", [1, 2, 3, 1000, 100_000])
def test_the_gaussian_radius_is_chi_distributed(D):
    r = np.r_[0, np.sqrt(D) + np.linspace(-1, 5, 20), 1e6]
    np.testing.assert_allclose(gaussian_radius_density(r, D), chi(D).pdf(r), rtol=1e-8)
    assert gaussian_radius(D) == pytest.approx(chi(D).mean(), rel=1e-8)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ball_volume(0), "dimension"),
        (lambda: gaussian_radius(2.5), "dimension"),
        (lambda: log_ball_volume(10**6), "at most 100000"),
        (lambda: ball_volume(3, radius=-1), "radius"),
        (lambda: ball_volume(1000, radius=100), "Use log_ball_volume"),
        (lambda: shell_share(5, 3), "share of the radius"),
        (lambda: shell_share(np.nan, 3), "thickness"),
        (lambda: gaussian_radius_density([1, -1], 3), "at least 0"),
        (lambda: gaussian_radius_density([np.nan], 3), "NaN"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
