"""Settings for a file that has no place for them go in NAME.settings.csv, beside it."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from nitrate_cli.errors import Code, InputError, Problem, quoted
from nitrate_cli.logbook.columns import find_columns
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.history import read_history
from nitrate_cli.logbook.notes import Noted
from nitrate_cli.logbook.records import Fault, Records, Weight
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.logbook.sheet import Sheet, read_sheet
from nitrate_cli.tables.names import name_key
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import latest_plausible_day

_ENDING = ".settings.csv"


class PondSettings(NamedTuple):
    settings: Settings
    closed: date | None  # the latest; whether a reading has come since is for the table to say
    problems: list[Problem]
    last_stock_change: date | None = None
    closed_at: datetime | None = None  # where that entry has a time of day
    noted: Sequence[tuple[datetime, Noted]] = ()  # levels in the notes that `add` put there


def settings_path(path: Path) -> Path:
    return path.parent / (path.stem + _ENDING)


def is_settings_file(path: Path) -> bool:
    return path.name.lower().endswith(_ENDING)


def read_settings_sheet(table: Table | None, latest: date, named: bool) -> Sheet:
    """Unless the table beside it has `named` waters, every row is for the only one."""
    nothing = Sheet({}, {}, {}, Records({}, [], {}, {}), {})
    if table is None:
        return nothing
    try:
        columns = find_columns(table)
        if columns.event is None:
            raise table.missing("event")
        columns = columns if named else columns._replace(tank=None)
        sheet = read_sheet(table, columns, False, latest, shares_unnamed=True)
    except InputError as error:  # which must not hide what the table itself shows
        faults = [Fault(problem, Weight.REFUSAL, "") for problem in error.problems]
        sheet = nothing._replace(faults={"": faults})
    for records in sheet.records.by_line.values():
        records[:] = [record._replace(source=table.source) for record in records]
    for faults in sheet.faults.values():
        faults[:] = [f._replace(problem=f.problem._replace(source=table.source)) for f in faults]
    return sheet


def pond_settings(
    table: Table | None, names: Iterable[str | None], as_of: date | None, today: date
) -> dict[str | None, PondSettings]:
    """What a settings file says of each of a table's ponds. Give every name that it has."""
    keys = {name: name_key(name or "") for name in names}
    sheet = read_settings_sheet(table, latest_plausible_day(as_of, today), any(keys.values()))
    strays = [
        Problem(
            f"the table has no pond named {quoted(sheet.names[key])}.",
            "Spell the name as the table does.",
            rows[0].row.line,
            Code.UNKNOWN,
            "tank",
            table.source if table else None,
        )
        for key, rows in sheet.rows.items()
        if key and key not in keys.values()
    ]
    found = {}
    for name, key in keys.items():
        tank, faults, *_ = read_history(records := sheet.records_of(key), {}, as_of, today)
        problems = [f.problem for f in (*sheet.faults_of(key), *faults) if f.weight > Weight.NOTICE]
        stocked = [e.when.date() for e in tank.entries if e.event is Event.STOCK_CHANGE]
        closings = [r.dated for r in records if r.event is Event.CLOSED and r.day() == tank.closed]
        closed_at = max((each.when for each in closings if each.timed), default=None)
        noted = [(r.dated.when, r.value) for r in records if isinstance(r.value, Noted)]
        found[name] = PondSettings(
            tank.settings,
            tank.closed,
            problems + strays,
            max(stocked, default=None),
            closed_at,
            noted,
        )
    return found
