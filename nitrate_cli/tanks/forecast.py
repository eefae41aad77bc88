"""The days ahead, with or without water changes."""

from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.mixture import Estimate, Mixture, estimates, stack
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import NITRATE, RATE, Array
from nitrate_cli.model.kit import Kit, Reading
from nitrate_cli.tanks.standing import NO_CHANGES, Schedule, Standing

LOOK_AHEAD_DAYS = 60  # how far to search for the day that a limit is passed


class Forecast(NamedTuple):
    days: list[date]
    nitrate: Estimate
    rate: Estimate
    p_above: Array
    p_below: Array
    changes: Schedule

    def covering(self, worse: "Forecast") -> "Forecast":
        """The same medians, with the upper end and the chance of the worse case."""
        high = np.maximum(self.nitrate.high, worse.nitrate.high)
        p_above = np.maximum(self.p_above, worse.p_above)
        return self._replace(nitrate=self.nitrate._replace(high=high), p_above=p_above)

    def vague_from(self, limit: float) -> date | None:
        """The day from which the range outgrows the limit, the start's and most of the level."""
        width = self.nitrate.high - self.nitrate.low
        vague = np.flatnonzero(
            (width > max(limit, 2 * width[0])) & (width > 0.6 * self.nitrate.value)
        )
        return self.days[vague[0]] if vague.size else None


class Crossing(NamedTuple):
    """When a limit is passed. A day is None if it lies beyond the days that were searched."""

    above: bool
    early: date | None
    likely: date | None
    late: date | None
    back: date | None  # the first day on which it is probably inside
    chance_now: float
    worst_chance: float
    days_searched: int


def forecast(
    standing: Standing, days: int, interval: float, changes: Schedule = NO_CHANGES
) -> Forecast:
    dates, mixtures = map(list, zip(*standing.ahead(days, changes), strict=True))
    nitrate, rate = estimates(mixtures, (NITRATE, RATE), interval)
    return Forecast(dates, nitrate, rate, *_risks(standing, mixtures), changes)


def crossings(
    standing: Standing, interval: float, changes: Schedule = NO_CHANGES
) -> list[Crossing]:
    """Of the upper limit, and of a lower one if that is in reach."""
    horizon = max([LOOK_AHEAD_DAYS, *((day - standing.day).days for day in changes)])
    dates, mixtures = map(list, zip(*standing.ahead(horizon, changes), strict=True))
    tail = (1 - interval) / 2

    def crossing(chances: Array, above: bool) -> Crossing:
        reached = (chances >= tail, chances >= 0.5, chances >= 1 - tail, chances <= 0.5)
        early, likely, late, back = (dates[at.argmax()] if at.any() else None for at in reached)
        now, worst = float(chances[0]), float(chances.max())
        return Crossing(above, early, likely, late, back, now, worst, horizon)

    above, below = _risks(standing, mixtures)
    return [crossing(above, True), *([crossing(below, False)] if below.max() >= tail else [])]


def kit_in_use(standing: Standing) -> Kit:
    return standing.tank.settings.kit or standing.test.kit


def next_swatches(standing: Standing) -> list[tuple[str, float]]:
    """The chance of each swatch in a sound test on the starting day, likeliest first."""
    kit = kit_in_use(standing)
    if not kit.labels:
        return []
    test = Test.of(Reading(0, 0), kit)
    seen = standing.mixture.as_seen(standing.bank, test)
    above = [float(seen.chance_above(edge * test.scale)) for edge in kit.boundaries()]
    chances = [lower - upper for lower, upper in pairwise(above)]
    return sorted(zip(kit.chart.split(), chances, strict=True), key=lambda pair: -pair[1])


def _risks(standing: Standing, mixtures: list[Mixture]) -> tuple[Array, Array]:
    nitrate = stack([mixture.marginal(NITRATE) for mixture in mixtures])
    high, low = standing.limit
    below = nitrate.chance_below(low) if low else np.zeros(len(mixtures))
    return nitrate.chance_above(high), below
