"""What a test tells about the water."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import NITRATE, TAP, Array, Belief
from nitrate_cli.model.parameters import Bank

_LOG_ROOT_TAU = 0.5 * math.log(math.tau)
_MOST_EXCESS = 8  # a miss of three sd
_FAR = 1e30  # stands in for an open end, where infinity would give 0 × ∞
# A botched test can show any colour: log(1 + z) is logistic, whatever the water holds.
_WILD_CENTRE, _WILD_SCALE = math.log(16), 0.9


class Fit(NamedTuple):
    """log Z, for the chance Z of a reading, with its first two derivatives in the mean."""

    log_chance: Array
    slope: Array
    curvature: Array


class Prediction(NamedTuple):
    """What a sound test sees: z = c + ε, with Var ε = σ² + ρ² E[c²]."""

    mean: Array
    variance: Array
    growth: Array  # ρ² E[c]: half the rise of the variance with the mean


def water_of(test: Test) -> int:
    return TAP if test.of_tap else NITRATE


def fit(belief: Belief, bank: Bank, test: Test) -> Fit:
    mean, variance, growth = predict(belief, bank, test)
    spread = np.sqrt(variance)
    # `shift` is the mean of (z − mean) / spread given the reading, and `excess` its mean square − 1
    if test.low == test.high:
        shift = (test.low - mean) / spread
        excess = shift * shift - 1
        log_chance = -0.5 * shift * shift - np.log(spread) - _LOG_ROOT_TAU
    else:
        u = (_edges(test.low, test.high) - mean) / spread
        # Z = Φ(β) − Φ(α) for u = (α, β), reflected to the near tail, where the difference survives
        log_far, log_near = log_ndtr(np.minimum(u, -u[::-1]))
        log_chance = log_near + np.log(-np.expm1(np.minimum(log_far - log_near, -1e-300)))
        # shift = (φ(α) − φ(β)) / Z and excess = (α φ(α) − β φ(β)) / Z
        density = np.exp(-0.5 * u * u - (_LOG_ROOT_TAU + log_chance))
        tilted = u * density
        shift, excess = density[0] - density[1], tilted[0] - tilted[1]
    # Where noise grows with level, a wide miss also hints at a higher level. That holds to
    # first order only, so it is capped.
    slope = shift / spread + growth * np.minimum(excess, _MOST_EXCESS) / variance
    narrowing = np.minimum(np.maximum(excess - shift * shift, -1), 0)
    return Fit(log_chance, slope, narrowing / variance)


def update(belief: Belief, test: Test, found: Fit, trust: Array | float = 1.0) -> Belief:
    """The exact posterior moments, where `trust` is the chance that the test was sound."""
    slope = trust * found.slope
    curvature = trust * found.curvature + slope * (found.slope - slope)
    row = belief.cov[water_of(test)]
    # m⁺ = m + P h (log Z)′ and P⁺ = P + P h hᵀ P (log Z)″
    return Belief(belief.mean + row * slope, belief.cov + row[:, None] * row * curvature)


def wild_chance(test: Test) -> float:
    """The chance of this reading from a botched test; for a meter, its density."""
    below = wild_chance_below(test.high)
    if test.low == test.high:
        return below * (1 - below) / (_WILD_SCALE * (1 + test.high))
    return max(below - wild_chance_below(test.low), 1e-300)


def wild_chance_below(edge: float) -> float:
    if edge < 0:
        return 0.0
    return 1 / (1 + math.exp((_WILD_CENTRE - math.log1p(edge)) / _WILD_SCALE))


def predict(belief: Belief, bank: Bank, test: Test) -> Prediction:
    water, sigma, rho = water_of(test), bank.sigma, bank.rho
    if bank.kit is None:
        sigma = sigma * test.reading.dilution
    elif test.kit != bank.kit or test.scale != 1:
        (floor, share), (bank_floor, bank_share) = test.kit.usual_noise, bank.kit.usual_noise
        sigma, rho = sigma * (test.scale * floor / bank_floor), rho * (share / bank_share)
    mean, variance, square = belief.mean[water], belief.cov[water, water], rho * rho
    noise = sigma * sigma + square * (mean * mean + variance)
    return Prediction(mean, variance + noise, square * mean)


@lru_cache(maxsize=256)
def _edges(low: float, high: float) -> Array:
    return np.array([low, high]).reshape(2, 1, 1).clip(-_FAR, _FAR)
