"""A walk through one tank's records, which reads each by the settings that held at the time."""

from bisect import insort
from collections.abc import Mapping
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from nitrate_cli.errors import CellError
from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.doses import DoseUnit, Portion, unit_of, weigh
from nitrate_cli.logbook.entries import Entry, usual_share
from nitrate_cli.logbook.events import HABITS, REFILLS, SETTINGS, Event, Topic
from nitrate_cli.logbook.habits import Habit, Routine
from nitrate_cli.logbook.records import Fault, Record, Weight
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.logbook.values import Value
from nitrate_cli.model.actions import Action, Change, Dose, StockChange, Test, TopUp
from nitrate_cli.model.kit import Kit, Reading

_COVER_EARLIER_ROWS = frozenset([Event.WATER_HEIGHT, Event.VOLUME, Event.FERTILISER])


class _Meaning(NamedTuple):
    action: Action
    text: str
    share: float = 0  # of a refill whose size was stated
    is_beyond: bool = False  # its kit's scale


class _Declared(NamedTuple):
    habit: Habit
    routine: Routine
    record: Record


class Walk:
    def __init__(
        self, records: list[Record], overrides: Mapping[Event, Value], kit: Kit, last_day: date
    ) -> None:
        """The `kit` serves until one is stated, and habits run to the `last_day`."""
        self.entries: list[Entry] = []
        self.beyond: list[Entry] = []
        self.faults: list[Fault] = []
        self.settings = Settings()
        self.dosing_stopped: date | None = None
        self._overrides, self._kit, self._last_day = overrides, kit, last_day
        self._shares: dict[Topic, list[float]] = {event: [] for event in REFILLS}
        self._habits: dict[Event, _Declared] = {}
        self._habits_kept_to = 0  # the ordinal of a day
        self._last_dose: Value = None
        self._clock = datetime.min
        # A log repeats a few values, each one object, whose meaning lasts as the settings do.
        self._meanings: dict[tuple[Topic, int, Kit | None], _Meaning] = {}
        first = {r.event: r.value for r in reversed(records) if r.event in _COVER_EARLIER_ROWS}
        self._state({Event(event): value for event, value in first.items()}, last_day)

    @property
    def habits_in_force(self) -> list[Habit]:
        return [self._habits[event].habit for event in HABITS if event in self._habits]

    @property
    def dose_unit(self) -> DoseUnit:
        """That of the habit or else the latest dose, as things now stand; or the fertiliser's."""
        declared, volume = self._habits.get(Event.DOSE), self.settings.volume
        dose = declared.routine.amount if declared else self._last_dose
        if isinstance(dose, float):
            return DoseUnit()
        product = (dose.salt if isinstance(dose, Portion) else None) or self.settings.fertiliser
        return unit_of(product, volume) if product and volume else DoseUnit()

    def take(self, records: list[Record]) -> None:
        for record in records:
            (when, timed, row), event, value, own_kit, source = record
            if self._habits:
                self.keep_habits(when.toordinal() - 1)
            meaning = self._meanings.get((event, id(value), own_kit)) or self._first_sight(record)
            if meaning is None:
                continue
            action, text, share, is_beyond = meaning
            if when > self._clock:  # a row with no time follows the timed one above it
                self._clock = when
            tap_share = self.settings.source
            fields = self._clock, event, action, tap_share, text, timed, row.line, False, source
            self.entries.append(Entry._make(fields))
            if share:
                insort(self._shares[event], share)
            elif is_beyond:
                self.beyond.append(self.entries[-1])

    def keep_habits(self, until: int = date.max.toordinal()) -> None:
        """Each occurrence comes last on its day."""
        until = min(until, self._last_day.toordinal())
        in_order = [self._habits[event] for event in HABITS if event in self._habits]
        for ordinal in range(self._habits_kept_to + 1, until + 1) if in_order else ():
            day, self._habits_kept_to = date.fromordinal(ordinal), ordinal
            self._clock = max(self._clock, datetime.combine(day, time.min))
            self.entries += [
                Entry(
                    self._clock, habit.event, habit.action, self.settings.source, habit.amount,
                    line=record.dated.row.line, habitual=True, source=record.source,
                )
                for habit, _, record in in_order
                if habit.falls_on(day)
            ]  # fmt: skip

    def _first_sight(self, record: Record) -> _Meaning | None:
        """What the record did to the water, if anything."""
        event, value = Event(record.event), record.value
        try:
            if event in SETTINGS:
                self._state({event: value}, record.day())
            elif event is Event.CLOSED:
                self._habits.clear()
                self.dosing_stopped = record.day()
            elif isinstance(value, Routine):
                self._declare(event, value, record)
            elif event is not Event.NOTE:
                meaning = self._meaning(event, value, record.kit)
                if isinstance(value, Reading | Amount):
                    self._meanings[event, id(value), record.kit] = meaning
                return meaning
        except CellError as error:
            self._fault(record, error)
        return None

    def _state(self, values: Mapping[Event, Value], day: date) -> None:
        for event, value in (*values.items(), *self._overrides.items()):
            self.settings = self.settings.stating(event, value, day)
        self._meanings.clear()
        if not _COVER_EARLIER_ROWS.isdisjoint(values):  # a habit's amount now comes to another
            for habit, routine, record in list(self._habits.values()):
                try:
                    self._declare(habit.event, routine, record)
                except CellError as error:
                    self._fault(record, error)

    def _declare(self, event: Event, routine: Routine, record: Record) -> None:
        since = record.day()
        self._habits.pop(event, None)
        self._habits_kept_to = max(self._habits_kept_to, since.toordinal() - 1)
        if routine.rhythm and routine.amount != 0:
            action, text, *_ = self._meaning(event, routine.amount, None)
            assert isinstance(action, Change | TopUp | Dose)
            habit = Habit(event, action, text, routine.rhythm, since)
            self._habits[event] = _Declared(habit, routine, record)
        elif event is Event.DOSE:
            self.dosing_stopped = since

    def _meaning(self, event: Event, value: Value, own_kit: Kit | None) -> _Meaning:
        settings = self.settings
        if isinstance(value, Reading):
            own_kit = None if Event.KIT in self._overrides else own_kit
            return _test(value, own_kit or settings.kit or self._kit, event is Event.TAP_TEST)
        if isinstance(value, float | Portion):
            dose, self._last_dose = Dose(weigh(value, settings.fertiliser, settings.volume)), value
            return _Meaning(dose, str(value) if isinstance(value, Portion) else f"{value:g} ppm")
        if isinstance(value, str):
            return _Meaning(StockChange(), value)
        refill = Change if event is Event.WATER_CHANGE else TopUp
        if isinstance(value, Amount):
            share = settings.share_of(value, event)
            return _Meaning(refill(share), str(value), share)
        return _Meaning(refill(usual_share(self._shares[event], event), guessed=True), "usual")

    def _fault(self, record: Record, error: CellError) -> None:
        problem = error.at(record.dated.row.line, "value")._replace(source=record.source)
        self.faults.append(Fault(problem, Weight.of(record.event), ""))


@lru_cache(maxsize=4096)
def _test(reading: Reading, kit: Kit, of_tap: bool) -> _Meaning:
    test = Test.of(reading, kit.range_for(reading), of_tap)
    return _Meaning(test, str(reading), is_beyond=kit.is_beyond(reading))
