"""A dated table becomes ponds: every numeric column is a variable."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.errors import CellError, InputError, Problem, quoted, refusal
from nitrate_cli.ponds.numbers import decimal_mark, measurements
from nitrate_cli.ponds.pond import Pond
from nitrate_cli.tables.cells import is_blank, words_of
from nitrate_cli.tables.date_columns import find_date_column, find_time_column
from nitrate_cli.tables.headers import bare_name, names_note, names_tank
from nitrate_cli.tables.names import by_name, pick, refuse_mixed_series
from nitrate_cli.tables.order import misdated_by_a_year, oldest_first
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import latest_plausible_day, read_timeline
from nitrate_cli.words import counted, listed

MOST_VARIABLES = 60
_FLAG_WORDS = frozenset(["flag", "flags", "qc", "id", "index", "unnamed"])


class Ponds(NamedTuple):
    ponds: list[Pond]
    notices: list[str]


def read_ponds(table: Table, wanted: str | None = None, as_of: date | None = None) -> Ponds:
    if {"variable", "value"} <= {bare_name(name) for name in table.header.cells}:
        raise table.error(
            "this table has a row for each variable, as our own estimates and forecasts do.",
            "Give the table of measurements, with a column for each variable.",
        )
    if not table.rows:
        raise table.error("there are no rows under the header.", "Add a row for each measurement.")
    name_column = table.column("tank", names_tank)
    date_column = find_date_column(table)
    taken = {name_column, date_column, find_time_column(table, date_column)}
    columns = [at for at, name in enumerate(table.header.cells) if name and at not in taken]
    numbers = _numeric_columns(table, columns)
    timeline = read_timeline(table, numbers)
    latest = latest_plausible_day(as_of)
    problems = timeline.problems + [
        Problem(f'the date "{when:%Y-%m-%d}" is in the future.', "Correct the date.", row.line)
        for when, _, row in timeline.rows
        if when.date() > latest
    ]
    if problems:
        raise InputError(table.source, problems)

    if name_column is None:
        refuse_mixed_series(table, timeline.rows)

    names = _distinct([table.header.cell(at) for at in numbers])
    groups = by_name(
        (row for row in timeline.rows if row.when.date() <= (as_of or date.max)), name_column
    )
    misdated = misdated_by_a_year(groups.values())
    if any(groups) and "" in groups:  # such as the weather, which holds for every pond
        for_all = groups.pop("")
        groups = {
            name: sorted(rows + for_all, key=lambda r: r.row.line) for name, rows in groups.items()
        }
    ponds = []
    for name, unsorted in pick(groups, wanted, table.source).items():
        rows = oldest_first(unsorted)
        values = {
            header: [known.get(dated.row.cell(at), np.nan) for dated in rows]
            for header, (at, known) in zip(names, numbers.items(), strict=True)
        }
        times = pd.DatetimeIndex([dated.when for dated in rows])
        frame = pd.DataFrame(
            values, index=pd.DatetimeIndex(np.maximum.accumulate(times.to_numpy()))
        )
        frame = frame.dropna(how="all").dropna(axis="columns", how="all")
        if len(frame):
            timed = any(dated.timed for dated in rows)
            ponds.append(Pond(table.source, None if name_column is None else name, frame, timed))
    if not ponds:
        raise refusal(table.source, "there is no measurement to work from.", "Check --as-of.")
    return Ponds(ponds, misdated + _notices(table, columns, numbers))


def _numeric_columns(table: Table, columns: list[int]) -> dict[int, dict[str, float]]:
    usual_mark = (
        "."
        if table.dialect is None
        else decimal_mark(row.cell(at) for row in table.rows[:200] for at in columns)
    )
    found = {}
    for at in columns:
        header = table.header.cell(at)
        if names_note(header) or not _FLAG_WORDS.isdisjoint(words_of(header)):
            continue
        cells = [cell for row in table.rows if not is_blank(cell := row.cell(at))]
        try:
            numbers = measurements(cells, usual_mark)
        except CellError as error:
            raise table.error(f"in {quoted(header)}, {error.what}", error.remedy) from None
        is_flag = set(numbers.values()) == {0, 1} and bare_name(header) == " ".join(
            words_of(header)
        )
        if numbers and 2 * sum(cell in numbers for cell in cells) >= len(cells) and not is_flag:
            found[at] = numbers
    if not found:
        raise table.error("no column holds numbers.", "Give each variable a column of its own.")
    if len(found) > MOST_VARIABLES:
        raise table.error(
            f"the table has {len(found)} variables, over the limit of {MOST_VARIABLES}.",
            "Remove the columns that you do not need.",
        )
    return found


def _distinct(names: Sequence[str]) -> list[str]:
    return [
        f"{name} #{names[:at].count(name) + 1}" if name in names[:at] else name
        for at, name in enumerate(names)
    ]


def _notices(table: Table, columns: list[int], numbers: dict[int, dict[str, float]]) -> list[str]:
    skipped = [quoted(table.header.cell(at)) for at in columns if at not in numbers]
    notices = [f"Skipped as text, flags or empty: {listed(skipped)}."] if skipped else []
    strays = [
        f"{table.source}:{row.line}: {quoted(cell)} in {quoted(table.header.cell(at))} "
        "is not a number, so it counts as empty."
        for row in table.rows
        for at, known in numbers.items()
        if (cell := row.cell(at)) not in known and not is_blank(cell)
    ]
    if len(strays) > 20:
        strays[20:] = [f"The same goes for {counted(len(strays) - 20, 'more cell')}."]
    return notices + strays
