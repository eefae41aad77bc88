"""Delimited text becomes rows."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

import charset_normalizer

from nitrate_cli.errors import Code, Problem, quoted, refusal
from nitrate_cli.tables.cells import Row, tidy
from nitrate_cli.tables.dates import looks_like_date
from nitrate_cli.tables.headers import names_note
from nitrate_cli.tables.layout import ROWS_SEARCHED, best_header
from nitrate_cli.tables.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, too_large
from nitrate_cli.tables.numbers import is_number

_SEPARATORS = ",;\t|"
# What spreadsheets save in the five languages that we read. With every code page in the running,
# a few accents in a table of numbers are taken for some other alphabet. Latin-1 accepts any
# bytes, so that a note in another alphabet never keeps the numbers from being read.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
_SAMPLED_CHARACTERS = 50_000
_LINE_END = re.compile(r"\r\n|\r|\n")
_WHOLE_PART = re.compile(r"[<>~≤≥]?\s?\d+")
_DECIMALS = re.compile(r"\d{1,3}\s?(?:%|[a-z/]{1,4})?", re.IGNORECASE)


class Dialect(NamedTuple):
    """How a file is written, so that a new row can be written like it."""

    encoding: str = "utf_8"
    separator: str = ","
    line_end: str = "\n"
    last_line_ended: bool = True


def read_delimited(data: bytes, source: str) -> tuple[list[Row], Dialect, list[Problem]]:
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    # The likeliest comes first, but a subscript in NO₃ is enough to rank true UTF-8 lower.
    decoded = max(
        readings, key=lambda each: each.encoding == "utf_8" and b"\0" not in data[:4], default=None
    )
    if decoded is None:
        raise refusal(source, "the file is not text that can be read.", "Save it as CSV in UTF-8.")
    text = str(decoded)
    if max(text.count("\n"), text.count("\r")) > MOST_ROWS + 1:
        raise too_large(source, f"{MOST_ROWS:,} rows")
    sample = text[:_SAMPLED_CHARACTERS]
    separator = max(
        _SEPARATORS,
        key=lambda mark: best_header(list(islice(_rows(sample, mark, source, []), ROWS_SEARCHED)))[
            :3
        ],
    )
    if text.count(separator) > MOST_CELLS:
        raise too_large(source, f"{MOST_CELLS:,} cells")
    line_end = _LINE_END.search(text)
    encoding = decoded.encoding
    if encoding in ("utf_16", "utf_32"):  # these names would write a second byte-order mark
        encoding += "_le" if data.startswith(b"\xff") else "_be"
    dialect = Dialect(
        encoding, separator, line_end[0] if line_end else "\n", text.endswith(("\n", "\r"))
    )
    problems: list[Problem] = []
    return list(_rows(text, separator, source, problems)), dialect, problems


def _rows(text: str, separator: str, source: str, problems: list[Problem]) -> Iterator[Row]:
    """A quotation mark that is never closed costs a problem, and not the rows below it."""
    lines, done = io.StringIO(text, newline="").readlines(), 0
    while done < len(lines):
        start, rest = done, map(lines.__getitem__, range(done, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in reader:
                end = start + reader.line_num
                if len(cells) > MOST_COLUMNS:
                    raise too_large(source, f"{MOST_COLUMNS:,} columns")
                if end > done + 1 and _runs_on(cells, lines[done:end], separator):
                    break
                if any(tidied := [tidy(cell) for cell in cells]):
                    yield Row(done + 1, tidied)
                done = end
        if done < len(lines):
            done += 1
            problems.append(
                Problem(
                    "a cell runs on past the end of its row.",
                    'Close or remove the quotation mark (") that opens it, or shorten the cell.',
                    done,
                )
            )
            cells = lines[done - 1].replace('"', "").split(separator)[:MOST_COLUMNS]
            if any(tidied := [tidy(cell) for cell in cells]):
                yield Row(done, tidied)


def _runs_on(cells: list[str], lines: list[str], separator: str) -> bool:
    never_closed = not any('"' in line for line in lines[1:]) and any(map(str.strip, lines[1:]))
    return never_closed or _swallows_rows(cells, separator)


def _swallows_rows(cells: list[str], separator: str) -> bool:
    later_lines = (line for cell in cells for line in _LINE_END.split(cell)[1:])
    return any(
        separator in line and any(looks_like_date(part.strip()) for part in line.split(separator))
        for line in later_lines
    )


def split_decimals(header: Row, rows: list[Row]) -> Iterator[Problem]:
    """Rows of a comma-separated file where `12,5` seems to have pushed a number out of place."""
    width = len(header.cells)
    spill = width - 1 if names_note(header.cells[-1]) else width
    for row in rows:
        pushed = row.cell(spill)
        if not pushed or (not is_number(pushed) and not _DECIMALS.fullmatch(pushed)):
            continue
        if spill < width == len(row.cells) and not pushed.isdecimal():
            continue  # a short note, such as "25%"
        for whole, decimals in pairwise(row.cells[: spill + 1]):
            if _WHOLE_PART.fullmatch(whole) and _DECIMALS.fullmatch(decimals):
                yield Problem(
                    f"{quoted(f'{whole},{decimals}')} may be one number with a decimal comma, "
                    "or two cells.",
                    "Write decimals with a point, or give the last cell a column of its own.",
                    row.line,
                    Code.AMBIGUOUS,
                    "value",
                )
                break
