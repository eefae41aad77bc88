"""Whether a table is a tank's logbook, or else a pond's."""

from nitrate_cli.logbook.columns import abbreviations
from nitrate_cli.logbook.events import event_named, may_measure
from nitrate_cli.logbook.headers import has_word, named, names_change, names_nitrate
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import parameter_of
from nitrate_cli.tables.headers import EVENT_NAMES, VALUE_NAMES, bare_name, names_tank
from nitrate_cli.tables.name_column import find_name_column
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import read_timeline

_PONDS = ("pond", "teich", "estanque", "bassin", "etang", "vijver", "cage", "raceway", "jaula")


def marks_a_logbook(header: str) -> bool:
    return names_nitrate(header) or bare_name(header) in EVENT_NAMES


def looks_like_logbook(table: Table) -> bool:
    """It has events, nitrate, or a new tank's tests. Several rows a day are a pond's."""
    events = table.candidates("event", named(EVENT_NAMES))
    if events and table.candidates("value", named(VALUE_NAMES)):
        return not _lists_a_ponds_readings(table, events[0])
    headers, nitrate = table.header.cells, table.candidates("nitrate", names_nitrate)
    is_of_pond = any(
        may_measure(header) is Parameter.OXYGEN or (names_tank(header) and has_word(header, _PONDS))
        for header in headers
    )
    measured = {each.parameter for each in map(parameter_of, headers) if each}
    measured.update(*abbreviations(table).values())
    if not nitrate and (is_of_pond or measured.isdisjoint([Parameter.AMMONIA, Parameter.NITRITE])):
        return False
    if nitrate and not is_of_pond and any(map(names_change, headers)):
        return True
    # Between its tests, a tank's log has rows for its thermometer, or for whatever else was added.
    counted = nitrate if nitrate and not is_of_pond else range(len(headers))
    tank = find_name_column(table)
    rounds = {(when, row.cell(tank)) for when, _, row in read_timeline(table, counted).rows}
    return len(rounds) <= 1.5 * len({(when.date(), n) for when, n in rounds}) or len(rounds) < 10


def _lists_a_ponds_readings(table: Table, column: int) -> bool:
    """A column of parameters that has oxygen, and no nitrate or anything done to the water."""
    if bare_name(table.header.cell(column)) == "event":
        return False
    topics = set(map(event_named, set(table.cells(column)))) - {None}
    return Parameter.OXYGEN in topics and all(isinstance(each, Parameter) for each in topics)
