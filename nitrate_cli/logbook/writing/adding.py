"""Entries are added to a log and its settings file, as they would then be."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, InputError, Problem, quoted
from nitrate_cli.logbook.events import REFILLS, TESTS, Event
from nitrate_cli.logbook.events import SETTINGS as SETTING_EVENTS
from nitrate_cli.logbook.writing import naming
from nitrate_cli.logbook.writing.inserting import insert_rows
from nitrate_cli.logbook.writing.new_row import Wanted, in_rows
from nitrate_cli.logbook.writing.overrides import settings_to_store
from nitrate_cli.logbook.writing.routing import Finder, route
from nitrate_cli.logbook.writing.snapshot import LOG, SETTINGS, Snapshot, Spot
from nitrate_cli.logbook.writing.spelling import guarded, one_line, spelled
from nitrate_cli.logbook.writing.widening import header_for, long_header, with_columns, with_names
from nitrate_cli.tables.cells import is_blank, tidy
from nitrate_cli.tables.names import same_name
from nitrate_cli.words import listed


class Given(NamedTuple):
    """An entry in the keeper's words, with its date settled."""

    event: str
    value: str
    when: datetime
    timed: bool | None
    note: str
    tank: str
    call: int = 0  # which of several callers gave it


class Terms(NamedTuple):
    find_variable: Finder | None = None  # for a pond's table
    read_only: Problem | None = None  # why the log itself cannot be changed
    overrides: Mapping[Event, str] = {}
    change_first: bool = False
    is_new: bool = False
    new_tank: bool = False  # a name is meant, however like another it is
    new_columns: bool = False


class Addition(NamedTuple):
    after: Snapshot
    spots: dict[Spot, int]  # where each entry went, and its call
    notices: list[str]


def add_entries(before: Snapshot, given: Sequence[Given], terms: Terms) -> Addition:
    adding = _Adding(before, terms)
    for entry in given:
        adding.name_tank(tidy(one_line(entry.tank)))
    return adding.add(given)


def appended_in_turn(
    before: Snapshot, after: Snapshot, calls: Mapping[Spot, int]
) -> list[tuple[bytes, bytes]] | None:
    """The files after each call, provided that the calls only appended lines, one after another."""
    old, new = before.files[LOG], after.files[LOG]
    by_line = [
        call for _, call in sorted({spot.line: call for spot, call in calls.items()}.items())
    ]
    is_plain = new.startswith(old) and b"\0" not in new[len(old) :]  # UTF-16 splits otherwise
    if (
        not is_plain
        or before.files[SETTINGS] != after.files[SETTINGS]
        or by_line != sorted(by_line)
    ):
        return None
    lines = new[len(old) :].splitlines(keepends=True)
    ends = list(accumulate(map(len, lines), initial=len(old)))[-len(by_line) :]
    last_ends = dict(zip(by_line, ends, strict=True))
    return [(new[:end], after.files[SETTINGS]) for end in last_ends.values()]


