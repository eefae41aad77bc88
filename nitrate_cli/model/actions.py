"""What a keeper does to a tank, as the model sees it: in shares, and in ppm of NO3."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from nitrate_cli.model.kit import NO3_PER_NITROGEN, Kit, Reading


@dataclass(frozen=True, slots=True)
class Test:
    """The test showed between `low` and `high`, which are equal for a meter's number."""

    of_tap: bool
    low: float
    high: float
    reading: Reading
    kit: Kit
    scale: float  # from the number that was written to ppm of NO3 in the undiluted water
    face_value: float

    @classmethod
    def of(cls, reading: Reading, kit: Kit, of_tap: bool = False, geometric: bool = True) -> "Test":
        as_nitrogen, numbers = kit.as_nitrogen or reading.as_nitrogen, reading.numbers
        scale = reading.dilution * (NO3_PER_NITROGEN if as_nitrogen else 1)
        low, high = (edge * scale for edge in kit.interval(reading, geometric))
        return cls(of_tap, low, high, reading, kit, scale, scale * sum(numbers) / len(numbers))


@dataclass(frozen=True, slots=True)
class Change:
    share: float
    guessed: bool = False


@dataclass(frozen=True, slots=True)
class TopUp:
    share: float
    guessed: bool = False


@dataclass(frozen=True, slots=True)
class Dose:
    ppm: float


@dataclass(frozen=True, slots=True)
class StockChange:
    pass


Action = Test | Change | TopUp | Dose | StockChange


class Dated(Protocol):
    """An action at its time."""

    @property
    def when(self) -> datetime: ...
    @property
    def action(self) -> Action: ...
    @property
    def tap_share(self) -> float:
        """The share of tap water in any refill; the rest is RO."""
