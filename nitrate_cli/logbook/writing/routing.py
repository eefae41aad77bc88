"""Which file and which column take an entry."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.events import (
    HABITS,
    REFILLS,
    SETTINGS,
    TESTS,
    Event,
    event_named,
    parse_event,
)
from nitrate_cli.logbook.habits import split_habit
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import parameter_named, parameter_of
from nitrate_cli.logbook.values import parse_value
from nitrate_cli.logbook.writing.sheet import Sheet
from nitrate_cli.logbook.writing.spelling import spelled
from nitrate_cli.tables.cells import is_blank, tidy, words_of
from nitrate_cli.tables.numbers import is_number
from nitrate_cli.words import listed

Finder = Callable[[str, Sequence[str]], str | None]  # picks a pond's variable by what it is called

EVENT_NAMES = (
    "tank", "tap", "change", "dose", "top-up", "stock-change", "note", "closed",
    *(each.replace(" ", "-") for each in (*SETTINGS, *Parameter) if each != Parameter.NITRATE),
)  # fmt: skip
_BESIDE = (*SETTINGS, Event.CLOSED, Event.STOCK_CHANGE)
_MAY_BE_EMPTY = (*REFILLS, Event.STOCK_CHANGE, Event.CLOSED)


class Route(NamedTuple):
    event: str
    value: str
    beside: bool = False  # in the settings file
    column: int | None = None  # of a wide table; None where it has none yet


def route(name: str, value: str, log: Sheet, find_variable: Finder | None) -> Route:
    """`find_variable` is given for a pond's table."""
    name = tidy(name)
    topic = event_named(name)
    is_habit = topic in HABITS and split_habit(tidy(value)) is not None
    if find_variable and not is_habit and topic not in (*_BESIDE, Event.NOTE):
        return _to_variable(name, spelled(name, value), log, find_variable)
    if (topic := parse_event(name)) is None:
        remedy = f"Use {listed(EVENT_NAMES, 'or', most=len(EVENT_NAMES))}."
        raise CellError(f"the event {quoted(name)} is not known.", remedy, Code.UNKNOWN, "event")
    value = spelled(topic, value)
    if is_blank(value) and (value or topic not in _MAY_BE_EMPTY):
        parse_value(topic, value)  # for its own words
        if not value or topic in (*TESTS, *HABITS) or isinstance(topic, Parameter):
            raise CellError(f"the {topic} has no value.", "Give one.", Code.MISSING, "value")

    if topic in _BESIDE or is_habit:
        return Route(topic, value, beside=not (log.roles.is_long and log.is_text))
    if topic is Event.NOTE:
        has_room = log.is_text and (log.roles.is_long or log.roles.note is not None)
        return Route(topic, value, not has_room, log.roles.note if log.roles.wide else None)
    columns = [at for at, event in log.roles.wide.items() if event == topic]
    column = _pick(name, columns, log)
    return Route(topic, _with_unit(name, value, log.table.header.cell(column)), column=column)


def _pick(name: str, columns: list[int], log: Sheet) -> int | None:
    headers = [log.table.header.cell(column) for column in columns]
    same = [at for at in columns if words_of(log.table.header.cell(at)) == words_of(name)]
    if len(columns) > 1 and not same:
        raise CellError(
            f"{listed(map(quoted, headers))} could each take the {name}.",
            "Give the entry the name of one of them.",
            Code.AMBIGUOUS,
            "event",
        )
    return next(iter(same or columns), None)


def _with_unit(name: str, value: str, header: str) -> str:
    """A unit in the entry's name, as in NO2-N, moves to its value unless the header has it."""
    named, headed = parameter_named(name), parameter_of(header)
    if named is None or words_of(name) == words_of(header):
        return value
    if named.unit and value[-1:].isdigit() and not (headed and headed.unit == named.unit):
        value += f" {named.unit}"
    if named.as_element and not (headed and headed.as_element):
        value += " as P" if named.parameter is Parameter.PHOSPHATE else " as N"
    return value


def _to_variable(name: str, value: str, log: Sheet, find: Finder) -> Route:
    columns = {variable: column for column, variable in log.roles.wide.items()}
    variable = find(name, list(columns)) or name
    if _with_unit(name, "1", variable) != "1":
        what = f"the column {quoted(variable)} is not in the unit of {quoted(name)}."
        raise CellError(what, "Give the column's name, and the number in its unit.", field="event")
    if variable not in columns and not is_number(value):
        remedy = f"Name a setting, or one of {listed(map(quoted, columns), 'or')}."
        raise CellError(f"the table has no column {quoted(name)}.", remedy, Code.UNKNOWN, "event")
    if not is_number(value.lstrip("<>")):
        raise CellError(
            f"the {variable} {quoted(value)} is not a number.",
            "Write the number alone, in the column's unit.",
            field="value",
        )
    return Route(variable, value, column=columns.get(variable))
