"""A table becomes a logbook, or a list of everything that is wrong with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path

from nitrate_cli.errors import InputError, Problem, quoted, refusal
from nitrate_cli.logbook import notices
from nitrate_cli.logbook.columns import find_columns, marks_a_logbook
from nitrate_cli.logbook.entries import Contents, Tank
from nitrate_cli.logbook.events import SETTINGS, Event
from nitrate_cli.logbook.history import read_history
from nitrate_cli.logbook.rows import Record, Records, Value, read_records
from nitrate_cli.tables.names import by_name, pick, refuse_mixed_series
from nitrate_cli.tables.order import misdated_by_a_year, oldest_first
from nitrate_cli.tables.table import Table, TableOptions, read_table
from nitrate_cli.tables.timeline import DatedRow, latest_plausible_day, read_timeline
from nitrate_cli.words import listed


@dataclass(frozen=True)
class LogOptions:
    table: TableOptions = field(default_factory=TableOptions)
    tank: str | None = None
    change_first: bool = False
    overrides: Mapping[Event, Value] = field(default_factory=dict)
    as_of: date | None = None  # later rows are left out
    today: date = field(default_factory=date.today)


def read_logbook(source: Path | Table, options: LogOptions) -> Contents:
    table = (
        read_table(source, options.table, marks_a_logbook) if isinstance(source, Path) else source
    )
    return tested_tanks(parse_logbook(table, options))


def parse_logbook(table: Table, options: LogOptions) -> Contents:
    """Every tank, even one that has no test yet."""
    columns = find_columns(table)
    timeline = read_timeline(table, columns.with_content)
    records = read_records(timeline.rows, table.header, columns, options.change_first)
    problems = [*timeline.problems, *records.problems, *_dated_ahead(records, options.as_of)]

    if columns.events and columns.tank is None:
        refuse_mixed_series(table, timeline.rows)
    groups = by_name(timeline.rows, columns.tank)
    for_all = groups.pop("", []) if any(groups) else []
    end = datetime.combine(options.as_of, time.max) if options.as_of else datetime.max
    tanks, guesses = [], {}
    for name, rows in pick(groups, options.tank, table.source).items():
        own = _in_order([*for_all, *rows], records)
        history = read_history(own, options.overrides, end)
        tested = [r.dated for r in own if r.event is Event.TANK_TEST and r.dated.when < end]
        cycling = notices.cycling(tested[-1].row, columns) if tested else None
        shown_name = None if columns.tank is None else name
        tanks.append(Tank(shown_name, history.entries, history.settings, cycling))
        problems += history.problems
        if history.guessed_kit:
            guesses[name] = history.guessed_kit
    if problems:
        raise InputError(table.source, problems)
    said = [
        *notices.guessed_kits(guesses),
        *misdated_by_a_year(groups.values()),
        *notices.unused_columns(table, columns),
        *notices.skipped_events(records.skipped),
        *notices.unlogged_changes(table.rows, columns, records),
        *(f"{t.name}: {t.cycling}" if t.name else t.cycling for t in tanks if t.cycling),
    ]
    return Contents(table.source, tanks, said)


def tested_tanks(logbook: Contents) -> Contents:
    """Leave out tanks with no test yet, so that a new tank never silences the others."""
    tested = [tank for tank in logbook.tanks if tank.tests]
    if not tested:
        raise refusal(
            logbook.source,
            "there is no tank test to work from.",
            'Log a nitrate reading, as in "nitrate add FILE tank 10", or check --tank and --as-of.',
        )
    untested = [quoted(tank.name or "") for tank in logbook.tanks if not tank.tests]
    left_out = [f"Left out, with no tank test yet: {listed(untested)}."] if untested else []
    return Contents(logbook.source, tested, logbook.notices + left_out)


def _in_order(rows: list[DatedRow], records: Records) -> list[Record]:
    in_file_order = sorted(rows, key=lambda dated: dated.row.line)
    return [r for dated in oldest_first(in_file_order) for r in records.by_line[dated.row.line]]


def _dated_ahead(records: Records, as_of: date | None) -> list[Problem]:
    latest = latest_plausible_day(as_of)
    return [
        Problem(
            f'the {record.event} is dated "{record.dated.when:%Y-%m-%d}", which is in the future.',
            "Correct the date. To try out a change ahead, use forecast --change with --on.",
            line,
        )
        for line, found in records.by_line.items()
        for record in found
        if record.dated.when.date() > latest and record.event not in SETTINGS
    ]
