"""The entries of a log as they are written, each with an id that holds only while it does."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from nitrate_cli.errors import Code, Problem, refusal
from nitrate_cli.logbook.events import REFILLS, Event
from nitrate_cli.logbook.writing.sheet import Place
from nitrate_cli.logbook.writing.snapshot import LOG, Snapshot, Spot
from nitrate_cli.logbook.writing.spelling import event_of, one_line, unguarded
from nitrate_cli.tables.cells import Row, is_blank
from nitrate_cli.tables.dates import iso_text
from nitrate_cli.tables.draft import Draft
from nitrate_cli.tables.names import same_name
from nitrate_cli.tables.order import oldest_first

_SAME_TIME = timedelta(minutes=10)


class Logged(NamedTuple):
    """A row of a long log, or one cell of a wide row."""

    id: str
    date: str  # as in 2026-03-14 or 2026-03-14 18:30; as written where it cannot be read
    tank: str  # empty where the row holds for every tank
    event: str
    value: str
    note: str
    when: datetime | None
    file: str
    line: int
    problem: Problem | None = None


class Listing:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._drafts: dict[int, Draft] = {}
        self._alike: dict[tuple[int, Place | None], dict[str, list[int]]] = {}

    def newest_first(self, tank: str | None) -> Iterator[Logged]:
        """Rows with no readable date lead, so that they are seen."""
        dated: list[tuple[int, Spot]] = []
        for file, sheet in sorted(self._snapshot.sheets.items(), reverse=True):
            rows = [d for d in sheet.timeline.rows if self._is_of(Spot(file, d.row.line), tank)]
            dated += [(d.when.toordinal(), Spot(file, d.row.line)) for d in oldest_first(rows)]
        undated = [row for row in self._undated() if self._is_of(row, tank)]
        for row in reversed([*(row for _, row in sorted(dated, key=lambda d: d[0])), *undated]):
            yield from map(self.entry, reversed(self.spots(row)))

    def spots(self, row: Spot) -> list[Spot]:
        """One for each of a row's entries."""
        sheet = self._snapshot.sheets[row.file]
        cells = sheet.rows.get(row.line)
        if cells is None and row not in self._snapshot.unread:
            return []
        filled = [at for at in sorted(sheet.roles.wide) if cells and not is_blank(cells.cell(at))]
        return [row._replace(column=at) for at in filled] or [row]

    def is_repeat(self, spot: Spot) -> bool:
        """Whether its tank has the same entry elsewhere, at nearly the same time."""
        sheet = self._snapshot.sheets[spot.file]
        roles, own, row = sheet.roles, sheet.places[spot.line], sheet.rows[spot.line]
        column = next(at for at in (spot.column, roles.value, roles.note) if at is not None)
        return any(
            (other := sheet.rows[line]).cell(column) == row.cell(column)
            and event_of(other.cell(roles.event)) == event_of(row.cell(roles.event))
            for line, place in sheet.places.items()
            if abs(place.when - own.when) < _SAME_TIME
            if place.tank == own.tank and line != spot.line
        )

    def entries(self, spots: Iterable[Spot]) -> list[Logged]:
        return [self.entry(spot) for spot in spots]

    def entry(self, spot: Spot) -> Logged:
        sheet, row = self._snapshot.sheets[spot.file], self._row(spot)
        roles, place = sheet.roles, sheet.places.get(spot.line)
        note = self._typed(spot, roles.note)
        if spot.line not in sheet.rows:
            event, value = "", row.cell(0)
        elif spot.column is not None:
            event, value = roles.wide[spot.column], row.cell(spot.column)
        elif roles.is_long:
            event, value = event_of(row.cell(roles.event)), self._typed(spot, roles.value)
            value += f" {row.cell(roles.unit)}".rstrip() if value[-1:].isdigit() else ""
            held = [f"{name} {row.cell(at)}" for at, name in roles.readings.items() if row.cell(at)]
            if held and not value and event not in REFILLS:
                event, value = "", ", ".join(held)
        else:
            event, value, note = (Event.NOTE.value if note else ""), note, ""
        written = row.cell(sheet.timeline.date_column) if spot.line in sheet.rows else ""
        return Logged(
            self.id(spot),
            iso_text(place.when, place.timed) if place else written,
            self._tank(spot) or ("" if self._snapshot.names else self._snapshot.unnamed),
            event,
            value,
            note,
            place.when if place else None,
            sheet.table.source,
            spot.line,
            self._problem(spot, value),
        )

    def id(self, spot: Spot) -> str:
        """Identical rows are numbered and counted, so that a double tap removes only one."""
        twins = self._twins(spot)
        column = "r" if spot.column is None else spot.column
        return f"{self._digest(spot)}-{column}-{twins.index(spot.line) + 1}-{len(twins)}"

    def find(self, id: str) -> Spot:
        for spot in self._spots_like([id]):
            if self.id(spot) == id:
                return spot
        what, remedy = "that entry is no longer as it was.", "Look at the entries again."
        raise refusal(self._snapshot.source, what, remedy, code=Code.CONFLICT)

    def found_again(self, ids: Sequence[str]) -> list[Logged]:
        """Those that are still there, even if they have since been given twins."""
        found = {self.id(spot).rpartition("-")[0]: spot for spot in self._spots_like(ids)}
        return self.entries(filter(None, (found.get(id.rpartition("-")[0]) for id in ids)))

    def row_at(self, line: int) -> Spot:
        log, row = self._snapshot.sheets[LOG], Spot(LOG, line)
        if line <= log.table.header.line or not self.spots(row):
            what, remedy = "no row of entries starts at this line.", "Check the line's number."
            raise refusal(self._snapshot.source, what, remedy, line, Code.MISSING, "line")
        return row

    def _spots_like(self, ids: Sequence[str]) -> Iterator[Spot]:
        digests = {id.partition("-")[0] for id in ids}
        for row in self._all_rows:
            if self._digest(row) in digests:
                yield from self.spots(row)

    @cached_property
    def _all_rows(self) -> list[Spot]:
        sheets = self._snapshot.sheets
        dated = (Spot(file, line) for file in sheets for line in sheets[file].places)
        return sorted([*dated, *self._undated()])

    @cached_property
    def _by_place(self) -> dict[tuple[int, Place | None], list[int]]:
        lines: dict[tuple[int, Place | None], list[int]] = {}
        for file, sheet in self._snapshot.sheets.items():
            for line, place in sheet.places.items():
                lines.setdefault((file, place), []).append(line)
        for row in self._undated():
            lines.setdefault((row.file, None), []).append(row.line)
        return lines

    def _twins(self, spot: Spot) -> list[int]:
        """The lines of the rows that are just like this one, itself among them."""
        at = spot.file, self._snapshot.sheets[spot.file].places.get(spot.line)
        if at not in self._alike:
            self._alike[at] = {}
            for line in self._by_place.get(at, ()):
                self._alike[at].setdefault(self._text(Spot(spot.file, line)), []).append(line)
        return self._alike[at].get(self._text(spot), [spot.line])

    def _undated(self) -> list[Spot]:
        sheets = self._snapshot.sheets
        return [
            row
            for row in sorted(self._snapshot.unread)
            if row.file in sheets and row.line not in sheets[row.file].places
            if row.line > sheets[row.file].table.header.line
        ]

    def _text(self, spot: Spot) -> str:
        return "\t".join(self._row(spot).cells).rstrip("\t")

    def _digest(self, spot: Spot) -> str:
        when, _, tank = self._snapshot.sheets[spot.file].places.get(spot.line, ("", "", ""))
        return hashlib.sha256(
            f"{spot.file} {when} {tank}\n{self._text(spot)}".encode()
        ).hexdigest()[:16]

    def _row(self, spot: Spot) -> Row:
        """One that could not even be split into cells is given as one."""
        sheet = self._snapshot.sheets[spot.file]
        if row := sheet.rows.get(spot.line):
            return row
        text = self._draft(spot.file).text(spot.line) if sheet.table.dialect else ""
        return Row(spot.line, [one_line(text)])

    def _typed(self, spot: Spot, column: int | None) -> str:
        """The reader tidies look-alike characters, which a note should keep."""
        sheet = self._snapshot.sheets[spot.file]
        cell = sheet.rows[spot.line].cell(column) if spot.line in sheet.rows else ""
        if cell and column is not None and sheet.is_text and not _is_number(cell):
            cell = one_line(self._draft(spot.file).typed(spot.line, column)) or cell
        return unguarded(cell)

    def _draft(self, file: int) -> Draft:
        if file not in self._drafts:
            self._drafts[file] = self._snapshot.draft(file)
        return self._drafts[file]

    def _tank(self, spot: Spot) -> str:
        place = self._snapshot.sheets[spot.file].places.get(spot.line)
        if place:
            return place.tank
        name = self._row(spot).cell(self._snapshot.sheets[spot.file].roles.tank)
        return next((known for known in self._snapshot.names if same_name(known, name)), "")

    def _is_of(self, row: Spot, tank: str | None) -> bool:
        return tank is None or (name := self._tank(row)) in ("", tank) or same_name(name, tank)

    def _problem(self, spot: Spot, value: str) -> Problem | None:
        """In a wide row, a problem that quotes one of the cells is that cell's alone."""
        row = Spot(spot.file, spot.line)
        for problem in self._snapshot.unread.get(row, ()):
            cells = (self._row(row).cell(each.column) for each in self.spots(row))
            blamed = [cell for cell in cells if cell and f'"{cell}"' in problem.what]
            if value in blamed or not blamed:
                return problem
        return None


def _is_number(cell: str) -> bool:
    return cell.replace(".", "", 1).isdecimal()
