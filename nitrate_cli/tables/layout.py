"""Where the table lies among a file's rows."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from nitrate_cli.tables.cells import Row, is_blank
from nitrate_cli.tables.dates import looks_like_date
from nitrate_cli.tables.headers import bare_name, names_date
from nitrate_cli.tables.numbers import is_number

ROWS_SEARCHED = 60
_ROWS_SAMPLED = 4
_SUMMARY_LABELS = frozenset(
    ["total", "totals", "grand total", "sum", "average", "avg", "mean", "median", "min", "max",
     "summe", "gesamt", "mittelwert", "durchschnitt", "promedio", "media", "moyenne", "totaal",
     "gemiddelde"]
)  # fmt: skip


class HeaderFit(NamedTuple):
    """How well a row would do as the header. A greater one is a better one."""

    has_dates_below: bool
    names_date: bool
    names: int
    earliness: int

    @property
    def position(self) -> int:
        return -self.earliness


NO_HEADER = HeaderFit(False, False, 0, 0)


def best_header(rows: Sequence[Row]) -> HeaderFit:
    head = rows[:ROWS_SEARCHED]
    best = NO_HEADER
    for position, row in enumerate(head):
        names = [cell for cell in row.cells if cell]
        if len(names) < 2 or 2 * sum(cell[0].isdigit() for cell in names) > len(names):
            continue
        if any(map(_is_written_date, names)) and not any(map(names_date, names)):
            continue
        below = head[position + 1 : position + 1 + _ROWS_SAMPLED]
        dated = any(looks_like_date(cell) for row in below for cell in row.cells)
        best = max(best, HeaderFit(dated, any(map(names_date, names)), len(names), -position))
    return best


def header_and_body(rows: Sequence[Row], position: int) -> tuple[Row, list[Row]]:
    """The header, with any row of units folded into it, and the rows of data."""
    header, body = rows[position], list(_data_rows(rows[position + 1 :], rows[position]))
    if body and _is_units(body[0]):
        pairs = zip_longest(header.cells, body.pop(0).cells, fillvalue="")
        names = [
            f"{name} ({unit.strip('()[]')})" if name and not is_blank(unit) else name or unit
            for name, unit in pairs
        ]
        header = Row(header.line, names)
    return header, body


def _is_written_date(text: str) -> bool:
    return not is_number(text) and looks_like_date(text)


def _is_units(row: Row) -> bool:
    return not any(
        cell.lstrip("<>~≤≥")[:1].isdigit() or looks_like_date(cell) for cell in row.cells
    )


def _data_rows(rows: Iterable[Row], header: Row) -> Iterable[Row]:
    for row in rows:
        first = next(filter(None, row.cells))
        if first[0].isdigit():
            yield row
            continue
        aside = first.startswith(("#", "```")) or bare_name(first) in _SUMMARY_LABELS
        if row.cells != header.cells and not (aside and not any(map(_is_written_date, row.cells))):
            yield row
