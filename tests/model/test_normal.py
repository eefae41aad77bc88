import numpy as np
from numpy.testing import assert_allclose
from scipy import special

from nitrate_cli.model import normal

SCORES = np.array([-1e30, -1e4, -40, -37.01, -36.99, -10, -1, 0, 0.3, 5, 40, 1e30]).reshape(3, 4)


def test_the_distribution_matches_scipy_far_into_the_tail():
    assert_allclose(normal.cdf(SCORES), special.ndtr(SCORES), rtol=1e-11)
    assert_allclose(normal.log_cdf(SCORES), special.log_ndtr(SCORES), rtol=1e-14, atol=1e-15)


def test_quantiles_match_scipy():
    chances = np.array([1e-9, 0.05, 0.5, 0.999])
    assert_allclose(normal.quantile(chances), special.ndtri(chances), rtol=1e-13)
