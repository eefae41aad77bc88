"""A row of either layout becomes the events that it records."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from nitrate_cli.errors import CellError, Problem, quoted
from nitrate_cli.logbook.amounts import Amount, parse_amount, parse_size
from nitrate_cli.logbook.columns import Columns, is_after_change, is_nitrogen
from nitrate_cli.logbook.events import TESTS, Event, parse_event
from nitrate_cli.logbook.kits import parse_kit
from nitrate_cli.logbook.readings import parse_reading
from nitrate_cli.logbook.settings import Limit, parse_limit, parse_source
from nitrate_cli.model.kit import Kit, Reading
from nitrate_cli.tables.cells import Row, is_blank, to_number
from nitrate_cli.tables.timeline import DatedRow

Value = Reading | Amount | Kit | Limit | float | str | None


class Record(NamedTuple):
    """An event as written, before the tank's settings give it a meaning."""

    dated: DatedRow
    event: Event
    value: Value
    kit: Kit | None = None  # this row's own


class Records(NamedTuple):
    by_line: dict[int, list[Record]]
    problems: list[Problem]
    skipped: Counter[str]  # events that are not ours


def read_records(
    rows: list[DatedRow], header: Row, columns: Columns, change_first: bool
) -> Records:
    records = Records({}, [], Counter())
    change_first |= is_after_change(header.cell(columns.events.get(Event.TANK_TEST)))
    order = sorted(columns.events, key=lambda event: change_first and event is Event.TANK_TEST)
    wide = [(event, columns.events[event], header.cell(columns.events[event])) for event in order]
    nitrogen = {event for event, _, name in wide if event in TESTS and is_nitrogen(name)}
    for dated in rows:
        row, found = dated.row, records.by_line.setdefault(dated.row.line, [])
        cells = (
            [(event, row.cell(at), name) for event, at, name in wide if not is_blank(row.cell(at))]
            if wide
            else _long_cell(row, columns, records)
        )
        for event, text, name in cells:
            try:
                value = parse_value(event, text, name)
                own_kit = row.cell(columns.kit) if event in TESTS else ""
                kit = None if is_blank(own_kit) else parse_kit(own_kit)
            except CellError as error:
                records.problems.append(error.at(row.line))
                continue
            if event in nitrogen and isinstance(value, Reading):
                value = value._replace(as_nitrogen=True)
            if not (wide and (value.number if isinstance(value, Amount) else value) == 0):
                found.append(Record(dated, event, value, kit))
    return records


def _long_cell(row: Row, columns: Columns, records: Records) -> Iterator[tuple[Event, str, str]]:
    name, text, unit = row.cell(columns.event), row.cell(columns.value), row.cell(columns.unit)
    try:
        if not name:
            raise CellError(f"the value {quoted(text)} has no event.", 'Name one: "tank test".')
        event = parse_event(name)
    except CellError as error:
        records.problems.append(error.at(row.line))
        return
    if event is None:
        records.skipped[name] += 1
    elif not is_blank(text):
        yield event, f"{text} {unit}" if unit and text[-1].isdigit() else text, ""
    elif event not in TESTS:
        yield event, "", ""


def parse_value(event: Event, text: str, header: str = "") -> Value:
    match event:
        case Event.TANK_TEST | Event.TAP_TEST:
            return parse_reading(text)
        case Event.WATER_CHANGE | Event.TOP_UP:
            return parse_amount(text, event, header)
        case Event.DOSE:
            return _parse_dose(text)
        case Event.STOCK_CHANGE:
            return text
        case Event.KIT:
            return parse_kit(text)
        case Event.SOURCE:
            return parse_source(text)
        case Event.WATER_HEIGHT | Event.VOLUME:
            return parse_size(text, event)
        case Event.LIMIT:
            return parse_limit(text)


def _parse_dose(text: str) -> float:
    number = text.lower().lstrip("+~").removesuffix("no3").strip()
    ppm = to_number(number.removesuffix("ppm").removesuffix("mg/l").strip())
    if ppm is None or not 0 <= ppm <= 1000:
        raise CellError(
            f"the dose {quoted(text)} cannot be read.",
            "Write how far it raises the tank's nitrate, as in 5 ppm (1,000 at most).",
        )
    return ppm
