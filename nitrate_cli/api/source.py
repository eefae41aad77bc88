"""A file on disk and its settings file, read again whenever either changes."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from threading import RLock
from typing import Any, Generic, NamedTuple, Protocol, TypedDict, TypeVar

from nitrate_cli.api import options
from nitrate_cli.errors import InputError, Problem
from nitrate_cli.logbook.settings_file import settings_path
from nitrate_cli.tables.dates import DateOrder
from nitrate_cli.tables.table import ROLES, Table, TableOptions, parse_table, read_bytes

STANDARD_INPUT = "standard input"


class SourceOptions(TypedDict, total=False):
    tank: str | None
    sheet: str | None
    date_order: str | None
    column: Mapping[str, str] | None
    as_of: options.Day | None
    clock: Callable[[], datetime]


class Stored(NamedTuple):
    table: bytes
    settings: bytes  # empty where there is no settings file


class Tables(NamedTuple):
    table: Table
    settings: Table | None


class Read(Protocol):
    @property
    def problems(self) -> Sequence[Problem]: ...
    @property
    def unread(self) -> Sequence[Problem]: ...  # those, and what only counts as empty
    @property
    def notices(self) -> Sequence[str]: ...


Contents = TypeVar("Contents", bound=Read)


class Source(ABC, Generic[Contents]):
    """What `Logbook` and `PondTable` share. One may be used from several threads."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        tank: str | None = None,
        sheet: str | None = None,
        date_order: str | None = None,
        column: Mapping[str, str] | None = None,
        as_of: options.Day | None = None,
        clock: Callable[[], datetime] = datetime.now,
    ) -> None:
        self.path, self.tank, self.clock = Path(path), tank, clock
        self.name = STANDARD_INPUT if str(path) == "-" else str(path)
        order = options.choice("date_order", date_order, DateOrder) if date_order else None
        self.table_options = TableOptions(sheet, order, options.roles(column or {}, ROLES))
        self.as_of = as_of
        self.day(as_of)
        self._lock = RLock()
        self._loaded: tuple[Stored, Tables] | None = None
        self._read: tuple[Tables, tuple[date | None, date], Contents] | None = None

    @abstractmethod
    def parse(self, tables: Tables, as_of: date | None) -> Contents:
        """What the tables hold. A bad row goes among the problems, and raises nothing."""

    def wants(self, header: str) -> bool:
        """Whether a header marks the right sheet of a workbook."""
        return True

    def day(self, as_of: options.Day | None) -> date | None:
        """The day asked about, unless that is simply now."""
        as_of = self.as_of if as_of is None else as_of
        return None if as_of is None else options.day("as_of", as_of, self.clock().date())

    def take_over(self, other: "Source[Any]") -> None:
        """Start from what another has read of the same file."""
        self._loaded = other._loaded

    def stored(self) -> Stored:
        if self.name == STANDARD_INPUT:  # which can be read only once
            return self._loaded[0] if self._loaded else Stored(read_bytes(self.path), b"")
        beside = settings_path(self.path)
        return Stored(read_bytes(self.path), read_bytes(beside) if os.path.lexists(beside) else b"")

    def tables(self, stored: Stored | None = None) -> Tables:
        """The files as they are now, or as they would be with these bytes."""
        with self._lock:
            # Bytes are compared, since two edits can share a size and a timestamp.
            stored = stored or self.stored()
            if self._loaded is None or self._loaded[0] != stored:
                table = parse_table(stored.table, self.name, self.table_options, self.wants)
                beside, settings = str(settings_path(self.path)), None
                if stored.settings.strip():
                    in_order = TableOptions(date_order=self.table_options.date_order)
                    settings = parse_table(stored.settings, beside, in_order)
                self._loaded = stored, Tables(table, settings)
            return self._loaded[1]

    def contents(self, as_of: date | None = None, stored: Stored | None = None) -> Contents:
        """All that could be read, with the problems of the rest."""
        with self._lock:
            tables, days = self.tables(stored), (as_of, self.clock().date())
            if self._read is None or self._read[0] is not tables or self._read[1] != days:
                self._read = tables, days, self.parse(tables, as_of)
            return self._read[2]

    def whole(self, as_of: date | None = None) -> Contents:
        """The contents, unless any row could not be read."""
        contents = self.contents(as_of)
        if contents.problems:
            raise InputError(self.name, contents.problems)
        return contents
