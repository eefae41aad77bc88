"""The one reader: any file becomes a header and rows."""

import sys
from collections.abc import Callable
from pathlib import Path

from nitrate_cli.errors import Code, Problem, quoted, refusal
from nitrate_cli.tables.delimited import read_delimited
from nitrate_cli.tables.formats import is_workbook, refuse_other_formats
from nitrate_cli.tables.grid import Table, TableOptions
from nitrate_cli.tables.layout import best_header, lay_out
from nitrate_cli.tables.limits import MEGABYTE, MOST_BYTES, too_large
from nitrate_cli.tables.name_column import Merge, with_full_names
from nitrate_cli.tables.sensors import by_sensor
from nitrate_cli.tables.slips import shifted_cells

__all__ = [
    "ROLES",
    "Table",
    "TableOptions",
    "is_workbook",
    "parse_table",
    "read_bytes",
    "read_table",
]

ROLES = (
    "date", "time", "tank", "event", "value", "unit", "nitrate", "tap", "change", "dose",
    "top-up", "kit", "nitrite", "ammonia", "oxygen", "note",
)  # fmt: skip


def read_table(
    path: Path, options: TableOptions, wanted: Callable[[str], bool] = lambda header: True
) -> Table:
    """Read a file, or standard input for `-`. A `wanted` header picks among a workbook's sheets."""
    source = "standard input" if str(path) == "-" else str(path)
    return parse_table(read_bytes(path), source, options, wanted)


def read_bytes(path: Path) -> bytes:
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise refusal(
            str(path),
            f"the file cannot be opened: {error.strerror}.",
            "Check its name and folder.",
            code=Code.UNAVAILABLE,
        ) from None
    if len(data) > MOST_BYTES:
        raise too_large(str(path), f"{MOST_BYTES // MEGABYTE} MB")
    return data


def parse_table(
    data: bytes,
    source: str,
    options: TableOptions,
    wanted: Callable[[str], bool] = lambda header: True,
) -> Table:
    """Each line with anything on it becomes a row, is passed over, or has a problem."""
    text = None
    merges: list[Merge] = []
    if is_workbook(data):
        from nitrate_cli.tables.workbook import read_workbook

        rows, merges = read_workbook(data, source, options.sheet, wanted)
    else:
        refuse_other_formats(data, source)
        text = read_delimited(data, source)
        rows = text.rows
    if not rows:
        remedy = "It needs a header, such as date,nitrate, and a row."
        raise refusal(source, "the file is empty.", remedy, code=Code.MISSING)
    fit = best_header(rows)
    if not fit.names:
        raise refusal(
            source,
            f"there is no header row; the file starts with {quoted(','.join(rows[0].cells))}.",
            "Name the columns above the data, as in date,nitrate or date,event,value.",
            rows[0].line,
            Code.MISSING,
        )
    layout = lay_out(rows, fit.position)
    shifted: list[Problem] = list(shifted_cells(layout.header, layout.body, text)) if text else []
    table = Table(
        source,
        layout.header,
        layout.body,
        text.dialect if text else None,
        options,
        [*(text.problems if text else ()), *layout.problems, *shifted],
        frozenset(problem.line or 0 for problem in shifted),
        layout.passed_over,
    )
    return with_full_names(by_sensor(table), merges)
