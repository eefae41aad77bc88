"""The days ahead, with or without water changes."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.mixture import Estimate, Mixture, estimates, stack
from nitrate_cli.model.actions import Change, Test
from nitrate_cli.model.belief import NITRATE, RATE, Array
from nitrate_cli.model.kit import Reading
from nitrate_cli.tanks.standing import Standing

LOOK_AHEAD_DAYS = 60  # how far to search for the day that a limit is passed
Schedule = Mapping[date, Change]
NO_CHANGES: Schedule = {}


class Forecast(NamedTuple):
    days: list[date]
    nitrate: Estimate
    rate: Estimate
    p_above: Array
    p_below: Array
    changes: Schedule

    def vague_from(self, limit: float) -> date | None:
        """The day from which the range outgrows the limit, the start's and most of the level."""
        width = self.nitrate.high - self.nitrate.low
        vague = np.flatnonzero(
            (width > max(limit, 2 * width[0])) & (width > 0.6 * self.nitrate.value)
        )
        return self.days[vague[0]] if vague.size else None


class Risks(NamedTuple):
    """Each day's chance of lying above and below the limit."""

    above: Array
    below: Array


def forecast(present: Standing, days: int, interval: float, changes: Schedule) -> Forecast:
    mixtures = list(days_ahead(present, days, changes))
    dates = [present.day + timedelta(day) for day in range(days + 1)]
    nitrate, rate = estimates(mixtures, (NITRATE, RATE), interval)
    return Forecast(dates, nitrate, rate, *risks(present, mixtures), changes)


def days_ahead(present: Standing, days: int, changes: Schedule) -> Iterator[Mixture]:
    """The state on the starting day and each day after, following that day's change."""
    mixture = present.mixture
    for day in range(days + 1):
        mixture = present.after(mixture, min(day, 1), changes.get(present.day + timedelta(day)))
        yield mixture


def risks(present: Standing, mixtures: list[Mixture]) -> Risks:
    nitrate = stack([mixture.marginal(NITRATE) for mixture in mixtures])
    high, low = present.limit
    below = nitrate.chance_below(low) if low else np.zeros(len(mixtures))
    return Risks(nitrate.chance_above(high), below)


def first_day(chances: Array, level: float) -> int | None:
    reached = np.flatnonzero(chances >= level)
    return int(reached[0]) if reached.size else None


def next_swatches(present: Standing) -> list[tuple[str, float]]:
    """The chance of each swatch in a sound test on the starting day, likeliest first."""
    kit = present.tank.settings.kit or present.tank.tests[-1][1].kit
    if not kit.labels:
        return []
    test = Test.of(Reading(0, 0), kit)
    seen = present.mixture.as_seen(present.bank, test)
    above = [float(seen.chance_above(edge * test.scale)) for edge in kit.boundaries()]
    chances = [lower - upper for lower, upper in pairwise(above)]
    return sorted(zip(kit.chart.split(), chances, strict=True), key=lambda pair: -pair[1])
