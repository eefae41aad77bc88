"""A table and its settings file become tanks, with whatever could not be read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from nitrate_cli.errors import Problem
from nitrate_cli.logbook import notices
from nitrate_cli.logbook.columns import find_columns
from nitrate_cli.logbook.entries import Contents
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.history import read_history
from nitrate_cli.logbook.records import Fault, Record, Weight
from nitrate_cli.logbook.settings_file import read_settings_sheet
from nitrate_cli.logbook.sheet import read_sheet
from nitrate_cli.logbook.values import Value
from nitrate_cli.logbook.years import hidden_by_their_year
from nitrate_cli.tables.names import pick, refuse_mixed_series
from nitrate_cli.tables.order import misdated_by_a_year
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import latest_plausible_day


@dataclass(frozen=True)
class LogOptions:
    today: date
    tank: str | None = None
    change_first: bool = False
    overrides: Mapping[Event, Value] = field(default_factory=dict)
    as_of: date | None = None  # later rows are left out


def parse_logbook(table: Table, options: LogOptions, settings: Table | None = None) -> Contents:
    """Every tank, even one with no test yet. Only a fault of the whole file raises InputError."""
    columns, latest = find_columns(table), latest_plausible_day(options.as_of, options.today)
    log = read_sheet(table, columns, options.change_first, latest)
    if columns.event is None and columns.tank is None:
        rows = log.rows.get("", [])
        of_nitrate = [d for d in rows if any(map(d.row.cell, columns.events.values()))]
        refuse_mixed_series(table, of_nitrate or rows)
    beside = read_settings_sheet(settings, latest, named=bool(log.names))
    names = log.names | {key: name for key, name in beside.names.items() if key not in log.names}
    keys = {name: key for key, name in names.items()} or {"": ""}

    tanks, faults, beyond = [], [], []
    for name, key in pick(keys, options.tank, table.source).items():
        records = log.records_of(key)
        if more := beside.records_of(key):
            records = sorted(records + more, key=Record.day)
        history = read_history(records, options.overrides, options.as_of, options.today)
        own = [*log.faults_of(key), *beside.faults_of(key), *history.faults]
        shown_name = None if columns.tank is None else name
        unread = _problems(own, Weight.UNCHECKED, Weight.REFUSAL)
        unread += hidden_by_their_year(log.rows.get(key, []), log.records, options.as_of or latest)
        tanks.append(history.tank._replace(name=shown_name, problems=unread))
        faults += own
        beyond += history.beyond
    said = [
        *notices.guessed_kits(tanks),
        *notices.off_the_chart(beyond),
        *misdated_by_a_year(rows for key, rows in log.rows.items() if key or not names),
        *notices.unused_columns(table, columns),
        *notices.skipped_events(log.records.skipped | beside.records.skipped),
        *notices.unlogged_changes(table, columns, log.records),
        *notices.rough_oxygen(table, columns),
        *notices.passed_over(table.source, _problems(faults, Weight.NOTICE, Weight.UNCHECKED)),
        *notices.unknown_limits(tanks),
    ]
    refused, unread = _problems(faults, Weight.REFUSAL), _problems(faults, *Weight)
    return Contents(table.source, tanks, said, refused, unread, log.records.passed_over)


def _problems(faults: Iterable[Fault], *weights: Weight) -> list[Problem]:
    problems = dict.fromkeys(fault.problem for fault in faults if fault.weight in weights)
    return sorted(problems, key=lambda problem: (problem.source or "", problem.line or 0))
