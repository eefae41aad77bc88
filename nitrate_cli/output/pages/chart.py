"""A chart's geometry, in percent of its box, so that one drawing fits any width."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import NamedTuple

_MOST_DATES, _MOST_LEVELS = 4, 5
_DAY_STEPS = (1, 2, 3, 7, 14, 21, 28)
_LIMIT_IN_SIGHT = 3  # times the data's span; a limit further off would flatten the data


class Band(NamedTuple):
    times: Sequence[datetime]
    value: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]


class Reading(NamedTuple):
    when: datetime
    value: float
    low: float  # a swatch stands for a span, which may have no end
    high: float
    doubted: bool = False

    @classmethod
    def exact(cls, when: datetime, value: float) -> "Reading":
        return cls(when, value, value, value)


@dataclass(frozen=True)
class Chart:
    title: str
    description: str  # for whoever cannot see it
    readings: Sequence[Reading]
    now: datetime
    band: Band | None = None
    band_name: str = ""
    limits: Sequence[float] = ()
    changes: Sequence[datetime] = ()
    joined: bool = False  # a line runs through the readings
    from_zero: bool = False

    def x(self, when: datetime) -> float:
        first, last = self._period
        return round(100 * ((when - first) / (last - first)), 2)

    def y(self, level: float) -> float:
        bottom, top = self.levels[0], self.levels[-1]
        return round(100 * (top - min(max(level, bottom), top)) / (top - bottom), 2)

    @property
    def has_spans(self) -> bool:
        return any(each.low != each.high for each in self.readings)

    @cached_property
    def estimate_points(self) -> str:
        assert self.band
        return self._points(zip(self.band.times, self.band.value, strict=True))

    @cached_property
    def range_points(self) -> str:
        assert self.band
        times, _, low, high = self.band
        return self._points(zip([*times, *times[::-1]], [*high, *low[::-1]], strict=True))

    @cached_property
    def reading_points(self) -> str:
        return self._points((each.when, each.value) for each in self.readings)

    @cached_property
    def limits_in_sight(self) -> list[float]:
        low, high = self._extent
        reach = _LIMIT_IN_SIGHT * (high - low) or math.inf
        return [limit for limit in self.limits if low - reach <= limit <= high + reach]

    @cached_property
    def levels(self) -> list[float]:
        """Round numbers that enclose everything drawn."""
        shown = [*self._extent, *self.limits_in_sight]
        low, high = min(shown), max(shown)
        high += 0.04 * (high - low) or abs(high) / 10 or 1
        power = 10.0 ** math.floor(math.log10((high - low) / _MOST_LEVELS))
        step = next(n * power for n in (1, 2, 5, 10) if high - low <= n * power * _MOST_LEVELS)
        return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]

    @cached_property
    def dates(self) -> list[tuple[float, str]]:
        """Evenly spaced midnights, counted from the day asked about."""
        first, last = self._period
        days = (last - first) / timedelta(1)
        fitting = (step for step in _DAY_STEPS if days <= step * _MOST_DATES)
        step = next(fitting, math.ceil(days / _MOST_DATES))
        start = first.toordinal() + (self.now.toordinal() - first.toordinal()) % step
        found = (date.fromordinal(day) for day in range(start, last.toordinal() + 1, step))
        return [
            (x, f"{day:%b %Y}" if days > 300 else f"{day.day} {day:%b}")
            for day in found
            if 2 < (x := self.x(datetime.combine(day, time.min))) < 96
        ]

    @cached_property
    def _period(self) -> tuple[datetime, datetime]:
        times = [self.now, *(each.when for each in self.readings)]
        times += self.band.times if self.band else ()
        margin = max((max(times) - min(times)) / 50, timedelta(hours=3))
        return min(times) - margin, max(times) + margin

    @cached_property
    def _extent(self) -> tuple[float, float]:
        levels = [each.value for each in self.readings] + [0.0] * self.from_zero
        levels += [1.2 * each.value for each in self.readings if each.high == math.inf]
        levels += [*self.band.low, *self.band.high] if self.band else ()
        return min(levels), max(levels)

    def _points(self, points: Iterable[tuple[datetime, float]]) -> str:
        return " ".join(f"{self.x(when):g},{self.y(level):g}" for when, level in points)
