"""What goes on in a simulated tank. Concentrations are in ppm, and rates in ppm a week."""

import numpy as np


class Water:
    """`count` independent tanks of one kind, which do not follow either of the product's models.

    Production jumps when the stock changes, plant uptake saturates, tap water is seasonal, and
    some keepers do not write every water change down.
    """

    def __init__(self, kind, rng, count=1):
        self.kind, self.rng, self.day = kind, rng, 0
        self.stock = rng.normal(0, 0.3, count)
        self.supply = rng.normal(0, 0.3, count)
        self.season = rng.uniform(0, 2 * np.pi, count)
        net = max(kind.production - kind.uptake, 0.5)
        settled = kind.tap + net * kind.change_days / 7 / kind.share
        self.nitrate = settled * rng.uniform(0.3, 1.1, count)

    @property
    def tap(self):
        wave = 0.2 * np.sin(2 * np.pi * self.day / 365 + self.season)
        return self.kind.tap * np.exp(self.supply + wave)

    @property
    def uptake(self):
        return self.kind.uptake * self.nitrate / (self.nitrate + 2)

    @property
    def rate(self):
        return self.kind.production * np.exp(self.stock) - self.uptake

    def pass_day(self):
        count, rng = len(self.nitrate), self.rng
        restocked = rng.random(count) < 1 / 150
        self.stock += rng.normal(0, 0.012, count) - self.stock / 200
        self.stock += restocked * rng.normal(0, 0.35, count)
        self.supply += rng.normal(0, 0.005, count)
        made = self.kind.production * np.exp(self.stock) * rng.gamma(10, 0.1, count)
        self.nitrate = np.maximum(self.nitrate + (made - self.uptake) / 7, 0)
        if self.kind.unlogged and self.day < self.kind.days:
            self._mix(self.kind.share * (rng.random(count) < self.kind.unlogged / 7))
        self.day += 1

    def change(self, logged):
        self._mix(logged + self.rng.normal(0, 0.025, len(self.nitrate)))

    def _mix(self, share):
        self.nitrate = (1 - share) * self.nitrate + share * self.tap


class TextbookWater:
    """One tank that follows the basic model, so that a fit to its log has a right answer."""

    def __init__(self, keeper, rng):
        self.keeper, self.rng = keeper, rng
        self.nitrate, self.rate, self.tap = np.array(
            [[keeper.start], [keeper.rate], [keeper.tap]], float
        )

    def pass_day(self):
        step = self.rng.normal(0, (self.keeper.q / 7) ** 0.5)
        self.nitrate += (self.rate + step / 2) / 7
        self.rate += step
        self.tap += self.rng.normal(0, (self.keeper.q_tap / 7) ** 0.5)

    def change(self, logged):
        share = self.keeper.really_changed * logged + self.rng.normal(0, self.keeper.sigma_f)
        self.nitrate += share * (self.tap - self.nitrate)
