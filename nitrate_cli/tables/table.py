"""The one reader: any file becomes a header and rows."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nitrate_cli.errors import InputError, Problem, quoted, refusal
from nitrate_cli.tables.cells import Row, words_of
from nitrate_cli.tables.dates import DateOrder
from nitrate_cli.tables.delimited import Dialect, read_delimited, split_decimals
from nitrate_cli.tables.layout import best_header, header_and_body
from nitrate_cli.tables.limits import MEGABYTE, MOST_BYTES, too_large
from nitrate_cli.words import listed

ROLES = (
    "date", "time", "tank", "event", "value", "unit", "nitrate", "tap", "change", "dose",
    "top-up", "kit", "nitrite", "ammonia", "note",
)  # fmt: skip
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class TableOptions:
    """What the user has settled that the file leaves open."""

    sheet: str | None = None
    date_order: DateOrder | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role to header; "" for none


@dataclass(frozen=True)
class Table:
    source: str
    header: Row
    rows: list[Row]
    dialect: Dialect | None  # None for a workbook
    options: TableOptions
    problems: Sequence[Problem] = ()  # of rows that were not saved as they were meant
    garbled: frozenset[int] = frozenset()  # the lines of those whose cells are out of place
    pivoted: bool = False  # the file has a row for each sensor's value, so these are not its rows

    def column(self, role: str, fits: Callable[[str], bool]) -> int | None:
        """The column that the user gave this role, or else the only one whose header fits."""
        return self.only(role, self.candidates(role, fits))

    def candidates(self, role: str, fits: Callable[[str], bool]) -> list[int]:
        chosen = self.options.columns
        if role in chosen:
            return [self._headed(chosen[role])] if chosen[role] else []
        taken = {self._headed(name) for name in chosen.values() if name}
        names = enumerate(self.header.cells)
        return [column for column, name in names if column not in taken and fits(name)]

    def only(self, role: str, columns: list[int]) -> int | None:
        if len(columns) < 2:
            return columns[0] if columns else None
        names = [self.header.cell(column) for column in columns]
        example = names[0] if names.count(names[0]) == 1 else str(columns[0] + 1)
        raise self.error(
            f"{listed(map(quoted, names))} could each be the {role} column.",
            f'Pick one by its header or number, as in --column "{role}={example}".',
        )

    def missing(self, role: str) -> InputError:
        names = listed(quoted(name) for name in self.header.cells if name)
        return self.error(
            f"there is no {role} column among {names}.",
            f'Head a column "{role}", or point to it with --column "{role}=HEADER".',
        )

    def error(self, what: str, remedy: str, line: int | None = None) -> InputError:
        """A refusal at a line, which is the header's unless given."""
        return refusal(self.source, what, remedy, line or self.header.line)

    def _headed(self, name: str) -> int:
        headers = self.header.cells
        same = [at for at, header in enumerate(headers) if words_of(header) == words_of(name)]
        if len(same) == 1 or headers.count(name) == 1:
            return headers.index(name) if name in headers else same[0]
        if name.isdecimal() and 1 <= int(name) <= len(headers):
            return int(name) - 1
        raise self.error(
            f"{'several columns are' if same else 'no column is'} headed {quoted(name)}.",
            f"Give --column a column's number, or one of {listed(map(quoted, headers), 'or')}.",
        )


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
            str(path), f"the file cannot be opened: {error.strerror}.", "Check its name and folder."
        ) from None
    if len(data) > MOST_BYTES:
        raise too_large(str(path), f"{MOST_BYTES // MEGABYTE} MB")
    return data


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_SIGNATURES)


def parse_table(
    data: bytes,
    source: str,
    options: TableOptions,
    wanted: Callable[[str], bool] = lambda header: True,
) -> Table:
    dialect = None
    problems: list[Problem] = []
    if is_workbook(data):
        from nitrate_cli.tables.workbook import read_workbook

        rows = read_workbook(data, source, options.sheet, wanted)
    else:
        rows, dialect, problems = read_delimited(data, source)
    if not rows:
        raise refusal(
            source, "the file is empty.", "It needs a header, such as date,nitrate, and a row."
        )
    fit = best_header(rows)
    if not fit.names:
        raise refusal(
            source,
            f"there is no header row; the file starts with {quoted(','.join(rows[0].cells))}.",
            "Name the columns above the data, as in date,nitrate or date,event,value.",
            rows[0].line,
        )
    header, body = header_and_body(rows, fit.position)
    split = list(split_decimals(header, body)) if dialect and dialect.separator == "," else []
    garbled = frozenset(problem.line or 0 for problem in split)
    return Table(source, header, body, dialect, options, problems + split, garbled)
