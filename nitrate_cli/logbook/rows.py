"""A row of either layout becomes the events that it records."""

from collections.abc import Callable
from datetime import date, datetime, time
from functools import lru_cache, partial
from math import inf

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.columns import Columns
from nitrate_cli.logbook.events import (
    HABITS,
    REFILLS,
    SETTINGS,
    TESTS,
    Event,
    Topic,
    event_named,
    may_measure,
    parse_event,
    unknown_event,
    with_its_value,
)
from nitrate_cli.logbook.habits import Routine
from nitrate_cli.logbook.headers import is_after_change, is_nitrogen
from nitrate_cli.logbook.kits import parse_kit
from nitrate_cli.logbook.measurements import Measured, parse_measurement, usual_unit
from nitrate_cli.logbook.parameters import DEADLY, Parameter, danger
from nitrate_cli.logbook.quantities import Quantity
from nitrate_cli.logbook.readings import parse_reading
from nitrate_cli.logbook.records import Fault, Record, Records, Weight
from nitrate_cli.logbook.refill_columns import refill_parser
from nitrate_cli.logbook.spellings import short_for
from nitrate_cli.logbook.values import Value, parse_value
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import Reason, Row, cells_of, is_blank, starts_with_number
from nitrate_cli.tables.numbers import is_number
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow
from nitrate_cli.words import listed


def read_records(
    table: Table, rows: list[DatedRow], columns: Columns, change_first: bool, latest: date
) -> Records:
    """Whatever is said to have happened after the `latest` day is a fault."""
    reader = _Reader(table, columns, {dated.row.line: [] for dated in rows})
    reader.read_wide(rows, change_first)
    if columns.event is not None:
        reader.read_long(rows)
    reader.account_for_the_rest()
    last_moment = datetime.combine(latest, time.max)
    for dated in rows:
        if dated.when > last_moment:
            reader.drop_as_future(dated)
    return reader.records


