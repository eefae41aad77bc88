"""Which columns hold the date and the time."""

from nitrate_cli.errors import CellError
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.dates import HOURS_BY_NAME, looks_like_date, parse_stamp
from nitrate_cli.tables.grid import Table
from nitrate_cli.tables.headers import bare_name, names_date, names_time
from nitrate_cli.tables.numbers import is_number

_CELLS_SAMPLED = 20
# When a row was typed in or sent, which may be long after the test.
_CLERICAL = frozenset(
    ["timestamp", "zeitstempel", "horodatage", "created", "updated", "modified", "submitted",
     "entered", "exported", "received", "reported"]
)  # fmt: skip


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
    if len(columns) > 1:
        columns = (
            [at for at in columns if all(_adds_time(table, at, o) for o in columns if o != at)]
            or [at for at in columns if not _is_clerical(table.header.cell(at))]
            or columns
        )
    plain = [column for column in columns if " " not in bare_name(table.header.cell(column))]
    column = table.only("date", plain if len(plain) == 1 else columns)
    if column is None:
        raise table.missing("date")
    return column


def find_spare_date_column(table: Table, date_column: int) -> int | None:
    """A form's own timestamp, which dates a row whose date was left empty."""
    spares = table.candidates("", _is_clerical)
    return next((at for at in spares if at != date_column and _holds_dates(table, at)), None)


def find_time_column(table: Table, date_column: int) -> int | None:
    """The one that is headed as such, or else one that holds only words like AM and evening."""
    named = [column for column in table.candidates("time", names_time) if column != date_column]
    plain = [column for column in named if " " not in bare_name(table.header.cell(column))]
    head = table.rows[:_CELLS_SAMPLED]
    worded = [
        column
        for column in table.candidates("time", lambda header: True)
        if head and all(row.cell(column).lower() in HOURS_BY_NAME for row in head)
    ]
    return table.only("time", plain or named or worded[:1])


def _is_clerical(header: str) -> bool:
    return not _CLERICAL.isdisjoint(words_of(header))


def _holds_dates(table: Table, column: int, written_only: bool = False) -> bool:
    cells = [cell for row in table.rows[:_CELLS_SAMPLED] if (cell := row.cell(column))]
    dates = [
        cell for cell in cells if looks_like_date(cell) and not (written_only and is_number(cell))
    ]
    return 2 * len(dates) >= len(cells) > 0


def _adds_time(table: Table, column: int, other: int) -> bool:
    """Whether a column has the other's days, and times that the other lacks."""
    adds = False
    for own, theirs in set(zip(table.cells(column), table.cells(other), strict=True)):
        if theirs and not own:
            return False
        try:
            fuller, plainer = parse_stamp(own), parse_stamp(theirs)
        except CellError:
            continue
        if plainer.clock or sorted(fuller.numbers) != sorted(plainer.numbers):
            return False
        adds |= fuller.clock is not None
    return adds
