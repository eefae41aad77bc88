"""What a test tells about the water."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import NITRATE, TAP, Array, Belief
from nitrate_cli.model.kit import Kit
from nitrate_cli.model.normal import LOG_ROOT_TAU, log_between
from nitrate_cli.model.parameters import Bank

_MOST_EXCESS = assumed.MOST_MISS**2 - 1
_FAR = 1e30  # stands in for an open end, where infinity would give 0 × ∞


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


class Wild(NamedTuple):
    """What a test shows if it says nothing of the water as we knew it: any colour at all.

    log(z + offset) is logistic, so a reading of ten times the centre, or a tenth, is no surprise.
    """

    centre: float
    offset: float = 0
    power: float = 1

    def below(self, edge: float) -> float:
        return 0.0 if edge < 0 else 1 - 1 / (1 + self._odds(edge))

    def chance(self, test: Test) -> float:
        """For a meter, a density."""
        if test.low < test.high:
            return max(self.below(test.high) - self.below(test.low), 1e-300)
        ratio = (test.high + self.offset) / self.centre
        slope: float = self.power * ratio ** (self.power - 1) / self.centre
        return slope / (1 + self._odds(test.high)) ** 2

    def _odds(self, edge: float) -> float:
        return math.pow((edge + self.offset) / self.centre, self.power)


def water_of(test: Test) -> int:
    return TAP if test.of_tap else NITRATE


def fit(belief: Belief, bank: Bank, test: Test) -> Fit:
    mean, variance, growth = predict(belief, bank, test)
    spread = np.sqrt(variance)
    # `shift` is the mean of (z − mean) / spread given the reading, and `excess` its mean square − 1
    if test.low == test.high:
        shift = (test.low - mean) / spread
        excess = shift * shift - 1
        log_chance = -0.5 * shift * shift - np.log(spread) - LOG_ROOT_TAU
    else:
        u = (_edges(test.low, test.high) - mean) / spread
        log_chance = log_between(u)  # Z = Φ(β) − Φ(α), for u = (α, β)
        # shift = (φ(α) − φ(β)) / Z and excess = (α φ(α) − β φ(β)) / Z
        density = np.exp(-0.5 * u * u - (LOG_ROOT_TAU + log_chance))
        tilted = u * density
        shift, excess = density[0] - density[1], tilted[0] - tilted[1]
    # Where noise grows with level, a wide miss also hints at a higher level. That holds to
    # first order only, so it is capped.
    slope = shift / spread + growth * np.minimum(excess, _MOST_EXCESS) / variance
    narrowing = np.minimum(np.maximum(excess - shift * shift, -1), 0)
    return Fit(log_chance, slope, narrowing / variance)


def update(belief: Belief, test: Test, found: Fit, trust: Array | float = 1.0) -> Belief:
    """The posterior moments, exact if ρ = 0. `trust` is the chance that the test was sound."""
    slope = trust * found.slope
    curvature = trust * found.curvature + slope * (found.slope - slope)
    row = belief.cov[water_of(test)]
    # m⁺ = m + P h (log Z)′ and P⁺ = P + P h hᵀ P (log Z)″
    return Belief(belief.mean + row * slope, belief.cov + row[:, None] * (row * curvature))


def predict(belief: Belief, bank: Bank, test: Test) -> Prediction:
    water, factor = water_of(test), test.scale if bank.adaptive else test.reading.dilution
    sigma_squared, rho_squared = _noise(bank, test.kit, factor)
    mean, variance = belief.mean[water], belief.cov[water, water]
    noise = sigma_squared + rho_squared * (mean * mean + variance)
    return Prediction(mean, variance + noise, rho_squared * mean)


@lru_cache(maxsize=64)
def _noise(bank: Bank, kit: Kit, factor: float) -> tuple[Array, Array]:
    """σ² and ρ². In `adaptive`, a kit keeps its usual ratio to the first one."""
    sigma, rho = factor * bank.sigma[None], bank.rho[None]
    if bank.adaptive:
        (floor, share), (own_floor, own_share) = map(bank.scale.noise, (kit, bank.scale.kit))
        sigma, rho = sigma * (floor / own_floor), rho * (share / own_share)
    return sigma**2, rho**2


@lru_cache(maxsize=256)
def _edges(low: float, high: float) -> Array:
    return np.array([low, high]).reshape(2, 1, 1).clip(-_FAR, _FAR)
