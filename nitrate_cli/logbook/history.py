"""One tank's records become the tank: its entries, measurements, settings and habits."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from nitrate_cli.logbook.entries import Entry, Measurement, Note, Tank
from nitrate_cli.logbook.events import SETTINGS, Event, Topic, is_reading
from nitrate_cli.logbook.habits import Routine
from nitrate_cli.logbook.kits import guess_kit
from nitrate_cli.logbook.measurements import Measured
from nitrate_cli.logbook.notes import Noted
from nitrate_cli.logbook.parameters import DEADLY, Parameter, danger
from nitrate_cli.logbook.records import Fault, Record
from nitrate_cli.logbook.values import Value
from nitrate_cli.logbook.walk import Walk
from nitrate_cli.model.kit import Reading

_OUTWEIGHS_FOR = timedelta(days=7)
_NO_ACTION = frozenset([Event.NOTE, Event.CLOSED])


class History(NamedTuple):
    tank: Tank  # as yet with no name and no problems
    faults: list[Fault]
    beyond: list[Entry]  # tests with a higher number than their kit shows


def read_history(
    records: list[Record], overrides: Mapping[Event, Value], as_of: date | None, today: date
) -> History:
    """Records after `as_of` are checked, then left out. Habits run to that day, or to today."""
    last_reading = next((r.day() for r in reversed(records) if is_reading(r.event)), today)
    end = bisect_right(records, as_of or max(today, last_reading), key=Record.day)
    past, ahead = records[:end], records[end:]
    if as_of is None:  # an entry may be a day or two ahead, but the rest waits for its date
        past += [record for record in ahead if not _starts_something(record)]
        ahead = [record for record in ahead if _starts_something(record)]
    steps, later = _steps(past), _steps(ahead)
    unstated = [] if Event.KIT in overrides else _with_no_kit(steps)
    guessed_kit = guess_kit(unstated)

    walk = Walk(steps + later, overrides, guessed_kit, as_of or today)
    walk.take(steps)
    walk.keep_habits()
    asides = {record.event for record in steps if record.event in _NO_ACTION}
    tank = Tank(
        None,
        list(walk.entries),
        walk.settings,
        _measurements(_without_false_retests(past)),
        walk.habits_in_force,
        walk.dose_unit,
        _closed(past) if Event.CLOSED in asides else None,
        notes=_standing_notes(past) if Event.NOTE in asides else [],
        dosing_stopped=walk.dosing_stopped,
        guessed_kit=guessed_kit if unstated else None,
    )
    beyond = list(walk.beyond)
    walk.take(later)
    return History(tank, walk.faults, beyond)


def _starts_something(record: Record) -> bool:
    return record.event in (*SETTINGS, Event.CLOSED) or isinstance(record.value, Routine)


def _steps(records: list[Record]) -> list[Record]:
    return _settings_first([record for record in records if type(record.value) is not Measured])


def _measurements(records: list[Record]) -> list[Measurement]:
    return [
        Measurement._make((when, parameter, read.value, read.text, timed, row.line, read.bound))
        for (when, timed, row), parameter, read, _, _ in records
        if type(read) is Measured
    ]


def _without_false_retests(records: list[Record]) -> list[Record]:
    """A second ammonia column may be of other water, so for a week it clears none in the first."""
    latest: dict[Topic, dict[int, tuple[float, int]]] = {}
    for at, (_, event, read, _, _) in enumerate(records):
        if type(read) is Measured and event in DEADLY and read.column is not None:
            latest.setdefault(event, {})[read.column] = danger(event, read.value), at
    milder = set()
    for by_column in latest.values():
        since = max(records[at].day() for _, at in by_column.values()) - _OUTWEIGHS_FOR
        level, worst = max(each for each in by_column.values() if records[each[1]].day() >= since)
        milder |= {
            at
            for at, (_, event, read, _, _) in enumerate(records[worst:], worst)
            if event is records[worst].event and type(read) is Measured and read.column is not None
            if danger(event, read.value) < level
        }
    return [record for at, record in enumerate(records) if at not in milder] if milder else records


def _standing_notes(records: list[Record]) -> list[Note]:
    """A later reading supersedes a note. So does an earlier one of its day that it may be about."""
    latest: dict[Topic, tuple[date, float]] = {}
    notes: dict[Topic, list[Note]] = {}
    for record in records:
        day, value = record.day(), record.value
        if isinstance(value, Noted):
            read_on, level = latest.get(value.parameter, (None, 0))
            if read_on != day or not (value.is_past or level >= danger(*value[:2])):
                notes.setdefault(value.parameter, []).append(Note(record.dated.when, *value[:4]))
        elif isinstance(value, Measured) and value.value is not None:
            latest[record.event] = day, danger(record.event, value.value)
            notes.pop(record.event, None)
        elif isinstance(value, Reading) and record.event is Event.TANK_TEST:
            latest[Parameter.NITRATE] = day, value.high * value.dilution
            notes.pop(Parameter.NITRATE, None)
    return [note for each in notes.values() for note in each]


def _closed(records: list[Record]) -> date | None:
    last = (r for r in reversed(records) if r.event is Event.CLOSED or is_reading(r.event))
    record = next(last, None)
    return record.day() if record and record.event is Event.CLOSED else None


def _with_no_kit(records: list[Record]) -> list[Reading]:
    stated = Event.KIT
    readings = []
    for _, event, value, own_kit, _ in records:
        if event is stated:
            break
        if type(value) is Reading and not own_kit:
            readings.append(value)
    return readings


def _settings_first(records: list[Record]) -> list[Record]:
    """A setting covers its whole date, unless it replaces one between rows that it governs."""
    stated: set[Topic] = set()
    for day in sorted({record.day() for record in records if record.event in SETTINGS}):
        start, end = (find(records, day, key=Record.day) for find in (bisect_left, bisect_right))
        same_day = records[start:end]
        events = [record.event for record in same_day]
        last = {event: at for at, event in enumerate(events)}
        early = [
            events.index(event)
            for event, governed in SETTINGS.items()
            if event in last
            if event not in stated
            or all(last.get(other, -1) < events.index(event) for other in governed)
        ]
        rest = [record for at, record in enumerate(same_day) if at not in early]
        records[start:end] = [same_day[at] for at in early] + rest
        stated.update(events)
    return records
