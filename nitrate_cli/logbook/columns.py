"""Which column of a logbook is which."""

from typing import NamedTuple

from nitrate_cli.errors import quoted
from nitrate_cli.logbook.events import Event, event_named, may_measure
from nitrate_cli.logbook.headers import EVENT_HEADERS, has_word, is_nitrogen, named, names_nitrate
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity, is_saturation, parameter_of
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.date_columns import find_date_column
from nitrate_cli.tables.headers import EVENT_NAMES, UNIT_NAMES, VALUE_NAMES, names_note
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
        used = {*self.with_content, *self.notes, self.date, self.unit, self.tank, self.kit}
        return [column for column in range(len(table.header.cells)) if column not in used]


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
    if Event.TANK_TEST not in events and not _of_a_new_tank(table, measured):
        raise table.missing("value" if event_columns else "event" if value_columns else "nitrate")
    for column in events.values():
        if not _FOREIGN_UNITS.isdisjoint(words_of(header := table.header.cell(column))):
            raise table.error(
                f"the column {quoted(header)} is not in ppm.", "Convert it to ppm (mg/L) of NO3."
            )
    return Columns(date, None, None, None, events, tank, kit, notes + event_columns, measured)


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
