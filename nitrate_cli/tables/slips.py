"""Rows that a slip of the hand has put out of step with their header."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nitrate_cli.errors import Code, Problem, quoted
from nitrate_cli.tables.cells import Row, starts_with_number
from nitrate_cli.tables.dates import looks_like_date
from nitrate_cli.tables.delimited import Delimited
from nitrate_cli.tables.headers import names_note
from nitrate_cli.tables.numbers import is_number

_WHOLE_PART = re.compile(r"[<>~≤≥]?\s?\d+")
_DECIMALS = re.compile(r"\d{1,3}\s?(?:%|[a-z/]{1,4})?", re.IGNORECASE)
_WORDS_SEARCHED = 12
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
    words = _CLOCK.sub("", cell).split()[:_WORDS_SEARCHED]
    if any(map(looks_like_date, re.split(r"\s*[,;|]\s*", cell)[:_WORDS_SEARCHED])):
        return cell[0].isdigit() or any(mark in cell for mark in ";|") or ", " not in cell
    if len(words) == 1:  # a date with digits stuck to it
        numbers = re.findall(r"\d+", cell)
        return cell[0].isdigit() and (len(numbers) > 3 or len("".join(numbers)) > 8)
    dates = [
        (start, start + length)
        for start in range(len(words))
        for length in (1, 3)
        if _is_full_date(" ".join(words[start : start + length]))
    ]
    if not dates or dates[-1][0] >= dates[0][1]:  # two make a period, in a heading
        return False
    start, end = dates[0]
    return any(map(starts_with_number, words[end:])) or (start == 0 and end < len(words))


def _is_full_date(text: str) -> bool:
    """Numbers with only spaces between them are cells, and not a date."""
    is_bare = is_number(text) or (" " in text and not any(map(str.isalpha, text)))
    return not is_bare and looks_like_date(text)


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
    return has_gap and bool(header.cells[spill - 1]) and is_short_value(row.cells[spill])


def is_short_value(cell: str) -> bool:
    return starts_with_number(cell) and len(cell) <= 8
