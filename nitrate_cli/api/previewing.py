"""A source's files as a writer needs them: as they are, or as they would be."""

import codecs
import copy
import os
import stat
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Self

from nitrate_cli.api.source import STANDARD_INPUT, Contents, Source, Stored
from nitrate_cli.errors import Code, InputError, Problem
from nitrate_cli.files import is_read_only, status_of
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.settings_file import settings_path
from nitrate_cli.logbook.writing.sheet import Roles, Sheet
from nitrate_cli.logbook.writing.snapshot import LOG, SETTINGS, Snapshot
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.date_columns import find_date_column, find_time_column
from nitrate_cli.tables.headers import bare_name, names_note, names_tank
from nitrate_cli.tables.journal import was_cut_short
from nitrate_cli.tables.limits import MEGABYTE, MOST_BYTES, too_large
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.transaction import transaction
from nitrate_cli.tanks.status import Kind

READ_ONLY = Problem("the file is read-only.", "Make it writable.", code=Code.READ_ONLY)
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Previewable(Source[Contents]):
    kind: ClassVar[Kind] = Kind.LOGBOOK
    overrides: Mapping[Event, str] = {}  # options that stand in for the file's settings
    change_first = False
    _previewed: Snapshot | None = None

    def variable_columns(self, table: Table) -> dict[int, str]:
        """A pond table's columns of measurements, with their names."""
        dates = find_date_column(table)
        return {
            column: name
            for column, name in enumerate(table.header.cells)
            if name and column not in (dates, find_time_column(table, dates))
            if not names_note(name) and not names_tank(name)
        }

    def variable_named(self, name: str, names: Sequence[str]) -> str | None:
        """Which of a pond's variables a keeper means."""
        wanted = " ".join(words_of(name))
        return next((n for n in names if wanted in (" ".join(words_of(n)), bare_name(n))), None)

    @property
    def read_only(self) -> Problem | None:
        """Why the log's own rows cannot be changed, if so. It can still be given settings."""
        with self._lock:
            try:
                return self._why_read_only(self.tables().table)
            except InputError:
                return self._why_read_only(None)

    def stored(self) -> Stored:
        """What a killed writer left half done is never shown."""
        if self.name != STANDARD_INPUT and was_cut_short(self.path):
            with suppress(InputError), transaction(self._paths):
                return super().stored()
        return super().stored()

    @property
    def _paths(self) -> tuple[Path, Path]:
        return self.path, settings_path(self.path)

    def _on_disk(self) -> tuple[bytes | None, bytes | None]:
        """For whoever has the turn. None stands for a missing file."""
        log, beside = map(status_of, self._paths)
        if log is None:
            return None, self._paths[SETTINGS].read_bytes() if beside else None
        stored = super().stored()
        return stored.table, stored.settings if beside else None

    def _snapshot(self, files: Sequence[bytes]) -> Snapshot:
        if max(map(len, files)) > MOST_BYTES:
            raise too_large(self.name, f"{MOST_BYTES // MEGABYTE} MB")
        stored, today = Stored(*files), self.clock().date()
        if (last := self._previewed) and (last.files, last.today) == (stored, today):
            return last
        table, beside = self.tables(stored)
        is_pond = self.kind is Kind.POND
        roles = Roles.of_pond(table, self.variable_columns(table)) if is_pond else None
        sheets = {LOG: Sheet(table, roles or Roles.of_logbook(table))}
        with suppress(InputError):  # which is among the problems
            if beside and (roles := Roles.of_logbook(beside)).is_long:
                sheets[SETTINGS] = Sheet(beside, roles, shares_unnamed=True)
        problems: Sequence[Problem] = table.problems
        if table.rows or not is_pond:
            read = self._without_options().contents(stored=stored)
            problems = read.unread
        self._previewed = Snapshot(
            stored, today, sheets, problems, self.path.stem, is_pond, self._snapshot
        )
        return self._previewed

    def _without_options(self) -> Self:
        """A write must read back for every tank, and for whoever gives no options."""
        if not self.overrides and self.tank is None:
            return self
        plain = copy.copy(self)
        plain.overrides, plain.tank, plain._read = {}, None, None
        return plain

    def _why_read_only(self, table: Table | None) -> Problem | None:
        if self.name == STANDARD_INPUT or self._is_no_plain_file():
            what, remedy = "only a file can be changed.", "Give the name of one."
        elif self.path.suffix.lower() in _WORKBOOK_SUFFIXES or (table and not table.dialect):
            what = "a workbook's entries cannot be changed from here."
            remedy = "Use your spreadsheet, or save the sheet as CSV and add to that."
        elif table and table.pivoted:
            what = "a sensor export's rows cannot be changed from here."
            remedy = "Keep your own entries in a file of their own."
        else:
            return READ_ONLY if is_read_only(self.path) else None
        return Problem(what, remedy, code=Code.READ_ONLY)

    def _is_no_plain_file(self) -> bool:
        return os.access(self.path, os.F_OK) and not stat.S_ISREG(self.path.stat().st_mode)


def is_empty(data: bytes | None) -> bool:
    return not (data or b"").removeprefix(codecs.BOM_UTF8).strip()
