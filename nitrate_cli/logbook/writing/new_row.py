"""New entries become cells, in a table's own layout and style."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from nitrate_cli.logbook.events import REFILLS, Event
from nitrate_cli.logbook.writing.sheet import Place, Sheet
from nitrate_cli.logbook.writing.spelling import FREE_TEXT, guarded
from nitrate_cli.tables.date_style import date_cells
from nitrate_cli.tables.draft import Quoted

_ROWS_SAMPLED = 200
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


class Wanted(NamedTuple):
    """An entry that is ready to be written."""

    event: str  # an Event's value, or a pond's variable
    value: str
    when: datetime
    timed: bool | None  # None for "now": a time is written only where the log keeps times
    note: str = ""
    tank: str = ""  # as the file spells it
    kit: str = ""  # for a kit column
    column: int | None = None  # in a wide table
    call: int = 0

    @property
    def place(self) -> Place:
        return Place(self.when, bool(self.timed), self.tank)


def in_rows(entries: Sequence[Wanted], change_first: bool) -> list[list[Wanted]]:
    """Oldest first. In a wide table, one tank's entries of one moment share a row."""
    rows: list[list[Wanted]] = []
    latest: dict[tuple[Place, int], list[Wanted]] = {}
    for entry in sorted(entries, key=lambda entry: entry.when.date()):
        row = latest.get((entry.place, entry.call)) if entry.column is not None else None
        if row is None or any(each.column == entry.column for each in row):
            rows.append(row := [])
            latest[entry.place, entry.call] = row
        row.append(entry)
    if not change_first:
        return rows
    # On one row, this order would hold only while the option was given.
    parts = ([e for e in row if (e.event in REFILLS) == first] for row in rows for first in (1, 0))
    return [part for part in parts if part]


def row_cells(row: Sequence[Wanted], sheet: Sheet, iso: bool) -> dict[int, str]:
    first, roles = row[0], sheet.roles
    cells = date_cells(sheet.timeline, first.when, first.timed, iso)
    for entry in row:
        cells |= value_cells(entry, sheet)
        if entry.kit and roles.kit is not None:
            cells[roles.kit] = entry.kit
    if roles.tank is not None:
        cells[roles.tank] = first.tank
    if roles.note is not None:
        texts = [e.value for e in row if e.event == Event.NOTE and not roles.is_long]
        notes = dict.fromkeys([*texts, *(entry.note for entry in row)])
        cells[roles.note] = note_cell("; ".join(filter(None, notes)))
    return cells


def value_cells(entry: Wanted, sheet: Sheet) -> dict[int, str]:
    value, roles = entry.value, sheet.roles
    if entry.event not in FREE_TEXT and _has_decimal_commas(sheet):
        value = re.sub(r"(?<=\d)\.(?=\d)", ",", value)
    if roles.event is not None and roles.value is not None:
        return {roles.event: entry.event, roles.value: guarded(value)}
    assert entry.column is not None
    return {entry.column: guarded(value) or ("yes" if entry.event in REFILLS else "")}


def note_cell(note: str) -> str:
    """Unquoted, a note of 2 after a reading of 10 could be 10,2."""
    return Quoted(note) if note[:1].isdecimal() and len(note) < 9 else guarded(note)


def _has_decimal_commas(sheet: Sheet) -> bool:
    dialect = sheet.table.dialect
    return bool(dialect and dialect.separator != ",") and any(
        _DECIMAL_COMMA.fullmatch(cell)
        for row in sheet.table.rows[-_ROWS_SAMPLED:]
        for cell in row.cells
    )
