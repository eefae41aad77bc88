"""A dated table becomes ponds. What cannot be read is set aside, and hides nothing else."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.errors import Code, Problem, quoted
from nitrate_cli.logbook.notes import Noted, levels_in
from nitrate_cli.logbook.settings_file import pond_settings
from nitrate_cli.ponds.columns import Columns, find_columns
from nitrate_cli.ponds.faults import sound_values
from nitrate_cli.ponds.meanings import Meanings, meanings_of
from nitrate_cli.ponds.pond import BadCell, Pond
from nitrate_cli.tables.cells import is_blank
from nitrate_cli.tables.headers import bare_name
from nitrate_cli.tables.names import (
    by_name,
    doubtful_names,
    name_key,
    pick,
    problems_by_name,
    refuse_mixed_series,
)
from nitrate_cli.tables.order import misdated_by_a_year, newest_in_last_year, oldest_first
from nitrate_cli.tables.sensors import by_sensor
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow, Timeline, latest_plausible_day, read_timeline
from nitrate_cli.words import counted, listed

_CELLS_TOLD = 20


class Farm(NamedTuple):
    ponds: list[Pond]
    meanings: Meanings
    problems: list[Problem]  # rows that could not be read
    notices: list[str]

    @property
    def unread(self) -> list[Problem]:
        """The problems, and the cells that hold no reading, which only count as empty."""
        cells = (cell.problem for pond in self.ponds for cell in pond.bad_cells)
        return list(dict.fromkeys([*self.problems, *cells]))


def read_ponds(
    table: Table,
    today: date,
    settings: Table | None = None,
    wanted: str | None = None,
    as_of: date | None = None,
    columns_of: Callable[[Table], Columns] = find_columns,
) -> Farm:
    if {"variable", "value"} <= {bare_name(name) for name in table.header.cells}:
        raise table.error(
            "this table has a row for each variable, as our own estimates and forecasts do.",
            "Give the table of measurements, with a column for each variable.",
        )
    table = by_sensor(table, events_too=True)
    columns = columns_of(table)
    if not columns.variables:
        raise table.error("no column holds numbers.", "Give each variable a column of its own.")
    meanings = meanings_of({name: own.usual for name, own in columns.variables.items()})
    latest = latest_plausible_day(as_of, today)
    timeline = read_timeline(table, [column.at for column in columns.variables.values()])
    groups, problems = _rows_by_pond(table, timeline, columns, latest)
    noted = _levels_in_notes(timeline, columns)
    names = {name: name or None for name in groups}
    stated = pond_settings(settings, names.values(), as_of, today)

    ponds = []
    for name, rows in pick(groups, wanted, table.source).items():
        known = oldest_first([row for row in rows if row.when.date() <= (as_of or date.max)])
        own = stated[names[name]]
        unread = [problem for key in {"", name_key(name)} for problem in problems.get(key, [])]
        unread += newest_in_last_year(rows, as_of or latest)
        unread = [*sorted(unread, key=lambda problem: problem.line or 0), *own.problems]
        pond = _pond(table.source, names[name], known, columns, meanings)
        levels = [level for key in {"", name_key(name)} for level in noted.get(key, [])]
        levels += own.noted
        levels = [(when, level) for when, level in levels if when.date() <= (as_of or latest)]
        ponds.append(pond._replace(settings=own, problems=unread, noted=levels))
    # A pond that is first measured after the day asked about is not there yet.
    ponds = [pond for pond in ponds if len(pond.frame) or pond.bad_cells or pond.problems] or ponds
    everyones = list(dict.fromkeys(problem for pond in ponds for problem in pond.problems))
    notices = misdated_by_a_year(groups.values()) + _notices(table.source, columns, ponds)
    return Farm(ponds, meanings, everyones, notices)


def _rows_by_pond(
    table: Table, timeline: Timeline, columns: Columns, latest: date
) -> tuple[dict[str, list[DatedRow]], dict[str, list[Problem]]]:
    """Each pond's rows, and the problems by the key of a pond's name: "" may be anyone's."""
    if columns.tank is None:
        refuse_mixed_series(table, timeline.rows)
    groups = by_name(timeline.rows, columns.tank)
    owned = problems_by_name(table, timeline, columns.tank)
    spelled = {name_key(name) for name in groups}
    groups |= {name: [] for name in owned if name and name_key(name) not in spelled}
    owned.setdefault("", []).extend(columns.problems)
    if columns.tank is None:
        owned[""] += doubtful_names(table, timeline.rows, columns.worded)

    for name, rows in groups.items():
        owned.setdefault(name, []).extend(_in_future(r) for r in rows if r.when.date() > latest)
        rows[:] = [row for row in rows if row.when.date() <= latest]
    if any(groups) and (unnamed := groups.pop("", [])):
        # The weather holds for every pond. What each pond has for itself does not.
        named = [dated.row for rows in groups.values() for dated in rows]
        own_columns = [
            at
            for at, _, _ in columns.variables.values()
            if not all(is_blank(r.cell(at)) for r in named)
        ]
        shared = []
        for dated in unnamed:
            if all(is_blank(dated.row.cell(at)) for at in own_columns):
                shared.append(dated)
            else:
                what, remedy = "the row does not say which pond it is of.", "Fill in its name."
                owned[""].append(Problem(what, remedy, dated.row.line, Code.MISSING, "tank"))
        for rows in groups.values():
            rows[:] = sorted(rows + shared, key=lambda dated: dated.row.line)

    problems: dict[str, list[Problem]] = {}
    for name, own in owned.items():
        problems.setdefault(name_key(name), []).extend(own)
    return {name: rows for name, rows in groups.items() if name} or {
        "": groups.get("", [])
    }, problems


