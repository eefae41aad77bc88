"""Which column of a logbook is which."""

import re
from typing import NamedTuple

from nitrate_cli.errors import Code, InputError, Problem, quoted
from nitrate_cli.logbook.events import Event, event_named, may_measure
from nitrate_cli.logbook.headers import EVENT_HEADERS, has_word, is_nitrogen, named, names_nitrate
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity, is_saturation, parameter_of
from nitrate_cli.logbook.spellings import short_for
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.date_columns import find_date_column
from nitrate_cli.tables.headers import EVENT_NAMES, UNIT_NAMES, VALUE_NAMES, bare_name, names_note
from nitrate_cli.tables.name_column import find_name_column
from nitrate_cli.tables.table import Table

WIDE_ROLES = {
    Event.TANK_TEST: "nitrate",
    Event.TAP_TEST: "tap",
    Event.WATER_CHANGE: "change",
    Event.TOP_UP: "top-up",
    Event.DOSE: "dose",
}

_KIT = ("kit", "test kit", "testkit", "nitrate kit", "no3 kit")
_WHILE_CYCLING = (Parameter.AMMONIA, Parameter.FREE_AMMONIA, Parameter.NITRITE, Parameter.PH)
_OTHERWISE_BESIDE = {"am": "pm", "ni": "zn"}
_FOREIGN_UNITS = frozenset(["ppb", "μg", "ug", "μmol", "umol", "mmol", "μm"])


class Columns(NamedTuple):
    """A long logbook has `event` and `value`. A wide one has a column for each of `events`.

    Apps mix the two: a row of the kind "test" has its readings in columns of their own.
    """

    date: int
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
        """But for any whose header starts with #, which says that it is the keeper's own."""
        used = {*self.with_content, *self.notes, self.date, self.unit, self.tank, self.kit}
        return [
            at for at, name in enumerate(table.header.cells) if at not in used and name[:1] != "#"
        ]


def find_columns(table: Table) -> Columns:
    plainly = table.candidates("event", named(("event",)))
    event_columns = plainly or table.candidates("event", named(EVENT_NAMES))
    value_columns = table.candidates("value", named(VALUE_NAMES))
    notes = table.candidates("note", names_note)
    tank, kit = find_name_column(table), table.column("kit", named(_KIT))
    date = find_date_column(table)
    if event_columns and value_columns and "nitrate" not in table.options.columns:
        event, value = table.only("event", event_columns), table.only("value", value_columns)
        unit = table.column("unit", named(UNIT_NAMES))
        taken = {date, event, value, unit, tank, kit, *notes}
        events = _tests_beside_events(table, taken)
        measured = _measured_columns(table, taken)
        return Columns(date, event, value, unit, events, tank, kit, notes, measured)

    found = {event: table.column(WIDE_ROLES[event], fits) for event, fits in EVENT_HEADERS.items()}
    events = {event: column for event, column in found.items() if column is not None}
    measured = _measured_columns(table, {date, tank, kit, *notes, *events.values()})
    short = {at: each for at, each in abbreviations(table).items() if at not in measured}
    measured |= _spelt_out(table, short, measured, Event.TANK_TEST in events)
    if Event.TANK_TEST not in events and not _of_a_new_tank(table, measured):
        if unclear := [nitrite_or_nitrate(table, at) for at in short if len(short[at]) > 1]:
            raise InputError(table.source, unclear)
        raise table.missing("value" if event_columns else "event" if value_columns else "nitrate")
    for column in events.values():
        if not _FOREIGN_UNITS.isdisjoint(words_of(header := table.header.cell(column))):
            raise table.error(
                f"the column {quoted(header)} is not in ppm.", "Convert it to ppm (mg/L) of NO3."
            )
    return Columns(date, None, None, None, events, tank, kit, notes + event_columns, measured)


def abbreviations(table: Table) -> dict[int, tuple[Parameter, ...]]:
    """What columns of numbers may be short for. AM beside PM is not, nor nickel beside zinc."""
    headers = list(map(bare_name, table.header.cells))
    return {
        column: short_for(table.header.cell(column))
        for column in table.candidates("", lambda header: bool(short_for(header)))
        if _OTHERWISE_BESIDE.get(headers[column]) not in headers
        if 2 * sum(map(str.isalpha, cells := table.cells(column))) <= sum(map(bool, cells))
    }


def nitrite_or_nitrate(table: Table, column: int) -> Problem:
    return Problem(
        f"the column {quoted(table.header.cell(column))} could be nitrite or nitrate.",
        'Head it "nitrite" or "nitrate". If it is neither, start its header with #.',
        table.header.line,
        Code.AMBIGUOUS,
        "column",
    )


def _spelt_out(
    table: Table,
    short: dict[int, tuple[Parameter, ...]],
    measured: dict[int, Quantity],
    has_nitrate: bool,
) -> dict[int, Quantity]:
    """An abbreviation is read where it leaves no doubt: Ni is nitrite if nitrate is elsewhere."""
    settled = {*table.options.columns, *(each.parameter for each in measured.values())}
    found = {}
    for column, meanings in short.items():
        header, is_alone = table.header.cell(column), [*short.values()].count(meanings) == 1
        if is_alone and meanings[0] not in settled and (has_nitrate or len(meanings) == 1):
            found[column] = parameter_of(re.sub(r"[^\W_]+", meanings[0], header, count=1))
    return {column: quantity for column, quantity in found.items() if quantity}


def _measured_columns(table: Table, taken: set[int | None]) -> dict[int, Quantity]:
    chosen = table.options.columns
    spare = [column for column in table.candidates("", bool) if column not in taken]
    found = {
        column: quantity
        for column in spare
        if (quantity := parameter_of(table.header.cell(column)))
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
    if all(each.parameter is not Parameter.OXYGEN for each in found.values()):
        shares = [at for at in spare if is_saturation(table.header.cell(at))]
        found |= dict.fromkeys(shares, Quantity(Parameter.OXYGEN, "%"))
    return dict(sorted(found.items()))


def _tests_beside_events(table: Table, taken: set[int | None]) -> dict[Event, int]:
    """Several nitrate columns are estimates, as `filter` writes them."""
    columns = [at for at in table.candidates("", names_nitrate) if at not in taken]
    is_test = len(columns) == 1 and event_named(table.header.cell(columns[0])) is Event.TANK_TEST
    return {Event.TANK_TEST: columns[0]} if is_test else {}


def _is_total(table: Table, column: int) -> bool:
    return has_word(table.header.cell(column), ("nh4", "ammonium", "total", "tan"))


def _of_a_new_tank(table: Table, measured: dict[int, Quantity]) -> bool:
    """Nitrate may be yet to come. A header that may be a misspelt one is asked about instead."""
    others = [name for at, name in enumerate(table.header.cells) if at not in measured]
    return any(each.parameter in _WHILE_CYCLING for each in measured.values()) and (
        "nitrate" in table.options.columns
        or not any(may_measure(name) is Parameter.NITRATE for name in others)
    )