class _Reader:
    def __init__(self, table: Table, columns: Columns, by_line: dict[int, list[Record]]) -> None:
        self.table, self.columns = table, columns
        self.records = Records(by_line, [], {}, {})

    def read_wide(self, rows: list[DatedRow], change_first: bool) -> None:
        header, events = self.table.header, self.columns.events
        plain = [dated.row for dated in rows]
        for column, quantity in self.columns.measured.items():
            cells = cells_of(plain, column)
            unit = usual_unit(quantity, set(cells))
            parse = partial(_measure, quantity, unit, column)
            self._read_column(rows, cells, quantity.parameter, parse)
        self._put_worst_last()
        change_first |= is_after_change(header.cell(events.get(Event.TANK_TEST)))
        for event in sorted(events, key=lambda event: change_first and event is Event.TANK_TEST):
            cells, name = cells_of(plain, events[event]), header.cell(events[event])
            if self.columns.event is not None:
                cells = [
                    cell * (not self._has_test(row)) for cell, row in zip(cells, plain, strict=True)
                ]
            if event in REFILLS:
                parser = refill_parser(event, name, cells, rows, self.columns.tank)
            else:
                parser = partial(_parse, event, header=name)
            self._read_column(rows, cells, event, parser)

    def account_for_the_rest(self) -> None:
        faulted = {fault.problem.line for fault in self.records.faults}
        for line, found in self.records.by_line.items():
            if found:
                self.records.passed_over.pop(line, None)
            elif line not in faulted:  # it has no value, or only amounts of zero
                self.records.passed_over.setdefault(line, Reason.NOTHING)

    def read_long(self, rows: list[DatedRow]) -> None:
        """Rows that repeat an earlier one's cells repeat its record."""
        plain, columns = [dated.row for dated in rows], self.columns
        read = (columns.event, columns.value, columns.unit, columns.kit)
        texts = zip(*(cells_of(plain, at) for at in read if at is not None), strict=True)
        known: dict[tuple[str, ...], Record] = {}
        for dated, found, cells in zip(rows, self.records.by_line.values(), texts, strict=True):
            if like := known.get(cells):
                found.append(Record._make((dated, like.event, like.value, like.kit, None)))
                continue
            records, faults = len(found), len(self.records.faults)
            self._read_long_row(dated)
            if len(found) > records and len(self.records.faults) == faults:
                known[cells] = found[-1]

    def _read_long_row(self, dated: DatedRow) -> None:
        row, columns = dated.row, self.columns
        name, text = row.cell(columns.event), row.cell(columns.value)
        if is_blank(text) and not name:
            return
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
            was_none = topic in HABITS and text not in ("", "?")  # as N/A says
            if was_none or topic in TESTS or isinstance(topic, Parameter):
                self._without_value(dated, topic, text)
                return
            text = text if topic is Event.LIMIT else ""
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

    def _has_test(self, row: Row) -> bool:
        """As its event and value, so that a nitrate column beside them only repeats it."""
        name, text = row.cell(self.columns.event), row.cell(self.columns.value)
        return event_named(name) in TESTS and not is_blank(text)

    def _put_worst_last(self) -> None:
        """Of two ammonia columns, the lower must not pass for a retest."""
        deadly = [q.parameter for q in self.columns.measured.values() if q.parameter in DEADLY]
        if len(set(deadly)) < len(deadly):
            for found in self.records.by_line.values():
                found.sort(key=_danger)

    def _read_column(
        self, rows: list[DatedRow], cells: list[str], topic: Topic, parse: Callable[[str], Value]
    ) -> None:
        """Each distinct text is read once."""
        values, errors = {}, {}
        for text in set(cells):
            try:
                if not is_blank(text) and not _is_nothing(value := parse(text)):
                    values[text] = value
            except CellError as error:
                errors[text] = error
        has_kits = self.columns.kit is not None and topic in TESTS
        for dated, found, text in zip(rows, self.records.by_line.values(), cells, strict=True):
            if text in values:
                kit = self._own_kit(dated) if has_kits else None
                found.append(Record._make((dated, topic, values[text], kit, None)))
            elif text in errors:
                self._unread(dated, topic, text, errors[text])

    def _keep(self, dated: DatedRow, topic: Topic, value: Value) -> None:
        kit = self._own_kit(dated) if self.columns.kit is not None and topic in TESTS else None
        self.records.by_line[dated.row.line].append(Record(dated, topic, value, kit))

    def _own_kit(self, dated: DatedRow) -> Kit | None:
        named = dated.row.cell(self.columns.kit)
        try:
            return None if is_blank(named) else parse_kit(named)
        except CellError as error:
            self._fault(dated, error, Weight.REFUSAL)
            return None

    def _unread(self, dated: DatedRow, topic: Topic, text: str, error: CellError) -> None:
        if isinstance(topic, Parameter):  # the measurement itself tells of it, until a retest
            self._keep(dated, topic, Measured(None, text))
            self._fault(dated, error, Weight.NOTICE)
        else:
            self._fault(dated, error, Weight.of(topic))

    def _without_value(self, dated: DatedRow, topic: Topic, text: str) -> None:
        note = dated.row.cell(self.columns.notes[0]) if self.columns.notes else ""
        if is_number(note) and not text:
            what = f"the {topic} has no value, and {quoted(note)} is its note."
            error = CellError(what, "Move the number to the value's column.", Code.MISSING)
            self._fault(dated, error, Weight.of(topic))

    def _pass_over(self, dated: DatedRow, name: str, text: str) -> None:
        """An event that is not ours is skipped, unless it may hold a reading that matters."""
        if likely := with_its_value(name) or _may_be_reading(name, text):
            weight = min(Weight.of(likely), Weight.UNCHECKED)
            self._fault(dated, unknown_event(name, likely), weight)
        elif starts_with_number(name) and (swapped := event_named(text)):
            what = f"the event {quoted(text)} and its value {quoted(name)} have changed places."
            error = CellError(what, "Swap them.", Code.AMBIGUOUS, "event")
            self._fault(dated, error, min(Weight.of(swapped), Weight.UNCHECKED))
        elif (meant := short_for(name)) and starts_with_number(text):
            what = f"the event {quoted(name)} could be {listed(meant, 'or')}."
            error = CellError(what, "Write its name in full.", Code.AMBIGUOUS, "event")
            self._fault(dated, error, Weight.UNCHECKED)
        elif not (is_blank(text) and self.records.by_line[dated.row.line]):
            self.records.skipped.setdefault(name, []).append(dated.row.line)
            self.records.passed_over[dated.row.line] = Reason.OTHER_EVENT

    def _fault(self, dated: DatedRow, error: CellError, weight: Weight) -> None:
        problem, name = error.at(dated.row.line, "value"), dated.row.cell(self.columns.tank)
        self.records.faults.append(Fault(problem, weight, name))


_EVENTS = frozenset(Event)
_CHORES = ("add", "dos", "replac", "install", "clean", "bought", "order")


@lru_cache(maxsize=4096)
def _parse(topic: Topic, text: str, header: str) -> Value:
    if topic in TESTS and is_nitrogen(header):
        return parse_reading(text)._replace(as_nitrogen=True)
    return parse_value(topic, text, header)


def _may_be_reading(name: str, text: str) -> Parameter | None:
    """`ammonia spike, up to 4` may be one, and `oxygen stone, added 2` is not."""
    has_level = any(map(str.isdigit, text)) and not text.lower().startswith(_CHORES)
    return may_measure(name) if has_level else None


def _measure(quantity: Quantity, unit: str, column: int, text: str) -> Measured:
    return parse_measurement(text, quantity, unit)._replace(column=column)


def _danger(record: Record) -> float:
    level = record.value.value if isinstance(record.value, Measured) else None
    return danger(record.event, level) if record.event in DEADLY else -inf


def _is_nothing(value: Value) -> bool:
    """In a wide log, a change or a dose of 0 is none."""
    return (value.number if isinstance(value, Amount) else value) == 0