def _levels_in_notes(
    timeline: Timeline, columns: Columns
) -> dict[str, list[tuple[datetime, Noted]]]:
    """By the key of a pond's name."""
    found: dict[str, list[tuple[datetime, Noted]]] = {}
    for column in columns.worded:
        for when, _, row in (*timeline.rows, *timeline.idle):
            if levels := levels_in(row.cell(column)):
                own = found.setdefault(name_key(row.cell(columns.tank)), [])
                own += [(when, level) for level in levels]
    return found


def _in_future(dated: DatedRow) -> Problem:
    what = f'the date "{dated.when:%Y-%m-%d}" is in the future.'
    return Problem(what, "Correct the date.", dated.row.line, Code.FUTURE, "date")


def _pond(
    source: str, name: str | None, rows: Sequence[DatedRow], columns: Columns, meanings: Meanings
) -> Pond:
    variables = list(columns.variables.items())
    written = np.array(
        [
            [own.numbers.get(dated.row.cell(own.at), np.nan) for dated in rows]
            for _, own in variables
        ]
    ).T
    values = sound_values(written, meanings)
    times = np.maximum.accumulate(pd.DatetimeIndex([dated.when for dated in rows]).to_numpy())
    empty = np.isnan(values)
    bad_cells = [
        BadCell(pd.Timestamp(times[at]), variable, text, rows[at].row.line, text in own.numbers)
        for at, column in np.argwhere(empty).tolist()
        for variable, own in [variables[column]]
        if not is_blank(text := rows[at].row.cell(own.at))
    ]
    used, measured = ~empty.all(axis=1), ~empty.all(axis=0)
    headers = [variables[at][0] for at in np.flatnonzero(measured)]
    frame = pd.DataFrame(values[used][:, measured], pd.DatetimeIndex(times[used]), headers)
    return Pond(source, name, frame, any(dated.timed for dated in rows), meanings, bad_cells)


def _notices(source: str, columns: Columns, ponds: Sequence[Pond]) -> list[str]:
    notices = []
    if columns.skipped:
        notices.append(f"Skipped as text, flags or empty: {listed(map(quoted, columns.skipped))}.")
    cells = sorted({cell for pond in ponds for cell in pond.bad_cells}, key=lambda c: (c.line, c))
    strays = [cell for cell in cells if not cell.is_fault]
    notices += [
        f"{source}:{cell.line}: {cell.problem.what} It counts as empty."
        for cell in strays[:_CELLS_TOLD]
    ]
    if len(strays) > _CELLS_TOLD:
        notices.append(f"The same goes for {counted(len(strays) - _CELLS_TOLD, 'more cell')}.")
    if faults := [cell for cell in cells if cell.is_fault]:
        *earlier, last = faults
        lines = listed(dict.fromkeys(cell.line for cell in earlier), most=3)
        notices.append(
            f"{source}:{last.line}: {last.problem.what} It counts as empty"
            + f", with {counted(len(earlier), 'more fault')} at line {lines}" * bool(earlier)
            + "."
        )
    return notices
