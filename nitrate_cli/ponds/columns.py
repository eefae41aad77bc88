"""Which of a table's columns are variables, and the numbers in their cells."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, Problem, quoted, refusal
from nitrate_cli.logbook.quantities import parameter_named, parameter_of
from nitrate_cli.tables.cells import is_blank, words_of
from nitrate_cli.tables.date_columns import find_date_column, find_time_column
from nitrate_cli.tables.headers import bare_name, names_note
from nitrate_cli.tables.name_column import find_name_column
from nitrate_cli.tables.numbers import NUMBER, decimal_mark, read_number
from nitrate_cli.tables.table import Table

MOST_VARIABLES = 60
_FLAG_WORDS = frozenset(["flag", "flags", "qc", "id", "index", "unnamed"])
_COUNTER_WORDS = frozenset(
    ["no", "nr", "num", "sr", "sl", "sno", "serial", "record", "row", "entry", "seq", "counter"]
)
_MEASUREMENT = re.compile(
    rf"(?P<bound>[<>~≤≥]?=?)\s*(?P<number>[-+]?{NUMBER})"
    r"\s*(?:[°%][cf]?|pp[mtb]|[mμµu]?g/l|[mμµu]s(?:/cm)?|[cm]?m|ntu|[cf]|℃)?[+!?*]*"
)
# A bound counts at its number, just beyond: "<4" of oxygen is under a limit of 4.
_BEYOND = {"<": 1 - 1e-8, ">": 1 + 1e-8}
_LARGEST = 1e15


class Column(NamedTuple):
    at: int
    numbers: dict[str, float]  # by the cell's text; empty where nothing is written yet
    usual: float  # the median of those above zero, which leaves out most faults


class Columns(NamedTuple):
    tank: int | None
    variables: dict[str, Column]
    skipped: list[str]
    problems: list[Problem]  # numbers that could be read in two ways
    worded: list[int]  # those of the skipped that may hold notes or names


def find_columns(table: Table) -> Columns:
    tank, date_column = find_name_column(table), find_date_column(table)
    taken = {tank, date_column, find_time_column(table, date_column)}
    others = [at for at, name in enumerate(table.header.cells) if name and at not in taken]
    rows = [row for row in table.rows if row.line not in table.garbled]
    usual_mark = (
        decimal_mark(row.cell(at) for row in rows[:200] for at in others) if table.dialect else "."
    )
    found = Columns(tank, {}, [], [], [])
    for at in others:
        header = table.header.cell(at)
        if names_note(header) or not _FLAG_WORDS.isdisjoint(words_of(header)):
            found.skipped.append(header)
            found.worded.extend([at] * names_note(header))
            continue
        every = table.cells(at) if len(rows) == len(table.rows) else [row.cell(at) for row in rows]
        written = {cell for cell in set(every) if not is_blank(cell)}
        cells = [cell for cell in every if cell in written]
        numbers, unclear = _numbers(written, usual_mark)
        is_variable = _is_variable(header, cells, numbers | dict.fromkeys(unclear, -1))
        if is_variable:
            usual = median([n for cell in cells if (n := numbers.get(cell, 0)) > 0] or [0])
            found.variables[_distinct(header, found.variables)] = Column(at, numbers, usual)
        else:
            found.worded.append(at)
        if not (is_variable and cells):
            found.skipped.append(header)
        elif unclear:
            found.problems.extend(
                Problem(f"in {quoted(header)}, {error.what}", error.remedy, row.line, error.code)
                for row in rows
                if (error := unclear.get(row.cell(at)))
            )
    if (count := sum(bool(each.numbers) for each in found.variables.values())) > MOST_VARIABLES:
        what = f"the table has {count} variables, over the limit of {MOST_VARIABLES}."
        remedy = "Remove the columns that you do not need."
        raise refusal(table.source, what, remedy, table.header.line, Code.TOO_LARGE)
    return found


def _numbers(
    cells: set[str], usual_mark: str | None
) -> tuple[dict[str, float], dict[str, CellError]]:
    matches = {cell: m for cell in cells if (m := _MEASUREMENT.fullmatch(cell.lower()[:40]))}
    mark = decimal_mark(match["number"] for match in matches.values()) or usual_mark
    numbers, unclear = {}, {}
    for cell, match in matches.items():
        try:
            if abs(number := read_number(match["number"], mark)) < _LARGEST:
                numbers[cell] = number * _BEYOND.get(match["bound"], 1)
        except CellError as error:
            unclear[cell] = error
    return numbers, unclear


def _is_variable(header: str, cells: Sequence[str], numbers: dict[str, float]) -> bool:
    if parameter_named(header):  # whatever has been typed under it
        return True
    values = [numbers[cell] for cell in cells if cell in numbers]
    is_flag = set(values) == {0, 1} and bare_name(header) == " ".join(words_of(header))
    return 2 * len(values) >= len(cells) and not is_flag and not _is_counter(header, values)


def _is_counter(header: str, values: Sequence[float]) -> bool:
    if len(values) < 2 or parameter_of(header) or not all(value % 1 == 0 for value in values):
        return False
    moves = {after - before for before, after in pairwise(values)}
    if "#" in header or not _COUNTER_WORDS.isdisjoint(words_of(header)):
        return min(moves) > 0 or max(moves) < 0
    return moves in ({1}, {-1}) and values[0 if moves == {1} else -1] <= 1 and len(values) > 5


def _distinct(header: str, taken: dict[str, Column]) -> str:
    names = [header, *(f"{header} #{count}" for count in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)
