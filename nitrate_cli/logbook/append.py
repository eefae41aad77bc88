"""An entry is added to a logbook without ever putting the rest at risk."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from nitrate_cli.errors import InputError, refusal
from nitrate_cli.files import replace_file, unwritable
from nitrate_cli.logbook.columns import find_columns
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.new_row import NewEntry, new_row
from nitrate_cli.logbook.reader import LogOptions, parse_logbook
from nitrate_cli.tables.names import by_name
from nitrate_cli.tables.order import oldest_first
from nitrate_cli.tables.table import Table, is_workbook, parse_table, read_bytes
from nitrate_cli.tables.timeline import DatedRow, read_timeline

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_LOCK_PATIENCE_SECONDS = 60


class Added(NamedTuple):
    tank: Tank | None  # as it now stands; None for a setting that holds for several
    line: int
    created: bool
    notices: list[str]


def append_entry(path: Path, entry: NewEntry, options: LogOptions) -> Added:
    """Add the entry, creating the file if need be."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise refusal(
            str(path), "its folder does not exist.", "Check the name, or make the folder."
        )
    try:
        with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_PATIENCE_SECONDS):
            return _append_while_locked(path, entry, options)
    except Timeout:
        raise refusal(str(path), "another `nitrate add` is holding it.", "Try again.") from None
    except OSError as error:
        raise unwritable(path, error) from None


def _append_while_locked(path: Path, entry: NewEntry, options: LogOptions) -> Added:
    source, old = str(path), read_bytes(path) if path.exists() else b""
    header = b"" if old else b"date,%bevent,value,note\n" % (b"tank," if entry.tank else b"")
    before = None if is_workbook(old) else parse_table(old + header, source, options.table)
    if before is None or before.dialect is None or path.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise refusal(
            source,
            "entries cannot be added to a workbook.",
            "Type the entry in your spreadsheet, or save the sheet as CSV and add to that.",
        )
    addition = header + new_row(entry, before, before.dialect)

    # The entry is checked by reading the file as it would be.
    after = parse_table(old + addition, source, options.table)
    if len(after.rows) != len(before.rows) + 1:
        raise refusal(source, "a new row would not be read.", "Check the last line's quotes.")
    line = after.rows[-1].line
    try:
        logbook = parse_logbook(
            after,
            replace(options, tank=entry.tank and after.rows[-1].cell(find_columns(after).tank)),
        )
    except InputError as error:
        raise InputError(
            source,
            [p._replace(line=None) if p.line == line else p for p in error.problems],
            closing="Nothing was added.",
        ) from None
    if _reorders(after):
        raise refusal(
            source,
            "with this earlier date the file would read as newest first, which reverses each day.",
            "Type the row into the file at its place by date.",
        )
    if old:
        _append_bytes(path, addition)
    else:
        replace_file(path, [addition])
    tank = logbook.tanks[0] if len(logbook.tanks) == 1 else None
    return Added(tank, line, not old, logbook.notices)


def _reorders(after: Table) -> bool:
    columns = find_columns(after)
    rows = read_timeline(after, columns.with_content).rows

    def orders(rows: list[DatedRow]) -> list[list[int]]:
        groups = by_name(rows, columns.tank).values()
        lines = ([dated.row.line for dated in oldest_first(group)] for group in groups)
        return list(filter(None, ([n for n in each if n != new] for each in lines)))

    new = after.rows[-1].line
    return orders(rows) != orders([dated for dated in rows if dated.row.line != new])


def _append_bytes(path: Path, addition: bytes) -> None:
    """One unbuffered write, which a kill cannot split. A full disk can, so that is undone."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while addition:
                addition = addition[file.write(addition) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
