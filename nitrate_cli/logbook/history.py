"""One tank's records become entries, each read by the settings that held at the time."""

from bisect import insort
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from nitrate_cli.errors import CellError, Problem
from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.entries import Entry, usual_share
from nitrate_cli.logbook.events import REFILLS, SETTINGS, Event
from nitrate_cli.logbook.kits import guess_kit
from nitrate_cli.logbook.rows import Record, Value
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.model.actions import Action, Change, Dose, StockChange, Test, TopUp
from nitrate_cli.model.kit import Kit, Reading

_test_of = lru_cache(maxsize=4096)(Test.of)


class History(NamedTuple):
    entries: list[Entry]
    settings: Settings
    guessed_kit: Kit | None
    problems: list[Problem]


def read_history(records: list[Record], overrides: Mapping[Event, Value], end: datetime) -> History:
    """Entries from `end` on are checked, then left out."""
    governed = list(_with_settings(records, overrides))
    unstated = [
        record.value
        for record, settings in governed
        if isinstance(record.value, Reading) and record.dated.when < end
        if not (record.kit or settings.kit)
    ]
    guessed = guess_kit(unstated)
    entries, problems, clock = [], [], datetime.min
    last_settings = _changed(Settings(), overrides)
    shares: dict[Event, list[float]] = {event: [] for event in REFILLS}
    for record, settings in governed:
        when, timed, row = record.dated
        if when < end:
            last_settings = settings
        if record.event in SETTINGS:
            continue
        own_kit = None if Event.KIT in overrides else record.kit
        try:
            action, text = _action(record, settings, own_kit or settings.kit or guessed, shares)
        except CellError as error:
            problems.append(error.at(row.line))
            continue
        clock = max(clock, when)  # a row without a time follows the timed one above it
        if when < end:
            entries.append(
                Entry(clock, record.event, action, settings.source, text, timed, row.line)
            )
    return History(entries, last_settings, guessed if unstated else None, problems)


def _action(
    record: Record, settings: Settings, kit: Kit, shares: dict[Event, list[float]]
) -> tuple[Action, str]:
    event, value = record.event, record.value
    if isinstance(value, Reading):
        return _test_of(value, kit, event is Event.TAP_TEST), str(value)
    if isinstance(value, float):
        return Dose(value), f"{value:g} ppm"
    if isinstance(value, str):
        return StockChange(), value
    refill, earlier = Change if event is Event.WATER_CHANGE else TopUp, shares[event]
    if isinstance(value, Amount):
        if share := settings.share_of(value, event):
            insort(earlier, share)
        return refill(share), str(value)
    return refill(usual_share(earlier, event), guessed=True), "usual"


def _with_settings(
    records: list[Record], overrides: Mapping[Event, Value]
) -> Iterator[tuple[Record, Settings]]:
    first_sizes: dict[Event, Value] = {
        record.event: record.value
        for record in reversed(records)
        if record.event in (Event.WATER_HEIGHT, Event.VOLUME)
    }
    settings = _changed(Settings(), {**first_sizes, **overrides})
    stated: set[Event] = set()
    for _, day in groupby(records, key=lambda record: record.dated.when.toordinal()):
        for record in _settings_first(list(day), stated):
            if record.event in SETTINGS and record.event not in overrides:
                settings = _changed(settings, {record.event: record.value})
            stated.add(record.event)
            yield record, settings


def _settings_first(day: list[Record], stated: set[Event]) -> list[Record]:
    """A setting covers its whole date, unless it replaces one between rows that it governs."""
    if all(record.event not in SETTINGS for record in day):
        return day
    events = [record.event for record in day]
    last = {event: at for at, event in enumerate(events)}
    early = [
        events.index(event)
        for event, governed in SETTINGS.items()
        if event in last
        if event not in stated
        or all(last.get(other, -1) < events.index(event) for other in governed)
    ]
    return [day[at] for at in early] + [record for at, record in enumerate(day) if at not in early]


def _changed(settings: Settings, values: Mapping[Event, Any]) -> Settings:
    return settings._replace(**{event.name.lower(): value for event, value in values.items()})
