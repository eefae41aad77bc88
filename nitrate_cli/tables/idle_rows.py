"""A row with nothing in the columns that are read: is it harmless, or was something lost?"""

from bisect import bisect
from collections.abc import Container, Iterable, Iterator
from datetime import datetime
from itertools import pairwise

from nitrate_cli.errors import Code, Problem, quoted
from nitrate_cli.tables.cells import Reason, Row, starts_with_number, words_of
from nitrate_cli.tables.grid import Table
from nitrate_cli.tables.headers import TANK_WORDS, names_note
from nitrate_cli.tables.name_column import find_name_column
from nitrate_cli.tables.slips import holds_a_whole_row, is_short_value


def judge_idle_rows(
    table: Table, rows: list[Row], date_column: int, dates: Container[str]
) -> Iterator[tuple[Row, Reason | Problem]]:
    no_numbers = _columns_not_for_numbers(table, rows) if rows else []
    for row in rows:
        own = row.cell(date_column)
        if own in dates:
            yield row, _stray_number(row, no_numbers) or Reason.NOTHING
        elif not TANK_WORDS.isdisjoint(words_of(own)[:1]):
            yield row, _another_table(own, row)
        else:
            yield row, _run_together(table, row) or Reason.COMMENT


def second_tables(
    table: Table, headings: list[Row], dated: Iterable[tuple[int, datetime]]
) -> Iterator[tuple[Row, Problem]]:
    """Headings after which the dates start over, as where each tank has a block of rows."""
    if not headings or find_name_column(table) is not None:
        return
    lines = [row.line for row in headings]
    blocks: dict[int, list[datetime]] = {}
    for line, when in dated:
        blocks.setdefault(bisect(lines, line), []).append(when)
    for (_, above), (at, below) in pairwise(blocks.items()):
        shared = min(max(above), max(below)) - max(min(above), min(below))
        if 2 * shared > max(max(block) - min(block) for block in (above, below)):
            row = headings[at - 1]
            yield row, _another_table(next(filter(None, row.cells), ""), row)


def _another_table(heading: str, row: Row) -> Problem:
    remedy = 'Put all rows in one table, with a "tank" column to tell them apart.'
    return Problem(f"{quoted(heading)} starts another table.", remedy, row.line)


def _columns_not_for_numbers(table: Table, idle: list[Row]) -> list[int]:
    """Where a number lands when its row has a cell too many or too few."""
    headers = table.header.cells
    beside = max(column for column, name in enumerate(headers) if name) + 1
    lines = {row.line for row in idle}
    busy = [row for row in table.rows if row.line not in lines]
    return [
        column
        for column in (beside, find_name_column(table))
        if column is not None
        if not any(starts_with_number(cell) for cell in {row.cell(column) for row in busy})
    ]


def _stray_number(row: Row, columns: list[int]) -> Problem | None:
    for cell in map(row.cell, columns):
        if is_short_value(cell):
            what = f"{quoted(cell)} is not in a column of readings."
            remedy = "Give the row one cell for each header, in their order."
            return Problem(what, remedy, row.line, Code.AMBIGUOUS, "value")
    return None


def _run_together(table: Table, row: Row) -> Problem | None:
    for column, cell in enumerate(row.cells):
        is_note = column and names_note(table.header.cell(column))
        if cell and not is_note and holds_a_whole_row(cell):
            mark = table.dialect.separator if table.dialect else ""
            by = {"": "into columns", "\t": "with tabs"}.get(mark, f"with {quoted(mark)}")
            return Problem(
                f"{quoted(cell)} looks like several cells run together.",
                f"Separate them {by}, as the header does; or start a comment with #.",
                row.line,
            )
    return None
