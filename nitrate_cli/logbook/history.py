"""One tank's records become entries, each read by the settings that held at the time."""

from bisect import insort
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from nitrate_cli.errors import CellError
from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.doses import DoseUnit, Portion, unit_of, weigh
from nitrate_cli.logbook.entries import Entry, Measurement, Note, Tank, usual_share
from nitrate_cli.logbook.events import HABITS, REFILLS, SETTINGS, Event, Topic, is_reading
from nitrate_cli.logbook.habits import Habit, Routine
from nitrate_cli.logbook.kits import guess_kit
from nitrate_cli.logbook.measurements import Measured
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.rows import Fault, Record, Weight
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.logbook.values import Value
from nitrate_cli.model.actions import Action, Change, Dose, StockChange, Test, TopUp
from nitrate_cli.model.kit import Kit, Reading

_COVER_EARLIER_ROWS = (Event.WATER_HEIGHT, Event.VOLUME, Event.FERTILISER)


class History(NamedTuple):
    tank: Tank  # as yet with no name and no problems
    faults: list[Fault]
    guessed_kit: Kit | None
    beyond: list[Entry]  # tests with a higher number than their kit shows


def read_history(
    records: list[Record], overrides: Mapping[Event, Value], as_of: date | None, today: date
) -> History:
    """Records after `as_of` are checked, then left out. Habits run to that day, or to today."""
    days = [(day, list(group)) for day, group in groupby(records, _day_of)]
    end = as_of or date.max
    first = {r.event: r.value for r in reversed(records) if r.event in _COVER_EARLIER_ROWS}
    walk = _Walk(overrides, as_of or today)
    for event in _COVER_EARLIER_ROWS:
        if event in first:
            walk.state(event, first[event], today)
    walk.state_overrides()

    unstated = [] if Event.KIT in overrides else list(_with_no_kit(days, end))
    walk.guessed_kit = guess_kit(unstated)
    for day, group in days:
        if day <= end:
            walk.live(day, group)
    tank = walk.tank()
    beyond = list(walk.beyond)
    for day, group in days:
        if day > end:
            walk.live(day, group)
    return History(tank, walk.faults, walk.guessed_kit if unstated else None, beyond)


