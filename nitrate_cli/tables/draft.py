"""Rows and cells of delimited text are changed, and every other byte stays."""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from nitrate_cli.errors import CellError, quoted
from nitrate_cli.tables.delimited import Dialect


class Quoted(str):
    """A cell that is written in quotation marks, though it holds no separator."""


class Redrafted(NamedTuple):
    data: bytes
    kept: dict[int, int]  # each row's old line, and its new one
    inserted: list[int]  # the lines of the new rows, in the order given


class Draft:
    """Rows are known by the lines on which they started in the original."""

    def __init__(self, data: bytes, dialect: Dialect, starts: Iterable[int]) -> None:
        self._dialect, self._starts = dialect, sorted(set(starts))
        self._errors = "surrogatepass" if b"\0" in data[:4] else "surrogateescape"
        self._lines = _lines(data.decode(dialect.encoding, self._errors))
        mark = re.escape(dialect.separator)
        self._cell = re.compile(rf'(?:\ufeff? *"(?:[^"]|"")*+")?[^{mark}\r\n]*')
        self._replaced: dict[int, str] = {}
        self._inserted: dict[int, list[tuple[int, str]]] = {}  # above each line, numbered
        self._count = 0

    def text(self, line: int) -> str:
        return self._dialect.separator.join(self._split(line)[0])

    def typed(self, line: int, column: int) -> str:
        """A cell's text, untidied."""
        cell = "".join(self._split(line)[0][column : column + 1])
        row = next(csv.reader([cell], delimiter=self._dialect.separator, skipinitialspace=True))
        return "".join(row)

    def remove(self, line: int) -> None:
        self._replace(line, "")

    def set_cells(self, line: int, texts: Mapping[int, str]) -> None:
        cells, ending = self._split(line)
        cells += [""] * (max(texts) + 1 - len(cells))
        for column, text in texts.items():
            cells[column] = self._written(text)
        self._replace(line, self._dialect.separator.join(cells) + ending)

    def insert(
        self, texts: Mapping[int, str], width: int, before: int | None = None, on_top: bool = False
    ) -> None:
        """Add a row above a line, or else at the end. `on_top` is above others added there."""
        cells = (self._written(texts.get(column, "")) for column in range(width))
        row = self._dialect.separator.join(cells) + self._dialect.line_end
        there = self._inserted.setdefault(before or len(self._lines) + 1, [])
        there.insert(0 if on_top else len(there), (self._count, row))
        self._count += 1

    def result(self) -> Redrafted:
        pieces = [*self._lines, ""]
        heights = [1] * len(pieces)
        for line, text in self._replaced.items():
            pieces[line - 1], heights[line - 1] = text, len(_lines(text))
        for line, rows in self._inserted.items():
            pieces[line - 1] = "".join(row for _, row in rows) + pieces[line - 1]
            heights[line - 1] += len(rows)
        if pieces[-1] and pieces[-2] and not pieces[-2].endswith(("\n", "\r")):
            pieces[-2] += self._dialect.line_end

        firsts = [*accumulate(heights, initial=1)]
        kept = {
            line: firsts[line - 1] + len(self._inserted.get(line, ()))
            for line in self._starts
            if self._replaced.get(line) != ""
        }
        inserted = [0] * self._count
        for line, rows in self._inserted.items():
            for now, (number, _) in enumerate(rows, firsts[line - 1]):
                inserted[number] = now
        try:
            return Redrafted(
                "".join(pieces).encode(self._dialect.encoding, self._errors), kept, inserted
            )
        except UnicodeEncodeError as error:
            raise CellError(
                f"the file's encoding has no {quoted(error.object[error.start : error.end])}.",
                "Leave that out, or save the file as UTF-8.",
            ) from None

    def _split(self, line: int) -> tuple[list[str], str]:
        """A row's cells as they are written, and its line end."""
        later = bisect_right(self._starts, line)
        end = self._starts[later] - 1 if later < len(self._starts) else None
        text, cells, at = "".join(self._lines[line - 1 : end]), [], 0
        while match := self._cell.match(text, at):
            cells.append(match[0])
            at = match.end() + 1
            if not text.startswith(self._dialect.separator, match.end()):
                break
        return cells, "".join(_lines(text[at - 1 :])[:1])

    def _replace(self, line: int, text: str) -> None:
        height = len(_lines(self.text(line)))
        self._replaced |= dict.fromkeys(range(line, line + height), "") | {line: text}

    def _written(self, text: str) -> str:
        if isinstance(text, Quoted) or '"' in text or self._dialect.separator in text:
            return '"' + text.replace('"', '""') + '"'
        return text


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()
