"""Where the table lies among a file's rows, and what each of the others is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from nitrate_cli.errors import Problem
from nitrate_cli.tables.cells import Reason, Row, is_blank, starts_with_number
from nitrate_cli.tables.dates import looks_like_date
from nitrate_cli.tables.headers import bare_name, names_date
from nitrate_cli.tables.numbers import is_number

ROWS_SEARCHED = 60
_ROWS_SAMPLED = 4
_SUMMARY_LABELS = frozenset(
    ["total", "totals", "grand total", "sum", "average", "avg", "mean", "median", "min", "max",
     "summe", "gesamt", "mittelwert", "durchschnitt", "promedio", "media", "moyenne", "totaal",
     "gemiddelde", "target", "targets", "target range", "ideal", "ideal range", "safe range",
     "goal", "optimal", "sollwert"]
)  # fmt: skip
# Not "#3", nor what a spreadsheet puts in place of a value: #REF!, #N/A or ########.
_COMMENT = re.compile(r"```|#(?!\d|[^\s!?]+[!?]$|N/?[AVD]$|#{3,}$)")
_UNIT = (
    r"(?i)[(\[].*[)\]]|%|°\w{0,3}|pp[mtb]|[mμµu]?[gs]/\w+|deg ?[cf]|d[kg]?h|ntu|psu"
    r"|units?|.*(?:yy|jj|hh).*"
)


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


class Layout(NamedTuple):
    header: Row
    body: list[Row]
    passed_over: dict[int, Reason]
    problems: list[Problem]


def best_header(rows: Sequence[Row]) -> HeaderFit:
    head = rows[:ROWS_SEARCHED]
    best = NO_HEADER
    for position, row in enumerate(head):
        names = [cell for cell in row.cells if cell]
        if len(names) < 2 or 2 * sum(cell[0].isdigit() for cell in names) > len(names):
            continue
        holds_date = any(map(_is_written_date, names))
        if holds_date and not any(map(names_date, names)):
            continue
        below = head[position + 1 : position + 1 + _ROWS_SAMPLED]
        dated = any(looks_like_date(cell) for row in below for cell in row.cells)
        best = max(best, HeaderFit(dated, any(map(names_date, names)), len(names), -position))
        if not holds_date and sum(_is_dated_by(row, each) for each in below) > 1:
            break  # its data has begun, so a wordy row further down is no header
    return best


def lay_out(rows: Sequence[Row], position: int) -> Layout:
    """A second row of the header, above or below, is folded into it."""
    header, above, below = rows[position], rows[:position], rows[position + 1 :]
    passed_over = {row.line: Reason.TITLE for row in above} | {header.line: Reason.HEADER}
    problems = [
        Problem("the row is above the header.", "Move the header to the top.", row.line)
        for row in above
        if _is_dated_by(header, row) and sum(map(starts_with_number, row.cells)) > 1
    ]
    for problem in problems:
        del passed_over[problem.line or 0]
    body = _data_rows(below, header, passed_over)
    if body and _is_second_header(header, body[0], body[1 : 1 + ROWS_SEARCHED]):
        passed_over[body[0].line] = Reason.HEADER
        header = _with_row_below(header, body.pop(0))
    elif above and above[-1].line == header.line - 1 and _groups(above[-1], header):
        passed_over[above[-1].line] = Reason.HEADER
        header = _with_row_above(header, above[-1])
    return Layout(header, body, passed_over, problems)


def _is_unit(text: str) -> bool:
    return re.fullmatch(_UNIT, text[:40]) is not None


def _is_written_date(text: str) -> bool:
    return not is_number(text) and looks_like_date(text)


def _is_dated_by(header: Row, row: Row) -> bool:
    pairs = zip(header.cells, row.cells, strict=False)
    return any(names_date(name) and looks_like_date(cell) for name, cell in pairs)


def _data_rows(rows: Sequence[Row], header: Row, passed_over: dict[int, Reason]) -> list[Row]:
    firsts = [row.cells[0] or next(filter(None, row.cells)) for row in rows]
    asides = {first: reason for first in set(firsts) if (reason := _aside(first))}
    for row, first in zip(rows, firsts, strict=True):
        if first in asides and any(map(_is_written_date, row.cells)):
            del asides[first]  # a tank may be called Max
    for row, first in zip(rows, firsts, strict=True):
        if reason := Reason.HEADER if row.cells == header.cells else asides.get(first):
            passed_over[row.line] = reason
    return [row for row in rows if row.line not in passed_over]


def _aside(first: str) -> Reason | None:
    if first[0].isdigit():
        return None
    if _COMMENT.match(first):
        return Reason.COMMENT
    return Reason.TOTAL if bare_name(first) in _SUMMARY_LABELS else None


def _is_second_header(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """It has units, or else words only over columns of numbers. A mistyped row has neither."""
    if any(starts_with_number(cell) or looks_like_date(cell) for cell in row.cells):
        return False
    if any(len(cell) < 40 and _is_unit(cell) for cell in row.cells):
        return True
    for column, cell in enumerate(row.cells):
        if not is_blank(cell) and not names_date(cell):
            under = [text for each in below if not is_blank(text := each.cell(column))]
            if names_date(header.cell(column)) or 2 * sum(map(is_number, under)) < len(under):
                return False
    return bool(below) and not any(re.search(r"\d\D\d", cell) for cell in row.cells)


def _with_row_below(header: Row, second: Row) -> Row:
    names, group = [], ""
    for name, detail in zip_longest(header.cells, second.cells, fillvalue=""):
        group = name or (group if detail and not _is_unit(detail) else "")
        if group and not is_blank(detail):
            names.append(f"{group} ({detail.strip('()[]')})")
        else:
            names.append(name or detail)
        if is_blank(detail):
            group = ""
    return Row(header.line, names)


def _groups(top: Row, header: Row) -> bool:
    """Whether the header makes sense only with the row above it, which is then no title."""
    over = [(name, cell) for name, cell in zip(header.cells, top.cells, strict=False) if cell]
    if not over or any(names_date(name) or not name for name, _ in over):
        return False
    counts = Counter(filter(None, header.cells))
    return any(counts[name] > 1 or _is_unit(name) for name, _ in over)


def _with_row_above(header: Row, top: Row) -> Row:
    names, group = [], ""
    counts = Counter(header.cells)
    for column, name in enumerate(header.cells):
        # A group's last columns repeat those of another. "Notes" after them is in no group.
        group = top.cell(column) or (group if counts[name] > 1 or any(top.cells[column:]) else "")
        if group and _is_unit(name):
            names.append(f"{group} ({name.strip('()[]')})")
        else:
            names.append(f"{group} {name}".strip() if name or top.cell(column) else "")
    return Row(header.line, names)
