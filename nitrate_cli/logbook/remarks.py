"""What the remarks in a table's rows say about its readings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nitrate_cli.errors import Code, Problem, quoted
from nitrate_cli.logbook.columns import Columns
from nitrate_cli.logbook.events import REFILLS, Event, Topic, event_named, is_reading
from nitrate_cli.logbook.notes import levels_in
from nitrate_cli.logbook.records import Fault, Record, Records, Weight
from nitrate_cli.tables.cells import Row, name_key
from nitrate_cli.tables.headers import names_note
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow, Timeline

_OF_ANY_TEXT = (Event.NOTE, Event.STOCK_CHANGE)
_WORD = r"[^\W\d_]{2}"
_LONGEST_NAME = 20
_OF_THE_TAP = r"(?i)(?:test(?:ed|ing)? |from |of |the )*tap ?(?:water)?(?: test\w*| sample)?\W*"


class Remark(NamedTuple):
    dated: DatedRow
    text: str
    label: str  # the name in the cell before it, or else its header


def find_remarks(
    table: Table, columns: Columns, timeline: Timeline, records: Records
) -> list[Remark]:
    """They get typed in any column, beyond the last, and on lines of their own."""
    width, by_line = len(table.header.cells), records.by_line
    telling = {
        text
        for column in (*columns.notes, *columns.unused(table))
        for text in set(table.cells(column))
        if re.search(_WORD, text)
        if levels_in(text) or _is_a_name(text) or re.fullmatch(_OF_THE_TAP, text)
    }
    rows = [
        dated
        for dated, found in zip(timeline.rows, by_line.values(), strict=True)
        if not found
        or found[-1].event in _OF_ANY_TEXT
        or len(cells := dated.row.cells) > width
        or (telling and not telling.isdisjoint(cells))
    ]
    return [
        Remark(dated, text, label)
        for dated in rows + timeline.idle
        for text, label in _free_cells(table.header, dated.row, columns)
    ]


def keep_levels(remarks: list[Remark], records: Records) -> list[DatedRow]:
    """Record the levels that they give, and return the rows that were idle until now."""
    woken = []
    for dated, text, label in remarks:
        for level in levels_in(text, label):
            if dated.row.line not in records.by_line:
                woken.append(dated)
            records.by_line.setdefault(dated.row.line, []).append(Record(dated, Event.NOTE, level))
    return woken


def tests_of_the_tap(remarks: list[Remark], records: Records, tank: int | None) -> Iterator[Fault]:
    """A row that is noted as "tap water" must not pass for the tank's retest."""
    doubted = {
        dated.row.line: text
        for dated, text, label in remarks
        if names_note(label) and re.fullmatch(_OF_THE_TAP, text)
    }
    newest: dict[tuple[str, Topic], DatedRow] = {}
    for found in records.by_line.values() if doubted else ():
        for dated, event, *_ in found:
            key = name_key(dated.row.cell(tank)), event
            if is_reading(event) and dated.when >= newest.get(key, dated).when:
                newest[key] = dated
    for (_, event), (_, _, row) in newest.items():
        if row.line in doubted and all(r.event not in REFILLS for r in records.by_line[row.line]):
            problem = Problem(
                f"the row is noted as {quoted(doubted[row.line])}, but is read as the tank's.",
                'Log the tap\'s nitrate as a "tap test" and remove the rest, or reword the note.',
                row.line,
                Code.AMBIGUOUS,
                "value",
            )
            yield Fault(problem, min(Weight.of(event), Weight.UNCHECKED), row.cell(tank))


def _is_a_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and event_named(text) is not None


def _free_cells(header: Row, row: Row, columns: Columns) -> Iterator[tuple[str, str]]:
    read = {columns.tank, columns.kit, *columns.events.values(), *columns.measured}
    if event_named(row.cell(columns.event)) not in (None, *_OF_ANY_TEXT):
        read.add(columns.value)
    name = ""
    for column, text in enumerate(row.cells):
        if not text:
            continue
        is_worded = column not in read and re.search(_WORD, text) is not None
        if is_worded or (name and column not in read):
            yield text, name or header.cell(column)
        name = text if column == columns.event or (is_worded and _is_a_name(text)) else ""
