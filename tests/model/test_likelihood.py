import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.stats import norm

from nitrate_cli.logbook.kits import parse_kit
from nitrate_cli.model.likelihood import Wild, fit, update
from nitrate_cli.model.parameters import Model
from tests.building import COV, MEAN, basic_bank, belief, plain, reading


def by_quadrature(mean, cov, water, noise, low, high):
    """log P(low < z < high), and the state's moments given that, by integrating over z."""
    spread = math.sqrt(cov[water, water] + noise**2)
    a, b = (low - mean[water]) / spread, (high - mean[water]) / spread
    peak = min(max(0, a), b)
    ends = max(a, peak - 12) - peak, min(b, peak + 12) - peak

    def moment(power):
        return quad(lambda d: d**power * math.exp(-d * peak - d * d / 2), *ends, epsabs=1e-13)[0]

    mass = moment(0)
    offset = moment(1) / mass
    gain = cov[water] / spread
    narrowing = 1 - (moment(2) / mass - offset**2)
    return (
        math.log(mass) + norm.logpdf(peak),
        mean + gain * (peak + offset),
        cov - np.outer(gain, gain) * narrowing,
    )


@pytest.mark.parametrize("distance", [0.5, -2, 40, -40])  # in sd, from the nearer boundary
@pytest.mark.parametrize("text", ["<0.5", "5", "15", "200", "10", "5-15", ">60", "3 x4"])
@pytest.mark.parametrize("of_tap", [False, True])
def test_an_update_matches_quadrature(distance, text, of_tap):
    test = reading(text, of_tap=of_tap)
    noise = 2 * test.reading.dilution
    edges = [edge for edge in (test.low, test.high) if math.isfinite(edge)]
    mean, water = MEAN.copy(), 2 * of_tap
    mean[water] = edges[-(distance > 0)] + distance * math.sqrt(COV[water, water] + noise**2)
    log_chance, new_mean, new_cov = by_quadrature(mean, COV, water, noise, test.low, test.high)
    found = fit(belief(mean), basic_bank(), test)
    got_mean, got_cov = plain(update(belief(mean), test, found))
    assert found.log_chance.item() == pytest.approx(log_chance, abs=1e-8)
    assert_allclose(got_mean, new_mean, rtol=0, atol=1e-8)
    assert_allclose(got_cov, new_cov, rtol=0, atol=1e-8)


def test_a_meter_gives_the_kalman_update():
    test, variance = reading("17.3", "meter"), COV[0, 0] + 4
    found = fit(belief(), basic_bank(), test)
    mean, cov = plain(update(belief(), test, found))
    assert found.log_chance.item() == pytest.approx(norm.logpdf(17.3, 12, variance**0.5))
    assert_allclose(mean, MEAN + COV[0] * 5.3 / variance)
    assert_allclose(cov, COV - np.outer(COV[0], COV[0]) / variance)


def test_partial_trust_gives_the_moments_of_the_mixture():
    test = reading("30")
    _, sound_mean, sound_cov = by_quadrature(MEAN, COV, 0, 2, test.low, test.high)
    apart = sound_mean - MEAN
    mean, cov = plain(update(belief(), test, fit(belief(), basic_bank(), test), trust=0.3))
    assert_allclose(mean, MEAN + 0.3 * apart)
    assert_allclose(cov, 0.3 * sound_cov + 0.7 * COV + 0.21 * np.outer(apart, apart))


@pytest.mark.parametrize("model", ["basic", "adaptive"])
def test_the_chances_of_all_swatches_sum_to_one(model):
    kit = parse_kit("default")
    tests = [reading(label) for label in kit.chart.split()]
    total = sum(np.exp(fit(belief(), Model(model).bank(kit), test).log_chance) for test in tests)
    assert_allclose(total, 1)
    assert sum(map(Wild(7).chance, tests)) == pytest.approx(1)
