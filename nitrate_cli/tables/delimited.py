"""Delimited text becomes rows."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import charset_normalizer

from nitrate_cli.errors import Problem, refusal
from nitrate_cli.tables.cells import Row, tidy_all
from nitrate_cli.tables.dates import looks_like_date
from nitrate_cli.tables.layout import ROWS_SEARCHED, best_header
from nitrate_cli.tables.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, too_large

_SEPARATORS = ",;\t|"
# What spreadsheets save in the five languages that we read. With every code page in the running,
# a few accents in a table of numbers are taken for some other alphabet. Latin-1 accepts any
# bytes, so that a note in another alphabet never keeps the numbers from being read.
# The first of these that decodes the whole file is right. Judging a single byte keeps the library
# from looking for prose, by which the subscript in NO₃ ranks true UTF-8 below a code page.
_NARROW = ["utf_8", "utf_16", "cp1252", "latin_1"], 1
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"], 64  # of these, only prose tells the order
_SAMPLED_CHARACTERS = 50_000
_LINE_END = re.compile(r"\r\n|\r|\n")


class Dialect(NamedTuple):
    """How a file is written, so that a new row can be written like it."""

    encoding: str = "utf_8"
    separator: str = ","
    line_end: str = "\n"


class Delimited(NamedTuple):
    rows: list[Row]
    dialect: Dialect
    lines: list[str]  # as typed
    problems: list[Problem]


def read_delimited(data: bytes, source: str) -> Delimited:
    encodings, judged = _WIDE if b"\0" in data[:4] else _NARROW
    decoded = charset_normalizer.from_bytes(
        data, 1, judged, threshold=10, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    if decoded is None:
        raise refusal(source, "the file is not text that can be read.", "Save it as CSV in UTF-8.")
    text = str(decoded)
    if max(text.count("\n"), text.count("\r")) > MOST_ROWS + 1:
        raise too_large(source, f"{MOST_ROWS:,} rows")
    lines = io.StringIO(text, newline="").readlines()
    sample = io.StringIO(text[:_SAMPLED_CHARACTERS], newline="").readlines()

    def fit(separator: str) -> tuple[bool, bool, int]:
        return best_header(list(islice(_rows(sample, separator, source, []), ROWS_SEARCHED)))[:3]

    separator = max((mark for mark in _SEPARATORS if mark in text), key=fit, default=",")
    if text.count(separator) > MOST_CELLS:
        raise too_large(source, f"{MOST_CELLS:,} cells")
    line_end = _LINE_END.search(text)
    encoding = decoded.encoding
    if encoding in ("utf_16", "utf_32"):  # these names would write a second byte-order mark
        encoding += "_le" if data.startswith(b"\xff") else "_be"
    dialect = Dialect(encoding, separator, line_end[0] if line_end else "\n")
    problems: list[Problem] = []
    return Delimited(list(_rows(lines, separator, source, problems)), dialect, lines, problems)


def _rows(lines: list[str], separator: str, source: str, problems: list[Problem]) -> Iterator[Row]:
    """A quotation mark that is never closed costs a problem, and not the rows below it."""
    done = width = 0
    while done < len(lines):
        start, rest = done, map(lines.__getitem__, range(done, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in reader:
                end = start + reader.line_num
                if len(cells) > MOST_COLUMNS:
                    raise too_large(source, f"{MOST_COLUMNS:,} columns")
                if (end > done + 1 or end == len(lines)) and _runs_on(
                    cells, lines[done:end], separator, width
                ):
                    break
                width = len(cells) or width
                if any(tidied := tidy_all(cells)):
                    yield Row._make((done + 1, tidied))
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
            if any(tidied := tidy_all(cells)):
                yield Row(done, tidied)


def _runs_on(cells: list[str], lines: list[str], separator: str, width_above: int) -> bool:
    """An open quotation mark matters where it takes in later cells, and not in a last note."""
    if "".join(lines).count('"') % 2 and not any('"' in line for line in lines[1:]):
        took_cells = separator in cells[-1] and len(cells) < width_above
        return took_cells or any(map(str.strip, lines[1:]))
    return _swallows_rows(cells, separator)


def _swallows_rows(cells: list[str], separator: str) -> bool:
    later_lines = (line for cell in cells for line in _LINE_END.split(cell)[1:])
    return any(
        separator in line and any(looks_like_date(part.strip()) for part in line.split(separator))
        for line in later_lines
    )
