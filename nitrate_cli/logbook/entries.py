"""A logbook as the model sees it: checked, in order, and in ppm of NO3."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, Problem, quoted
from nitrate_cli.logbook.doses import DoseUnit, parse_dose, weigh
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.habits import Habit
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.model.actions import Action, Change, Test
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import Reason
from nitrate_cli.tables.numbers import is_number

__all__ = ["Contents", "DoseUnit", "Entry", "Measurement", "Note", "Tank", "usual_share"]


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
    source: str | None = None  # the settings file, where the line is one of its


class Measurement(NamedTuple):
    """A reading of anything but nitrate, in its parameter's unit."""

    when: datetime
    parameter: Parameter
    value: float | None  # a span's middle, or a bound's number; None where the cell is unreadable
    text: str  # as written
    timed: bool = False
    line: int = 0
    bound: int = 0  # +1 for "over this", and −1 for "under this"


class Note(NamedTuple):
    """A level that only a note gives."""

    when: datetime
    parameter: Parameter
    value: float
    bound: int
    text: str  # the whole note


class Tank(NamedTuple):
    name: str | None  # None where the logbook has no tank column
    entries: list[Entry]
    settings: Settings  # as they last stood
    measurements: Sequence[Measurement] = ()  # oldest first
    habits: Sequence[Habit] = ()  # those still in force
    dose_unit: DoseUnit = DoseUnit()  # that of the latest dose, or else of the fertiliser
    closed: date | None = None  # unless a reading has come since
    problems: Sequence[Problem] = ()  # unread rows that may be this tank's
    notes: Sequence[Note] = ()  # those that no reading has superseded
    dosing_stopped: date | None = None  # by the latest `stop` or `closed`
    guessed_kit: Kit | None = None  # for the tests that have none stated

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
        changes = [
            e.action for e in self.entries if isinstance(e.action, Change) and not e.habitual
        ]
        shares = sorted(change.share for change in changes if change.share and not change.guessed)
        return Change(usual_share(shares, Event.WATER_CHANGE), guessed=True)

    @property
    def last_day(self) -> date:
        return self.entries[-1].when.date()

    def dose_ppm(self, text: str) -> float:
        """What a dose such as "5 ml" would add. Raises CellError."""
        dose = parse_dose(text)
        if dose and is_number(text) and self.dose_unit != DoseUnit():
            raise CellError(
                f"the dose {quoted(text)} has no unit.",
                f'Write "{text} {self.dose_unit.name}" or "{text} ppm".',
                Code.NO_UNIT,
            )
        return weigh(dose, self.settings.fertiliser, self.settings.volume)


class Contents(NamedTuple):
    source: str
    tanks: list[Tank]
    notices: list[str]
    problems: Sequence[Problem] = ()  # every unread row, whoever's it is
    unread: Sequence[Problem] = ()  # those, and the faults that stop nothing
    passed_over: Mapping[int, Reason] = {}  # the log's lines that give no record, and why