class _Walk:
    """Goes through the days, keeping what is in force."""

    def __init__(self, overrides: Mapping[Event, Value], last_day: date) -> None:
        self.overrides, self.last_day = overrides, last_day
        self.settings, self.stated = Settings(), set[Topic]()
        self.guessed_kit = guess_kit([])
        self.entries: list[Entry] = []
        self.measurements: list[Measurement] = []
        self.notes: list[Note] = []
        self.faults: list[Fault] = []
        self.beyond: list[Entry] = []
        self.shares: dict[Event, list[float]] = {event: [] for event in REFILLS}
        self.habits: dict[Event, tuple[Habit, Record]] = {}
        self.habits_kept_to = 0  # the ordinal of a day
        self.last_dose: Value = None
        self.closed: Record | None = None
        self.clock = datetime.min

    def state(self, event: Event, value: Value, day: date) -> None:
        self.settings = self.settings.stating(event, value, day)

    def state_overrides(self) -> None:
        for event, value in self.overrides.items():
            self.state(event, value, self.last_day)

    def live(self, day: date, records: list[Record]) -> None:
        self._keep_habits(day.toordinal() - 1)
        for record in _settings_first(records, self.stated):
            try:
                self._take(record)
            except CellError as error:
                self._fault(record, error)

    def tank(self) -> Tank:
        self._keep_habits(self.last_day.toordinal())
        return Tank(
            None,
            list(self.entries),
            self.settings,
            list(self.measurements),
            [self.habits[event][0] for event in HABITS if event in self.habits],
            self._dose_unit(),
            _day_of(self.closed) if self.closed else None,
            notes=list(self.notes),
        )

    def _dose_unit(self) -> DoseUnit:
        """That of the habit or else the latest dose, as things now stand; or the fertiliser's."""
        fertiliser, volume = self.settings.fertiliser, self.settings.volume
        routine = self.habits[Event.DOSE][1].value if Event.DOSE in self.habits else None
        dose = routine.amount if isinstance(routine, Routine) else self.last_dose
        if isinstance(dose, float):
            return DoseUnit()
        product = (dose.salt if isinstance(dose, Portion) else None) or fertiliser
        return unit_of(product, volume) if product and volume else DoseUnit()

    def _take(self, record: Record) -> None:
        (when, timed, row), event, value, own_kit, source = record
        if self.closed and is_reading(event):
            self.closed = None
        if isinstance(event, Parameter):
            assert isinstance(value, Measured)
            self.measurements.append(
                Measurement(when, event, value.value, value.text, timed, row.line, value.bound)
            )
        elif event in SETTINGS:
            self._settle(record, event)
        elif event is Event.NOTE:
            self.notes.append(Note(when, str(value), row.line))
        elif event is Event.CLOSED:
            self.closed, self.habits = record, {}
        elif isinstance(value, Routine):
            self._declare(record, event, value)
        else:
            action, text = self._action(event, value, own_kit)
            self.clock = max(self.clock, when)  # a row with no time follows the timed one above
            tap_share = self.settings.source
            self.entries.append(
                Entry(self.clock, event, action, tap_share, text, timed, row.line, False, source)
            )
            if isinstance(action, Test):
                if action.kit.is_beyond(action.reading):
                    self.beyond.append(self.entries[-1])
            elif isinstance(action, Change | TopUp) and action.share and not action.guessed:
                insort(self.shares[event], action.share)

    def _settle(self, record: Record, event: Event) -> None:
        self.stated.add(event)
        self.state(event, record.value, _day_of(record))
        self.state_overrides()
        if event in _COVER_EARLIER_ROWS:  # which change what a habit's amount comes to
            for habit, declared in list(self.habits.values()):
                assert isinstance(declared.value, Routine)
                try:
                    self._declare(declared, habit.event, declared.value)
                except CellError as error:
                    self._fault(declared, error)

    def _declare(self, record: Record, event: Event, routine: Routine) -> None:
        since = _day_of(record)
        if since > self.last_day and event in self.habits:
            return  # the present one still holds
        self.habits.pop(event, None)
        if routine.rhythm and routine.amount != 0:
            action, text = self._action(event, routine.amount, None)
            assert isinstance(action, Change | TopUp | Dose)
            self.habits[event] = Habit(event, action, text, routine.rhythm, since), record

    def _keep_habits(self, until: int) -> None:
        """Each occurrence comes last on its day."""
        until = min(until, self.last_day.toordinal())
        if self.habits:
            in_order = [self.habits[event] for event in HABITS if event in self.habits]
            for day in map(date.fromordinal, range(self.habits_kept_to + 1, until + 1)):
                self.clock = max(self.clock, datetime.combine(day, time.min))
                self.entries += [
                    Entry(
                        self.clock, habit.event, habit.action, self.settings.source, habit.amount,
                        line=record.dated.row.line, habitual=True, source=record.source,
                    )
                    for habit, record in in_order
                    if habit.falls_on(day)
                ]  # fmt: skip
        self.habits_kept_to = max(self.habits_kept_to, until)

    def _action(self, event: Event, value: Value, own_kit: Kit | None) -> tuple[Action, str]:
        settings = self.settings
        if isinstance(value, Reading):
            own_kit = None if Event.KIT in self.overrides else own_kit
            kit = own_kit or settings.kit or self.guessed_kit
            return _test(value, kit, event is Event.TAP_TEST)
        if isinstance(value, float | Portion):
            ppm = weigh(value, settings.fertiliser, settings.volume)
            self.last_dose = value
            return Dose(ppm), str(value) if isinstance(value, Portion) else f"{value:g} ppm"
        if isinstance(value, str):
            return StockChange(), value
        refill = Change if event is Event.WATER_CHANGE else TopUp
        if isinstance(value, Amount):
            return refill(settings.share_of(value, event)), str(value)
        return refill(usual_share(self.shares[event], event), guessed=True), "usual"

    def _fault(self, record: Record, error: CellError) -> None:
        problem = error.at(record.dated.row.line, "value")._replace(source=record.source)
        self.faults.append(Fault(problem, Weight.of(record.event), ""))


@lru_cache(maxsize=4096)
def _test(reading: Reading, kit: Kit, of_tap: bool) -> tuple[Test, str]:
    return Test.of(reading, kit.range_for(reading), of_tap), str(reading)


def _day_of(record: Record) -> date:
    return record.dated.when.date()


def _with_no_kit(days: list[tuple[date, list[Record]]], end: date) -> Iterator[Reading]:
    """The first kit covers its whole date, so these are the readings before that."""
    for day, records in days:
        if day > end or any(record.event is Event.KIT for record in records):
            return
        yield from (r.value for r in records if isinstance(r.value, Reading) and not r.kit)


def _settings_first(day: list[Record], stated: set[Topic]) -> list[Record]:
    """A setting covers its whole date, unless it replaces one between rows that it governs."""
    events = [record.event for record in day]
    if SETTINGS.keys().isdisjoint(events):
        return day
    last = {event: at for at, event in enumerate(events)}
    early = [
        events.index(event)
        for event, governed in SETTINGS.items()
        if event in last
        if event not in stated
        or all(last.get(other, -1) < events.index(event) for other in governed)
    ]
    return [day[at] for at in early] + [record for at, record in enumerate(day) if at not in early]
