import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from scipy.integrate import quad
from scipy.stats import norm

from nitrate_cli.model import normal

SCORES = np.array([-1e30, -1e4, -40, -37.01, -36.99, -10, -1, 0, 0.3, 5, 40, 1e30]).reshape(3, 4)


def test_the_distribution_matches_scipy_far_into_the_tail():
    assert_allclose(normal.cdf(SCORES), special.ndtr(SCORES), rtol=1e-11)


@pytest.mark.parametrize("low", [-60, -37.5, -10, -0.5, 9, 36, 60])
def test_the_chance_between_two_scores_matches_quadrature(low):
    peak = min(max(0, low), low + 1)
    mass = quad(lambda u: np.exp((peak**2 - u**2) / 2), low, low + 1)[0]
    found = normal.log_between(np.array([[low], [low + 1.0]]))
    assert_allclose(found, np.log(mass) + norm.logpdf(peak), rtol=1e-10)


def test_quantiles_match_scipy():
    chances = np.array([1e-9, 0.05, 0.5, 0.999])
    assert_allclose(normal.quantile(chances), special.ndtri(chances), rtol=1e-13)
