"""A kit, a reading, and which concentrations the one means on the other."""

from bisect import bisect_left
from itertools import pairwise
from math import inf, sqrt
from typing import NamedTuple

NO3_PER_NITROGEN = 4.427


class Reading(NamedTuple):
    """The numbers as written: equal for a single one, and infinite at a bound's open end."""

    low: float
    high: float
    dilution: float = 1.0
    as_nitrogen: bool = False

    @property
    def numbers(self) -> list[float]:
        return [number for number in (self.low, self.high) if abs(number) != inf]

    def __str__(self) -> str:
        if self.low == self.high:
            text = f"{self.low:g}"
        elif self.low == -inf or self.high == inf:
            text = f"<{self.high:g}" if self.low == -inf else f">{self.low:g}"
        else:
            text = f"{self.low:g} to {self.high:g}"  # a spreadsheet would make a date of 10-20
        return text if self.dilution == 1 else f"{text} x{self.dilution:g}"


class Kit(NamedTuple):
    name: str
    labels: tuple[float, ...] = ()  # none for a meter
    description: str = ""
    as_nitrogen: bool = False
    top: float = inf  # the most that a meter shows
    meter_noise: tuple[float, float] | None = None  # its stated sd: ppm, and a share of the level
    opens_below: bool = False  # the first label reads "<0.5"
    marine: bool = False  # made for sea water alone
    finer: "Kit | None" = None  # how it is read below its first step

    @property
    def most(self) -> float:
        return self.labels[-1] if self.labels else self.top

    def range_for(self, reading: Reading) -> "Kit":
        """This kit, or its finer range where only that can have shown the number."""
        is_faint = self.finer and 0 < reading.high < self.labels[1]
        return self.finer if self.finer and is_faint else self

    def is_beyond(self, reading: Reading) -> bool:
        """Whether the number is more than the kit shows, and so was worked out from a dilution."""
        return self.most < reading.high < inf and reading.low > -inf

    @property
    def chart(self) -> str:
        return "<" * self.opens_below + " ".join(f"{label:g}" for label in self.labels)

    def boundaries(self, geometric: bool = True) -> list[float]:
        """Where one swatch ends and the next begins."""
        inner = [sqrt(a * b) if geometric else (a + b) / 2 for a, b in pairwise(self.labels)]
        if self.opens_below:
            inner[0] = self.labels[0]
        elif self.labels[0] == 0:
            inner[0] = self.labels[1] / 2
        return [-inf, *inner, inf]

    def interval(self, reading: Reading, geometric: bool = True) -> tuple[float, float]:
        """What the tube or the meter showed, in the kit's own units."""
        if not self.labels:
            return reading.low, inf if reading.low == reading.high == self.top else reading.high
        if self.is_beyond(reading):  # as wide as the last swatch would be, at that dilution
            half_step = sqrt(self.labels[-1] / self.labels[-2])
            if reading.low > self.most:
                return reading.low / half_step, reading.high * half_step
            return self._around(reading.low, geometric)[0], reading.high * half_step
        return self._around(reading.low, geometric)[0], self._around(reading.high, geometric)[1]

    def _around(self, number: float, geometric: bool) -> tuple[float, float]:
        labels, at = self.labels, bisect_left(self.labels, number)
        if at == len(labels):
            return labels[-1], inf
        if at == 0 or labels[at] == number:
            edges = self.boundaries(geometric)
            return edges[at], edges[at + 1]
        return labels[at - 1], labels[at]