class _Adding:
    def __init__(self, log: Snapshot, terms: Terms) -> None:
        self.log, self.terms = log, terms
        self.names = list(log.names)
        self.notices: list[str] = []

    def name_tank(self, wanted: str) -> None:
        """Make room for a name that is new."""
        sheet, first = self.log.sheets[LOG], self.log.unnamed
        if not wanted or naming.known_name(wanted, self.names):
            return
        has_rows = not self.names and any(each.rows for each in self.log.sheets.values())
        is_unnamed = has_rows or (not self.names and sheet.roles.tank is None)
        if is_unnamed and same_name(wanted, first):
            return
        try:
            if is_blank(wanted):
                raise CellError(f"{quoted(wanted)} reads as no name.", "Choose another.")
            if not self.terms.new_tank:
                naming.refuse_misspelling(wanted, [first] if is_unnamed else self.names)
        except CellError as error:
            raise self._refusal(error.at(None, "tank")) from None
        if is_unnamed:
            self._name_the_first(wanted, first if has_rows else "")
        if self.names:
            self.notices.append(f"{quoted(wanted)} is new to this file.")
        self.names.append(guarded(wanted))

    def add(self, given: Sequence[Given]) -> Addition:
        routed = self._routed(given)
        if lacking := self._lacking_columns(routed[LOG]):
            self._add_columns(lacking)
            routed = self._routed(given)
            if lacking := self._lacking_columns(routed[LOG]):
                what = f"a column headed {quoted(lacking[0])} would not be read."
                raise self._refusal(Problem(what, "Name it otherwise.", field="event"))
        self._store_overrides(routed)
        spots: dict[Spot, int] = {}
        for file in (SETTINGS, LOG):
            if routed[file]:
                self._prepare(file, routed[file])
                rows = in_rows(routed[file], self.terms.change_first)
                self.notices += _order_notices(rows)
                self.log, added = insert_rows(self.log, file, rows)
                spots |= added
        return Addition(self.log, spots, self.notices)

    def _routed(self, given: Sequence[Given]) -> dict[int, list[Wanted]]:
        sheet, problems = self.log.sheets[LOG], []
        routed: dict[int, list[Wanted]] = {LOG: [], SETTINGS: []}
        kit = self.terms.overrides.get(Event.KIT, "") if sheet.roles.kit is not None else ""
        for entry in given:
            try:
                event, value, beside, column = route(
                    entry.event, entry.value, sheet, self.terms.find_variable
                )
                tank = self._tank(tidy(one_line(entry.tank)), event)
            except CellError as error:
                problems.append(error.at(None, "value"))
                continue
            if self.terms.read_only and not beside:
                problems.append(self.terms.read_only)
            own_kit = spelled(Event.KIT, kit) if event in TESTS else ""
            note, column = one_line(entry.note), None if beside else column
            wanted = Wanted(
                event, value, entry.when, entry.timed, note, tank, own_kit, column, entry.call
            )
            routed[SETTINGS if beside else LOG].append(wanted)
        if problems:
            raise self._refusal(*problems)
        return routed

    def _tank(self, wanted: str, event: str) -> str:
        if wanted:
            return naming.known_name(wanted, self.names) or ""
        is_shared = len(self.names) > 1 and event in SETTING_EVENTS
        return "" if is_shared else naming.only_name(self.names)

    def _lacking_columns(self, entries: Sequence[Wanted]) -> list[str]:
        roles = self.log.sheets[LOG].roles
        lacking = [header_for(e.event) for e in entries if e.column is None and not roles.is_long]
        if roles.note is None and any(entry.note for entry in entries):
            lacking.append("note")
        return list(dict.fromkeys(lacking))

    def _add_columns(self, headers: list[str]) -> None:
        sheet, named = self.log.sheets[LOG], listed(map(quoted, headers))
        if not (self.terms.new_columns or self.terms.is_new):
            known = [sheet.table.header.cell(column) for column in sheet.roles.wide]
            among = f" It has {listed(map(quoted, known))}." if self.log.is_pond else ""
            field = "note" if headers == ["note"] else "event"
            what = f"the file has no column for {named}.{among}"
            remedy = f"Give --new-columns to add {named} to its header."
            raise self._refusal(Problem(what, remedy, None, Code.MISSING, field))
        self.log = with_columns(self.log, LOG, headers)
        if not self.terms.is_new:
            self.notices.append(f"The header now also has {named}.")

    def _name_the_first(self, second: str, first: str) -> None:
        if self.terms.read_only:
            raise self._refusal(self.terms.read_only)
        if first and not self.terms.new_columns:
            what = f"the file names no tanks, so it has no place for a tank {quoted(second)}."
            remedy = (
                "Leave --tank out, or start another file. To keep both in this one, give "
                f"--new-columns: the rows so far are then named {quoted(first)}."
            )
            raise self._refusal(Problem(what, remedy, None, Code.UNKNOWN, "tank"))
        for file in self.log.sheets:
            self.log = with_names(self.log, file, first)
        if first:
            self.names.append(guarded(first))
            self.notices.append(f"The rows so far are now named {quoted(first)}.")

    def _store_overrides(self, routed: dict[int, list[Wanted]]) -> None:
        sheet, entries = self.log.sheets[LOG], [*routed[LOG], *routed[SETTINGS]]
        try:
            stored = list(
                settings_to_store(self.terms.overrides, entries, self.log, self.terms.is_new)
            )
        except CellError as error:
            raise self._refusal(error.at(None)) from None
        routed[LOG if sheet.roles.is_long and sheet.is_text else SETTINGS][:0] = stored
        self.notices += dict.fromkeys(
            f"The {each.event} {quoted(each.value)} is now stored, and holds from here on."
            for each in stored
        )

    def _prepare(self, file: int, entries: Sequence[Wanted]) -> None:
        """The settings file is ours, so it gets what it lacks unasked."""
        if file == LOG:
            return
        if file not in self.log.sheets:
            if self.log.files[file].strip():
                raise self._refusal(*(p for p in self.log.problems if p.source))
            self.log = self.log.with_file(file, long_header(named=bool(self.names)))
        roles = self.log.sheets[file].roles
        lacking = ["tank"] * (roles.tank is None and any(entry.tank for entry in entries))
        lacking += ["note"] * (roles.note is None and any(entry.note for entry in entries))
        if lacking:
            self.log = with_columns(self.log, file, lacking)

    def _refusal(self, *problems: Problem) -> InputError:
        return InputError(self.log.source, problems)


def _order_notices(rows: Sequence[Sequence[Wanted]]) -> list[str]:
    for row in rows:
        events = [entry.event for entry in row]
        if Event.TANK_TEST in events and set(events[: events.index(Event.TANK_TEST)]) & {*REFILLS}:
            return [
                "On one row, a test counts as made before the change, unless its header says "
                '"after". If it came later, undo this and give --change-first.'
            ]
    return []
