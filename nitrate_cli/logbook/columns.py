"""Which column of a logbook is which."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from nitrate_cli.errors import quoted
from nitrate_cli.logbook.amounts import Measure, unit_in
from nitrate_cli.logbook.events import CHANGE_NAMES, TOP_UP_NAMES, Event, may_measure, resembles
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity, parameter_of
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.headers import (
    EVENT_NAMES,
    UNIT_NAMES,
    VALUE_NAMES,
    bare_name,
    names_note,
    names_tank,
)
from nitrate_cli.tables.name_column import find_name_column
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import read_timeline

WIDE_ROLES = {
    Event.TANK_TEST: "nitrate",
    Event.TAP_TEST: "tap",
    Event.WATER_CHANGE: "change",
    Event.TOP_UP: "top-up",
    Event.DOSE: "dose",
}

_KIT = ("kit", "test kit", "testkit", "nitrate kit", "no3 kit")
_NITRATE = ("nitrat", "nitraat", "no3", "n03")
_WHILE_CYCLING = (Parameter.AMMONIA, Parameter.FREE_AMMONIA, Parameter.NITRITE, Parameter.PH)
_PONDS = ("pond", "teich", "estanque", "bassin", "etang", "vijver", "cage", "raceway", "jaula")
_TAP = ("tap", "source", "leitung", "grifo", "robinet", "kraan", "leiding")
_TAP_WATER = ("tap", "tap water", "tapwater", "leitungswasser", "grifo", "kraanwater", "robinet")
_DOSE = ("dose", "dosing", "dosis", "added")
_NOT_A_RESULT = ("limit", "target", "goal", "kit", "ideal", "since", "days", "next", "last", "due")
_CHANGE_DETAILS = frozenset(
    ["%", "amount", "size", "volume", "percent", "pct", "l", "litres", "liters", "gal", "cm"]
)
_OTHER_SHARES = ("humid", "sat", "light", "salin", "oxygen", "do", "feed", "food")
_FOREIGN_UNITS = frozenset(["ppb", "μg", "ug", "μmol", "umol", "mmol", "μm"])


class Columns(NamedTuple):
    """A long logbook has `event` and `value`. A wide one has a column for each of `events`."""

    event: int | None
    value: int | None
    unit: int | None
    events: dict[Event, int]
    tank: int | None
    kit: int | None
    notes: list[int]
    measured: dict[int, Quantity]  # the columns of other parameters

    @property
    def with_content(self) -> list[int | None]:
        return [self.event, self.value, *self.events.values(), *self.measured]

    def unused(self, table: Table) -> list[int]:
        used = {*self.with_content, *self.notes, self.unit, self.tank, self.kit}
        return [column for column in range(len(table.header.cells)) if column not in used]


def find_columns(table: Table) -> Columns:
    event_columns = table.candidates("event", _named(EVENT_NAMES))
    value_columns = table.candidates("value", _named(VALUE_NAMES))
    notes = table.candidates("note", names_note)
    tank, kit = find_name_column(table), table.column("kit", _named(_KIT))
    if event_columns and value_columns and "nitrate" not in table.options.columns:
        event, value = table.only("event", event_columns), table.only("value", value_columns)
        unit = table.column("unit", _named(UNIT_NAMES))
        return Columns(event, value, unit, {}, tank, kit, notes, {})

    finders: dict[Event, Callable[[str], bool]] = {
        Event.TANK_TEST: lambda h: _names_nitrate(h) and not _has(h, (*_TAP, *_DOSE)),
        Event.TAP_TEST: lambda h: (
            _has(h, _TAP) and (_names_nitrate(h) or bare_name(h) in _TAP_WATER)
        ),
        Event.WATER_CHANGE: _names_change,
        Event.TOP_UP: lambda h: _has_phrase(h, TOP_UP_NAMES),
        Event.DOSE: lambda h: _has(h, _DOSE) and (_names_nitrate(h) or words_of(h)[1:] == ("ppm",)),
    }
    found = {event: table.column(WIDE_ROLES[event], fits) for event, fits in finders.items()}
    events = {event: column for event, column in found.items() if column is not None}
    measured = _measured_columns(table, {tank, kit, *notes, *events.values()})
    if Event.TANK_TEST not in events and not _of_a_new_tank(table, measured):
        raise table.missing("value" if event_columns else "event" if value_columns else "nitrate")
    for column in events.values():
        if not _FOREIGN_UNITS.isdisjoint(words_of(header := table.header.cell(column))):
            raise table.error(
                f"the column {quoted(header)} is not in ppm.", "Convert it to ppm (mg/L) of NO3."
            )
    return Columns(None, None, None, events, tank, kit, notes + event_columns, measured)


def _measured_columns(table: Table, taken: set[int | None]) -> dict[int, Quantity]:
    chosen = table.options.columns
    found = {
        column: quantity
        for column in table.candidates("", bool)
        if column not in taken and (quantity := parameter_of(table.header.cell(column)))
        if quantity.parameter is not Parameter.NITRATE and quantity.parameter not in chosen
    }
    for parameter in set(Parameter).intersection(chosen) - {Parameter.NITRATE}:
        for column in table.candidates(parameter, bool):
            header = table.header.cell(column)
            stated = parameter_of(header) or Quantity(parameter, as_element=is_nitrogen(header))
            found[column] = stated._replace(parameter=Parameter(parameter), maybe_free=False)
    if any(
        each.parameter is Parameter.AMMONIA and _is_total(table, at) for at, each in found.items()
    ):
        found |= {  # NH3 beside the total is its free part
            column: quantity._replace(parameter=Parameter.FREE_AMMONIA)
            for column, quantity in found.items()
            if quantity.maybe_free
        }
    return dict(sorted(found.items()))


def _is_total(table: Table, column: int) -> bool:
    return _has(table.header.cell(column), ("nh4", "ammonium", "total", "tan"))


def _of_a_new_tank(table: Table, measured: dict[int, Quantity]) -> bool:
    """Nitrate may be yet to come. A header that may be a misspelt one is asked about instead."""
    others = [name for at, name in enumerate(table.header.cells) if at not in measured]
    return any(each.parameter in _WHILE_CYCLING for each in measured.values()) and (
        "nitrate" in table.options.columns
        or not any(may_measure(name) is Parameter.NITRATE for name in others)
    )


def marks_a_logbook(header: str) -> bool:
    return _names_nitrate(header) or bare_name(header) in EVENT_NAMES


def looks_like_logbook(table: Table) -> bool:
    """It has events, nitrate, or a new tank's tests. Several rows a day are a pond's."""
    if table.candidates("event", _named(EVENT_NAMES)) and table.candidates(
        "value", _named(VALUE_NAMES)
    ):
        return True
    headers, nitrate = table.header.cells, table.candidates("nitrate", _names_nitrate)
    is_of_pond = any(
        may_measure(header) is Parameter.OXYGEN or (names_tank(header) and _has(header, _PONDS))
        for header in headers
    )
    measured = {each.parameter for each in map(parameter_of, headers) if each}
    if not nitrate and (is_of_pond or measured.isdisjoint([Parameter.AMMONIA, Parameter.NITRITE])):
        return False
    if nitrate and not is_of_pond and any(map(_names_change, headers)):
        return True
    # Between its tests, a tank's log has rows for its thermometer, or for whatever else was added.
    counted = nitrate if nitrate and not is_of_pond else range(len(headers))
    tank = find_name_column(table)
    rounds = {(when, row.cell(tank)) for when, _, row in read_timeline(table, counted).rows}
    return len(rounds) <= 1.5 * len({(when.date(), n) for when, n in rounds}) or len(rounds) < 10


def is_nitrogen(header: str) -> bool:
    """Whether a column holds nitrate-nitrogen, as `NO3-N` and `Nitrate (mg N/L)` do."""
    words = words_of(header)
    return "n" in words or "no3n" in words or any("nitrogen" in w or "stof" in w for w in words)


def is_after_change(header: str) -> bool:
    return not {"after", "post", "nach", "despues", "apres", "na"}.isdisjoint(words_of(header))


def might_be_dose(header: str) -> bool:
    return _has(header, (*_DOSE, "fert", "kno3", "nano3", "dung", "abono", "engrais", "macro"))


def might_be_change(header: str) -> bool:
    unit = unit_in(header)
    return (
        (
            unit is not None
            and unit.measure is not Measure.LENGTH
            and "/" not in header
            and not _has(header, _OTHER_SHARES)
        )
        or _has(header, ("chang", "chg", "drain", "wechsel", "cambi", "ververs", "gallon"))
        or resembles(words_of(header), ["water", "change"])
    )


def _named(names: tuple[str, ...]) -> Callable[[str], bool]:
    return lambda header: bare_name(header) in names


def _has(header: str, starts: tuple[str, ...]) -> bool:
    return any(word.startswith(starts) for word in words_of(header))


def _has_phrase(header: str, phrases: Iterable[str]) -> bool:
    words = f" {' '.join(words_of(header))} "
    found = any(
        f" {form}{ending} " in words
        for phrase in phrases
        for form in (phrase, phrase.replace(" ", ""))
        for ending in ("", "s", "d")
    )
    return found and not _has(header, (*_NOT_A_RESULT, *_NITRATE)) and not names_note(header)


def _names_nitrate(header: str) -> bool:
    return (
        _has(header, _NITRATE)
        and not _has(bare_name(header), _NOT_A_RESULT)
        and not names_note(header)
    )


def _names_change(header: str) -> bool:
    core = [word for word in bare_name(header).split() if word not in _CHANGE_DETAILS]
    return core in (["change"], ["changed"], ["level", "drop"]) or _has_phrase(header, CHANGE_NAMES)
