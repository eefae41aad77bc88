"""Rows that a slip of the hand has put out of step with their header."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nitrate_cli.errors import Code, Problem, quoted
from nitrate_cli.tables.cells import Row, starts_with_number
from nitrate_cli.tables.dates import looks_like_date, month_named
from nitrate_cli.tables.delimited import Delimited
from nitrate_cli.tables.headers import names_note
from nitrate_cli.tables.numbers import is_number

_WHOLE_PART = re.compile(r"[<>~≤≥]?\s?\d+")
_DECIMALS = re.compile(r"\d{1,3}\s?(?:%|[a-z/]{1,4})?", re.IGNORECASE)
_CLOCK = re.compile(r"\d\d?:\d\d\S*")


def shifted_cells(header: Row, rows: list[Row], text: Delimited) -> Iterator[Problem]:
    """Rows in which a decimal comma or a doubled separator has pushed a number off the end."""
    width = len(header.cells)
    spill = width - 1 if names_note(header.cells[-1]) else width
    wider_is_rare = 2 * sum(len(row.cells) > width for row in rows) <= max(len(rows), 2)
    for row in rows:
        if len(row.cells) <= spill or not (pushed := row.cells[spill]):
            continue
        if not (is_number(pushed) or _DECIMALS.fullmatch(pushed) or len(row.cells) > width):
            continue
        if spill < width == len(row.cells) and not pushed.isdecimal():
            continue  # a short note, such as "25%"
        typed = text.lines[row.line - 1]
        if text.dialect.separator == "," and (number := _split_number(row, spill, typed)):
            yield Problem(
                f"{quoted(number)} may be one number with a decimal comma, or two cells.",
                "Write decimals with a point, or give the last cell a column of its own.",
                row.line,
                Code.AMBIGUOUS,
                "value",
            )
        elif len(row.cells) > width and wider_is_rare and _follows_a_gap(header, row, spill):
            yield Problem(
                f"the row has more cells than the header, so {quoted(pushed)} is out of place.",
                f"Remove the extra {quoted(text.dialect.separator)}, or give it a column.",
                row.line,
                Code.AMBIGUOUS,
                "value",
            )


def holds_a_whole_row(cell: str) -> bool:
    """Whether a cell has a date and more, as when a row is typed with the wrong separator."""
    if len(cell) > 500 or looks_like_date(cell) or is_number(cell):
        return False
    parts, words = re.split(r"\s*[,;|]\s*", cell), cell.split()
    if any(map(looks_like_date, parts)) or (words and _is_full_date(words[0])):
        return True
    numbers = re.findall(r"\d+", _CLOCK.sub("", cell))
    named = any(map(month_named, re.findall(r"[a-z]+", cell.lower())))
    if sum(map(_is_full_date, words)) > 1:
        return False  # a period, in a heading
    return len(numbers) + named > 3 or len("".join(numbers)) > 8


def _is_full_date(word: str) -> bool:
    return looks_like_date(word) and not is_number(word)


def _split_number(row: Row, spill: int, typed: str) -> str | None:
    """Quotation marks or a space between the parts show that two cells were meant."""
    if not (is_number(row.cells[spill]) or _DECIMALS.fullmatch(row.cells[spill])):
        return None
    for whole, decimals in pairwise(row.cells[: spill + 1]):
        number = f"{whole},{decimals}"
        if _WHOLE_PART.fullmatch(whole) and _DECIMALS.fullmatch(decimals) and number in typed:
            return number
    return None


def _follows_a_gap(header: Row, row: Row, spill: int) -> bool:
    named = zip(header.cells[:spill], row.cells, strict=False)
    has_gap = any(name and not cell for name, cell in named)
    return has_gap and bool(header.cells[spill - 1]) and _is_short_value(row.cells[spill])


def _is_short_value(cell: str) -> bool:
    return starts_with_number(cell) and len(cell) <= 8
