"""A table's rows get their dates, with day and month order settled once for the column."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, InputError, Problem, quoted
from nitrate_cli.tables.cells import Reason, Row, is_blank
from nitrate_cli.tables.date_columns import (
    find_date_column,
    find_spare_date_column,
    find_time_column,
)
from nitrate_cli.tables.dates import (
    Clock,
    DateOrder,
    NoYearError,
    Stamp,
    parse_stamp,
    parse_time,
    unreadable_date,
)
from nitrate_cli.tables.grid import Table
from nitrate_cli.tables.idle_rows import judge_idle_rows, second_tables
from nitrate_cli.tables.name_column import DITTO

_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


class DatedRow(NamedTuple):
    when: datetime  # midnight where the row has no time
    timed: bool
    row: Row


class Timeline(NamedTuple):
    rows: list[DatedRow]  # in file order
    problems: list[Problem]  # the table's own, and those of its dates
    date_column: int
    time_column: int | None
    order: DateOrder
    left_out: dict[int, Row]  # by line; a problem at any other line bears on every row
    passed_over: dict[int, Reason]  # by line
    idle: list[DatedRow]  # those with nothing in a used column, on their day or else the one above


def read_timeline(table: Table, used: Iterable[int | None]) -> Timeline:
    """Date each row that has something in a `used` column. An empty date means the row above.

    Every other row is passed over for a reason, or has a problem.
    """
    date_column = find_date_column(table)
    time_column = find_time_column(table, date_column)
    dates = table.cells(date_column)
    if (spare := find_spare_date_column(table, date_column)) is not None:
        dates = [own or other for own, other in zip(dates, table.cells(spare), strict=True)]
    stamps, errors = _parse_column(dates)
    problems = list(table.problems)
    order = table.options.date_order or _settle_order(table, dates, stamps, problems)
    days = {text: stamp.on(order) for text, stamp in stamps.items()}

    dated: list[tuple[datetime, Clock | None, Row]] = []
    left_out: dict[int, Row] = {}
    idle: list[Row] = []
    asides: list[DatedRow] = []
    text, last_day = "", next(filter(None, days.values()), None)
    for row, own, time, in_use in zip(
        table.rows, dates, table.cells(time_column), _in_use(table, used), strict=True
    ):
        text = own if own and own not in DITTO else text
        last_day = (day := days.get(text)) or last_day
        if row.line in table.garbled:
            left_out[row.line] = row
        elif not in_use:
            idle.append(row)
            asides += [DatedRow(last_day, False, row)] if last_day else []
        else:
            try:
                if day is None:
                    raise errors.get(text) or _no_such_day(text, stamps.get(text), order)
                clock = _clock(stamps[text], time) if time else stamps[text].clock
                dated.append((day, clock, row))
            except CellError as error:
                if isinstance(error, NoYearError) and not stamps:  # once is enough
                    raise InputError(table.source, [error.at(row.line, "date")]) from None
                problems.append(error.at(row.line, "date"))
                left_out[row.line] = row

    passed_over = dict(table.passed_over)
    for row, verdict in judge_idle_rows(table, idle, date_column, set(filter(days.get, days))):
        if isinstance(verdict, Reason):
            passed_over[row.line] = verdict
        else:
            problems.append(verdict)
            left_out[row.line] = row
    rows = _in_one_zone(dated)
    headings = [row for row in idle if passed_over.get(row.line) is Reason.COMMENT]
    for row, problem in second_tables(table, headings, ((d.row.line, d.when) for d in rows)):
        del passed_over[row.line]
        problems.append(problem)
        left_out[row.line] = row
    return Timeline(rows, problems, date_column, time_column, order, left_out, passed_over, asides)


def latest_plausible_day(as_of: date | None, today: date) -> date:
    """Anything measured later is misdated. Two days allow for time zones and a slow clock."""
    return max(today + timedelta(days=2), as_of or date.min)


def _clock(stamp: Stamp, time: str) -> Clock | None:
    """A word such as "evening" says less than an hour beside the date, unless that is midnight."""
    has_hour = stamp.clock and stamp.clock.since_midnight
    is_vaguer = is_blank(time) or (has_hour and not any(map(str.isdigit, time)))
    return stamp.clock if is_vaguer else parse_time(time)


def _in_use(table: Table, used: Iterable[int | None]) -> list[bool]:
    in_use = [False] * len(table.rows)
    for column in used:
        if column is not None and not all(in_use):
            cells = table.cells(column)
            blank = set(filter(is_blank, set(cells)))
            in_use = [known or cell not in blank for known, cell in zip(in_use, cells, strict=True)]
    return in_use


def _parse_column(dates: list[str]) -> tuple[dict[str, Stamp], dict[str, CellError]]:
    stamps, errors = {}, {}
    for text in dict.fromkeys(dates):
        try:
            if text:
                stamps[text] = parse_stamp(text)
        except CellError as error:
            errors[text] = error
    return stamps, errors


def _settle_order(
    table: Table, dates: list[str], stamps: dict[str, Stamp], problems: list[Problem]
) -> DateOrder:
    """An open order is a problem. The likeliest still serves to show what may be in danger."""
    unsettled = {text: stamp for text, stamp in stamps.items() if stamp.order is None}
    days = {order: [stamp.on(order) for stamp in unsettled.values()] for order in DateOrder}
    failures = {order: days[order].count(None) for order in (DateOrder.DMY, DateOrder.MDY)}
    possible = [order for order in failures if failures[order] == min(failures.values())]
    # 26-03-01 and 26-03-08 are valid day first, but would then lie years apart.
    if None not in days[DateOrder.YMD] and 10 * _span(days[DateOrder.YMD]) < min(
        _span(days[order]) for order in possible
    ):
        possible.append(DateOrder.YMD)
    for position, text in enumerate(unsettled):
        if len({days[order][position] for order in possible}) > 1:
            line = table.rows[dates.index(text)].line
            problem = Problem(
                f"the date {quoted(text)} could be "
                f"{' or '.join(_ORDER_NAMES[order] for order in possible)}, "
                "and the other dates do not settle it.",
                f"Say which with {' or '.join(f'--date-order {order}' for order in possible)}.",
                line,
                Code.AMBIGUOUS,
                "date_order",
            )
            problems.append(problem)
            return min(possible, key=lambda order: _path_length(days[order]))
    return possible[0]


def _path_length(days: list[datetime | None]) -> timedelta:
    steps = pairwise(filter(None, days))
    return sum((abs(after - before) for before, after in steps), timedelta())


def _span(days: list[datetime | None]) -> timedelta:
    known = [day for day in days if day]
    return max(known) - min(known) if known else timedelta()


def _no_such_day(text: str, stamp: Stamp | None, order: DateOrder) -> CellError:
    if not text:
        return CellError(
            "the row has no date, and none above it.", "Give it one: 2026-03-14.", Code.MISSING
        )
    if stamp and (stamp.on(DateOrder.DMY) or stamp.on(DateOrder.MDY)):
        return CellError(
            f"the date {quoted(text)} is not {_ORDER_NAMES[order]}, as the column is.",
            "Write all dates in one order, or as 2026-03-14.",
        )
    return unreadable_date(text)


def _in_one_zone(dated: list[tuple[datetime, Clock | None, Row]]) -> list[DatedRow]:
    """Times with an offset move to the commonest offset, so that gaps and order are true.

    Programs write UTC wherever the water is, so that moves on to this computer's zone. Where every
    time is midnight, only days were meant.
    """
    offsets = Counter(
        clock.utc_offset for _, clock, _ in dated if clock and clock.utc_offset is not None
    )
    home = max(offsets, key=lambda offset: (offsets[offset], offset), default=timedelta())
    is_utc = not home and any(
        c and c.since_midnight and c.utc_offset is not None for _, c, _ in dated
    )
    rows = []
    for when, clock, row in dated:
        if clock:
            when += clock.since_midnight
            if clock.utc_offset is not None:
                when += home - clock.utc_offset
                if is_utc and when.year > 1970:  # Windows knows no local time before that
                    when = when.replace(tzinfo=UTC).astimezone().replace(tzinfo=None)
        rows.append(DatedRow._make((when, clock is not None, row)))
    return rows
