"""A row of either layout becomes the events that it records."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, Problem, quoted
from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.columns import Columns, is_after_change, is_nitrogen
from nitrate_cli.logbook.events import (
    EVERYDAY_WORDS,
    REFILLS,
    SETTINGS,
    TESTS,
    Event,
    Topic,
    may_measure,
    parse_event,
    unknown_event,
)
from nitrate_cli.logbook.habits import Routine
from nitrate_cli.logbook.kits import parse_kit
from nitrate_cli.logbook.measurements import Measured, parse_measurement, usual_unit
from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.logbook.readings import parse_reading
from nitrate_cli.logbook.values import Value, parse_value
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import is_blank
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow

__all__ = ["Fault", "Record", "Records", "Value", "Weight", "parse_value", "read_records"]


class Record(NamedTuple):
    """An event as written, before the tank's settings give it a meaning."""

    dated: DatedRow
    event: Topic
    value: Value
    kit: Kit | None = None  # this row's own
    source: str | None = None  # the settings file, if it is from there


class Weight(IntEnum):
    """What follows when something cannot be read."""

    NOTICE = 1
    UNCHECKED = 2  # its tank cannot be called fine either
    REFUSAL = 3  # nor can nitrate be estimated

    @classmethod
    def of(cls, topic: Topic) -> "Weight":
        if topic in DEADLY or topic is Event.LARGEST_CHANGE:
            return cls.UNCHECKED
        return (
            cls.NOTICE if isinstance(topic, Parameter) or topic in EVERYDAY_WORDS else cls.REFUSAL
        )


class Fault(NamedTuple):
    problem: Problem
    weight: Weight
    name: str  # of its tank, or empty where it may be any


class Records(NamedTuple):
    by_line: dict[int, list[Record]]
    faults: list[Fault]
    skipped: Counter[str]  # events that are not ours


def read_records(
    table: Table, rows: list[DatedRow], columns: Columns, change_first: bool, latest: date
) -> Records:
    """Whatever is said to have happened after the `latest` day is a fault."""
    reader = _Reader(table, columns, {dated.row.line: [] for dated in rows})
    if columns.event is None:
        reader.read_wide(rows, change_first)
    else:
        for dated in rows:
            reader.read_long(dated)
    for dated in rows:
        if dated.when.date() > latest:
            reader.drop_as_future(dated)
    return reader.records


class _Reader:
    def __init__(self, table: Table, columns: Columns, by_line: dict[int, list[Record]]) -> None:
        self.table, self.columns = table, columns
        self.records = Records(by_line, [], Counter())

    def read_wide(self, rows: list[DatedRow], change_first: bool) -> None:
        header, events = self.table.header, self.columns.events
        for column, quantity in self.columns.measured.items():
            unit = usual_unit(quantity, {dated.row.cell(column) for dated in rows})
            parse = partial(parse_measurement, quantity=quantity, usual_unit=unit)
            self._read_column(rows, column, quantity.parameter, parse)
        change_first |= is_after_change(header.cell(events.get(Event.TANK_TEST)))
        for event in sorted(events, key=lambda event: change_first and event is Event.TANK_TEST):
            name = header.cell(events[event])
            self._read_column(rows, events[event], event, partial(_parse, event, header=name))

    def read_long(self, dated: DatedRow) -> None:
        row, columns = dated.row, self.columns
        name, text = row.cell(columns.event), row.cell(columns.value)
        try:
            if not name:
                what = f"the value {quoted(text)} has no event."
                raise CellError(what, 'Name one: "tank test".', Code.MISSING, "event")
            topic = parse_event(name)
        except CellError as error:
            self._fault(dated, error, Weight.REFUSAL)
            return
        if topic is None:
            self._pass_over(dated, name, text)
            return
        if is_blank(text):
            if topic in TESTS or isinstance(topic, Parameter):
                return
            if topic in REFILLS and text not in ("", "?"):  # N/A says that there was none
                return
            text = ""
        elif text[-1].isdigit() and not is_blank(unit := row.cell(columns.unit)):
            text = f"{text} {unit}"
        try:
            value = _parse(topic, text, name if topic in TESTS or topic not in _EVENTS else "")
        except CellError as error:
            self._unread(dated, topic, text, error)
        else:
            self._keep(dated, topic, value)

    def drop_as_future(self, dated: DatedRow) -> None:
        kept = []
        for record in self.records.by_line[dated.row.line]:
            if record.event in SETTINGS or isinstance(record.value, Routine):
                kept.append(record)
                continue
            error = CellError(
                f'the {record.event} is dated "{dated.when:%Y-%m-%d}", which is in the future.',
                "Correct the date."
                + " To try out a change ahead, use forecast --change with --on."
                * (record.event is Event.WATER_CHANGE),
                Code.FUTURE,
                "date",
            )
            self._fault(dated, error, Weight.of(record.event))
        self.records.by_line[dated.row.line] = kept

    def _read_column(
        self, rows: list[DatedRow], column: int, topic: Topic, parse: Callable[[str], Value]
    ) -> None:
        """Each distinct text is read once."""
        cells = [dated.row.cell(column) for dated in rows]
        values, errors = {}, {}
        for text in set(cells):
            try:
                if not is_blank(text) and not _is_nothing(value := parse(text)):
                    values[text] = value
            except CellError as error:
                errors[text] = error
        for dated, text in zip(rows, cells, strict=True):
            if text in values:
                self._keep(dated, topic, values[text])
            elif text in errors:
                self._unread(dated, topic, text, errors[text])

    def _keep(self, dated: DatedRow, topic: Topic, value: Value) -> None:
        kit = None
        if self.columns.kit is not None and topic in TESTS:
            try:
                named = dated.row.cell(self.columns.kit)
                kit = None if is_blank(named) else parse_kit(named)
            except CellError as error:
                self._fault(dated, error, Weight.REFUSAL)
        self.records.by_line[dated.row.line].append(Record(dated, topic, value, kit))

    def _unread(self, dated: DatedRow, topic: Topic, text: str, error: CellError) -> None:
        if isinstance(topic, Parameter):  # the measurement itself tells of it, until a retest
            self._keep(dated, topic, Measured(None, text))
            self._fault(dated, error, Weight.NOTICE)
        else:
            self._fault(dated, error, Weight.of(topic))

    def _pass_over(self, dated: DatedRow, name: str, text: str) -> None:
        parameter = may_measure(name) if any(map(str.isdigit, text)) else None
        if parameter is None:
            self.records.skipped[name] += 1
        else:
            self._fault(dated, unknown_event(name, parameter), Weight.UNCHECKED)

    def _fault(self, dated: DatedRow, error: CellError, weight: Weight) -> None:
        problem, name = error.at(dated.row.line, "value"), dated.row.cell(self.columns.tank)
        self.records.faults.append(Fault(problem, weight, name))


_EVENTS = frozenset(Event)


def _parse(topic: Topic, text: str, header: str) -> Value:
    if topic in TESTS and is_nitrogen(header):
        return parse_reading(text)._replace(as_nitrogen=True)
    return parse_value(topic, text, header)


def _is_nothing(value: Value) -> bool:
    """In a wide log, a change or a dose of 0 is none."""
    return (value.number if isinstance(value, Amount) else value) == 0
