"""The simulator: a keeper tests and changes some water, day by day, and the truth is recorded."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tests.simulated.water import TextbookWater, Water

DEFAULT_CHART = ("<0.5", "1", "3", "5", "15", "30", "60", "120", "200")
API_CHART = ("0", "5", "10", "20", "40", "80", "160")
SALIFERT_CHART = ("0", "2", "5", "10", "25", "50", "100")
LAST_DAY = date(2026, 12, 27)


class Entry(NamedTuple):
    day: int
    event: str
    value: str
    nitrate: float  # the truth just after the entry
    rate: float  # the true net rate then


class Tank(NamedTuple):
    entries: list[Entry]
    ahead: list[float]  # true nitrate 1, 2, ... days after the last day, left alone


def face_value(label):
    return float(label.lstrip("<"))


def boundaries(chart, geometric=True):
    labels = list(map(face_value, chart))
    inner = [np.sqrt(a * b) if geometric else (a + b) / 2 for a, b in pairwise(labels)]
    return [-np.inf, labels[0] or labels[1] / 2, *inner[1:], np.inf]


def swatch(chart, seen, geometric=True):
    return chart[np.searchsorted(boundaries(chart, geometric), seen) - 1]


@dataclass(frozen=True)
class Routine:
    """How a tank is tested and changed. A subclass says what water it holds."""

    chart: tuple = API_CHART  # empty for a meter
    tap: float = 5
    share: float = 0.3  # of a usual change
    change_days: int = 7
    test_days: float = 4
    sigma: float = 1.0  # reading error at zero
    rho: float = 0.15  # and as a share of the level
    botched: float = 0  # share of tests that are off by a factor of three
    geometric: bool = True

    def read(self, level, rng):
        if self.botched and rng.random() < self.botched:
            level *= rng.choice([1 / 3, 1 / 3, 3])
        seen = rng.normal(level, np.hypot(self.sigma, self.rho * level))
        return swatch(self.chart, seen, self.geometric) if self.chart else f"{max(seen, 0):.1f}"

    def simulate(self, days, seed, days_ahead=0):
        """Keep one tank from day 0 to `days`. A test precedes that day's change."""
        rng = np.random.default_rng(seed)
        water, entries, ahead = self.water(rng), [], []
        next_change = self.first_change()

        def log(event, value):
            entries.append(Entry(day, event, value, float(water.nitrate[0]), float(water.rate[0])))

        for day in range(days + 1):
            if day:
                water.pass_day()
            if day % self.TAP_DAYS == 0:
                log("tap test", self.read(water.tap[0], rng))
            if day in self.sure_tests(days) or rng.random() < 1 / self.test_days:
                log("tank test", self.read(water.nitrate[0], rng))
            if day >= next_change and self.share:
                percent = 5 * round(20 * self.share * rng.uniform(*self.SIZES))
                water.change(percent / 100)
                log("water change", f"{percent}%")
                next_change = day + self.gap(rng)
        for _ in range(days_ahead):
            water.pass_day()
            ahead.append(float(water.nitrate[0]))
        return Tank(entries, ahead)


@dataclass(frozen=True)
class Kind(Routine):
    """A lifelike tank, whose keeper is sometimes late. The benchmarks score these."""

    production: float = 7
    uptake: float = 0  # the most that the plants can remove
    unlogged: float = 0  # water changes a week that are never written down
    days: int = 364
    TAP_DAYS, SIZES = 56, (0.6, 1.4)

    def water(self, rng, count=1):
        return Water(self, rng, count)

    def sure_tests(self, days):
        return (0,)

    def first_change(self):
        return self.change_days

    def gap(self, rng):
        return self.change_days * (1 + (rng.random() < 0.15)) + rng.integers(-1, 2)


@dataclass(frozen=True)
class Keeper(Routine):
    """A textbook tank, whose keeper is punctual. Tests and the sample logs use these."""

    start: float = 15
    rate: float = 6
    q: float = 0.05
    q_tap: float = 0.0
    sigma_f: float = 0.02
    really_changed: float = 1.0  # of the share that is logged
    TAP_DAYS, SIZES = 28, (0.7, 1.3)

    def water(self, rng):
        return TextbookWater(self, rng)

    def sure_tests(self, days):
        return (0, days)

    def first_change(self):
        return self.change_days - 1

    def gap(self, rng):
        return self.change_days

    def events(self, days, seed, last_day=LAST_DAY):
        """Yield (date, event, value, true nitrate just after)."""
        for day, event, value, nitrate, _ in self.simulate(days, seed).entries:
            yield last_day - timedelta(days - day), event, value, nitrate

    def logbook(self, days, seed, last_day=LAST_DAY):
        kit = " ".join(self.chart) or "meter"
        rows = [
            f"{day},{event},{value}" for day, event, value, _ in self.events(days, seed, last_day)
        ]
        first = last_day - timedelta(days)
        return "\n".join(["date,event,value", f"{first},kit,{kit}", *rows, ""])
