"""A table as a writer sees it: which cell takes what, and when and whose each row is."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from nitrate_cli.errors import InputError
from nitrate_cli.logbook.columns import find_columns
from nitrate_cli.logbook.sheet import SHARED
from nitrate_cli.logbook.writing.spelling import event_of
from nitrate_cli.tables.cells import Row, is_blank
from nitrate_cli.tables.headers import names_note
from nitrate_cli.tables.name_column import find_name_column
from nitrate_cli.tables.names import by_name, name_key
from nitrate_cli.tables.order import oldest_first
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow, read_timeline


class Roles(NamedTuple):
    """A long table has `event` and `value`, and any other has `wide`."""

    wide: Mapping[int, str]  # each column's event, or a pond's variable
    tank: int | None
    note: int | None
    kit: int | None = None
    event: int | None = None
    value: int | None = None
    unit: int | None = None
    readings: Mapping[int, str] = {}  # a long table's columns of them, which are never written to

    @classmethod
    def of_logbook(cls, table: Table) -> "Roles":
        found = find_columns(table)
        wide = {column: str(event) for event, column in found.events.items()}
        wide |= {column: str(each.parameter) for column, each in found.measured.items()}
        notes = table.candidates("note", names_note)
        note = notes[0] if notes else None
        if found.event is None:
            return cls(wide, found.tank, note, found.kit)
        return cls({}, found.tank, note, found.kit, found.event, found.value, found.unit, wide)

    @classmethod
    def of_pond(cls, table: Table, variables: Mapping[int, str]) -> "Roles":
        notes = table.candidates("note", names_note)
        return cls(variables, find_name_column(table), notes[0] if notes else None)

    @property
    def is_long(self) -> bool:
        return self.event is not None

    @property
    def with_content(self) -> list[int | None]:
        return [self.event, self.value, *self.wide, *self.readings]


class Place(NamedTuple):
    when: datetime
    timed: bool
    tank: str  # empty where the row names none


class Sheet:
    def __init__(self, table: Table, roles: Roles, shares_unnamed: bool = False) -> None:
        """With `shares_unnamed`, as in a settings file, no name is carried down."""
        self.table, self.roles, self._shares_unnamed = table, roles, shares_unnamed
        self.timeline = read_timeline(table, [*roles.with_content, roles.note])
        self.groups = by_name(filterfalse(self._is_for_all, self.timeline.rows), roles.tank)
        if for_all := list(filter(self._is_for_all, self.timeline.rows if table.carried else ())):
            self.groups[""] = for_all
        self.rows = {row.line: row for row in table.rows}
        self.places = {
            dated.row.line: Place(dated.when, dated.timed, name)
            for name, group in self.groups.items()
            for dated in group
        }

    @property
    def is_text(self) -> bool:
        """Whether its rows are the file's own lines, and so can be changed."""
        return self.table.dialect is not None and not self.table.pivoted

    @property
    def width(self) -> int:
        return len(self.table.header.cells)

    @property
    def iso_choices(self) -> tuple[bool, ...]:
        """A new date follows the others, unless that would settle their order by a guess."""
        is_open = any(problem.field == "date_order" for problem in self.timeline.problems)
        return (True,) if is_open else (False, True)

    @cached_property
    def tanks(self) -> dict[str, list[DatedRow]]:
        """The rows that bear on each tank, shared ones included."""
        shared = self.groups.get("", []) if any(self.groups) else []
        return {
            name_key(name): [*shared, *rows]
            for name, rows in self.groups.items()
            if name or not shared
        }

    def order(self, tank: str) -> list[int]:
        """The lines of one of `tanks`, in the order in which they are read."""
        rows = [dated for dated in self.tanks.get(tank, ()) if self.has_content(dated.row)]
        return [dated.row.line for dated in oldest_first(sorted(rows, key=lambda d: d.row.line))]

    @cached_property
    def needs_date_order(self) -> bool:
        """Whether its dates would read otherwise without `--date-order`."""
        if self.table.options.date_order is None:
            return False
        unaided = replace(self.table, options=replace(self.table.options, date_order=None))
        try:
            other = Sheet(unaided, self.roles, self._shares_unnamed)
            return other.places != self.places or other.iso_choices != self.iso_choices
        except InputError:
            return True

    def has_content(self, row: Row) -> bool:
        return not all(is_blank(row.cell(column)) for column in self.roles.with_content)

    def _is_for_all(self, dated: DatedRow) -> bool:
        """A setting with no name takes none from the row above."""
        row, roles = dated.row, self.roles
        if row.line not in self.table.carried:
            return False
        events = [event for at, event in roles.wide.items() if not is_blank(row.cell(at))]
        if roles.is_long:
            events = [event_of(row.cell(roles.event))]
        return self._shares_unnamed or (bool(events) and SHARED.issuperset(events))
