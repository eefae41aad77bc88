"""A new entry, written in a logbook's own layout and style."""

import csv
import io
import re
from datetime import datetime
from typing import NamedTuple

from nitrate_cli.errors import InputError, quoted, refusal
from nitrate_cli.logbook.columns import Columns, find_columns
from nitrate_cli.logbook.events import REFILLS, SETTINGS, Event
from nitrate_cli.tables.cells import as_text_cell
from nitrate_cli.tables.date_style import clock_like, date_like
from nitrate_cli.tables.dates import looks_like_date, split_clock
from nitrate_cli.tables.delimited import Dialect
from nitrate_cli.tables.names import by_name, same_name
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import Timeline, read_timeline
from nitrate_cli.words import listed

_ROWS_SAMPLED = 200


class NewEntry(NamedTuple):
    event: Event
    value: str
    when: datetime
    timed: bool | None  # None for "now": a time is written only where the log keeps times
    note: str = ""
    tank: str | None = None


def new_row(entry: NewEntry, table: Table, dialect: Dialect) -> bytes:
    columns = find_columns(table)
    timeline = read_timeline(table, columns.with_content)
    cells = _date_cells(entry, timeline) | _event_cells(entry, table, columns, dialect)
    if entry.note:
        if not columns.notes:
            raise _no_column(table, "note")
        cells[columns.notes[0]] = as_text_cell(entry.note)
    if columns.tank is not None:
        cells[columns.tank] = _tank_name(entry, table, list(by_name(timeline.rows, columns.tank)))
    elif entry.tank:
        raise _no_column(table, "tank")

    text = io.StringIO()
    writer = csv.writer(text, delimiter=dialect.separator, lineterminator=dialect.line_end)
    writer.writerow(cells.get(column, "") for column in range(len(table.header.cells)))
    try:
        ending = "" if dialect.last_line_ended else dialect.line_end
        return (ending + text.getvalue()).encode(dialect.encoding)
    except UnicodeEncodeError as error:
        raise refusal(
            table.source,
            f"the file's encoding has no {quoted(error.object[error.start : error.end])}.",
            "Leave that out, or save the file as UTF-8.",
        ) from None


def _date_cells(entry: NewEntry, timeline: Timeline) -> dict[int, str]:
    recent = [dated.row for dated in timeline.rows[-_ROWS_SAMPLED:]]
    dates = [text for row in recent if looks_like_date(text := row.cell(timeline.date_column))]
    day = date_like(dates, timeline.order, entry.when.date())
    if timeline.time_column is not None:
        times = [text for row in recent if (text := row.cell(timeline.time_column))]
        clock = clock_like(times[-1] if times else "", entry.when)
        return {timeline.date_column: day, timeline.time_column: clock * (entry.timed is not False)}
    old_day, old_clock = split_clock(dates[-1]) if dates else ("", "")
    if entry.timed or (entry.timed is None and old_clock):
        joint = dates[-1][len(old_day) : -len(old_clock)] if old_clock else " "
        day = f"{entry.when:%Y-%m-%d}" if len(day) == 5 else day  # a serial takes no clock
        day += joint + clock_like(dates[-1][-len(old_clock) :] if old_clock else "", entry.when)
    return {timeline.date_column: day}


def _event_cells(
    entry: NewEntry, table: Table, columns: Columns, dialect: Dialect
) -> dict[int, str]:
    value = as_text_cell(entry.value) if entry.event is Event.STOCK_CHANGE else entry.value
    if dialect.separator != "," and any(
        re.fullmatch(r"\d+,\d+", cell) for row in table.rows[-_ROWS_SAMPLED:] for cell in row.cells
    ):
        value = re.sub(r"(?<=\d)\.(?=\d)", ",", value)
    if columns.event is not None and columns.value is not None:
        return {columns.event: entry.event, columns.value: value}
    if entry.event not in columns.events:
        raise _no_column(table, entry.event)
    return {columns.events[entry.event]: value or ("yes" if entry.event in REFILLS else "")}


def _tank_name(entry: NewEntry, table: Table, names: list[str]) -> str:
    named = [name for name in names if name]
    if entry.tank:
        wanted = (entry.tank, as_text_cell(entry.tank))
        return next((n for n in named if any(same_name(n, w) for w in wanted)), wanted[1])
    if len(named) > 1 and entry.event in SETTINGS:
        return ""  # it holds for every tank
    if len(named) > 1:
        raise refusal(
            table.source,
            "the logbook has several tanks.",
            f"Say which with --tank: {listed(map(quoted, named), 'or')}.",
        )
    return named[0] if named else ""


def _no_column(table: Table, what: str) -> InputError:
    headers = {Event.TAP_TEST.value: "tap nitrate", Event.DOSE.value: "dose (ppm)"}
    if what in (Event.KIT, Event.WATER_HEIGHT, Event.VOLUME, Event.LIMIT):
        remedy = f"Give --{what.replace(' ', '-')} to each command instead."
    elif what in (Event.SOURCE, Event.STOCK_CHANGE):
        remedy = "Only a logbook with the columns date, event and value can record it."
    else:
        remedy = f'Add a column headed "{headers.get(what, what)}", then try again.'
    return table.error(f"the logbook has no place for a {what}.", remedy)
