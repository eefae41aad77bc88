"""A logbook as the model sees it: checked, in order, and in ppm of NO3."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from nitrate_cli.errors import Problem
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.habits import Habit
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.model.actions import Action, Change, Test
from nitrate_cli.model.kit import Kit


def usual_share(earlier: list[float], event: Event) -> float:
    """The median of the earlier shares, which come sorted."""
    if not earlier:
        return 0.25 if event is Event.WATER_CHANGE else 0.05
    middle = len(earlier) // 2
    return (earlier[middle] + earlier[~middle]) / 2


class Entry(NamedTuple):
    when: datetime
    event: Event
    action: Action
    tap_share: float = 1.0  # of the refill water at the time; the rest is RO
    text: str = ""
    timed: bool = False
    line: int = 0
    habitual: bool = False  # an occurrence of a habit, which nobody logged


class Measurement(NamedTuple):
    """A reading of anything but nitrate, in its parameter's unit."""

    when: datetime
    parameter: Parameter
    value: float | None  # a span's middle, or a bound's number; None where the cell is unreadable
    text: str  # as written
    timed: bool = False
    line: int = 0
    bound: int = 0  # +1 for "over this", and −1 for "under this"


class DoseUnit(NamedTuple):
    """What the keeper measures doses in."""

    ppm: float = 1  # that one of them adds to this tank
    name: str = "ppm"  # or "ml", or "g KNO3"


class Tank(NamedTuple):
    name: str | None  # None where the logbook has no tank column
    entries: list[Entry]
    settings: Settings  # as they last stood
    cycling: str | None = None  # raised nitrite or ammonia at the latest test
    measurements: Sequence[Measurement] = ()  # oldest first
    habits: Sequence[Habit] = ()  # those still in force
    dose_unit: DoseUnit = DoseUnit()  # that of the latest dose, or else of the fertiliser
    closed: date | None = None  # unless a reading has come since
    problems: Sequence[Problem] = ()  # unread rows that may be this tank's

    @property
    def tests(self) -> list[tuple[Entry, Test]]:
        """The tests of the tank's own water."""
        return [
            (entry, entry.action)
            for entry in self.entries
            if isinstance(entry.action, Test) and not entry.action.of_tap
        ]

    @property
    def first_kit(self) -> Kit:
        return self.tests[0][1].kit

    @property
    def usual_change(self) -> Change:
        changes = [entry.action for entry in self.entries if isinstance(entry.action, Change)]
        shares = sorted(change.share for change in changes if change.share and not change.guessed)
        return Change(usual_share(shares, Event.WATER_CHANGE), guessed=True)

    @property
    def last_day(self) -> date:
        return self.entries[-1].when.date()


class Contents(NamedTuple):
    source: str
    tanks: list[Tank]
    notices: list[str]
    problems: Sequence[Problem] = ()  # every unread row, whoever's it is
