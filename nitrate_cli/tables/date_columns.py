"""Which columns hold the date and the time."""

from nitrate_cli.tables.dates import (
    HOURS_BY_NAME,
    looks_like_date,
)
from nitrate_cli.tables.headers import bare_name, names_date, names_time
from nitrate_cli.tables.numbers import is_number
from nitrate_cli.tables.table import Table

_CELLS_SAMPLED = 20


def find_date_column(table: Table) -> int:
    named = table.candidates("date", names_date)
    if "date" in table.options.columns and named:
        return named[0]
    holding = [column for column in named if _holds_dates(table, column)]
    if not holding:  # a header in some other language, or none
        holding = [
            column
            for column in table.candidates("date", lambda header: True)
            if _holds_dates(table, column, written_only=True)
        ][:1]
    columns = holding or named[:1]
    plain = [column for column in columns if " " not in bare_name(table.header.cell(column))]
    column = table.only("date", plain if len(plain) == 1 else columns)
    if column is None:
        raise table.missing("date")
    return column


def find_time_column(table: Table, date_column: int) -> int | None:
    """The one that is headed as such, or else one that holds only words like AM and evening."""
    named = [column for column in table.candidates("time", names_time) if column != date_column]
    head = table.rows[:_CELLS_SAMPLED]
    worded = [
        column
        for column in table.candidates("time", lambda header: True)
        if head and all(row.cell(column).lower() in HOURS_BY_NAME for row in head)
    ]
    return table.only("time", named or worded[:1])


def _holds_dates(table: Table, column: int, written_only: bool = False) -> bool:
    cells = [cell for row in table.rows[:_CELLS_SAMPLED] if (cell := row.cell(column))]
    dates = [
        cell for cell in cells if looks_like_date(cell) and not (written_only and is_number(cell))
    ]
    return 2 * len(dates) > len(cells)
