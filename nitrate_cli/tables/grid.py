"""A header and its rows, with an account of the file's other lines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from nitrate_cli.errors import Code, InputError, Problem, quoted, refusal
from nitrate_cli.tables.cells import Reason, Row, cells_of, words_of
from nitrate_cli.tables.dates import DateOrder
from nitrate_cli.tables.delimited import Dialect
from nitrate_cli.words import listed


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
    passed_over: Mapping[int, Reason] = field(default_factory=dict)  # by line; not among `rows`
    pivoted: bool = False  # the file has a row for each sensor's value, so these are not its rows
    carried: frozenset[int] = frozenset()  # the lines of rows that took their name from above

    def cells(self, column: int | None) -> list[str]:
        """A whole column."""
        return cells_of(self.rows, column)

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
            code=Code.AMBIGUOUS,
        )

    def missing(self, role: str) -> InputError:
        names = listed(quoted(name) for name in self.header.cells if name)
        return self.error(
            f"there is no {role} column among {names}.",
            f'Head a column "{role}", or point to it with --column "{role}=HEADER".',
            code=Code.MISSING,
        )

    def error(
        self, what: str, remedy: str, line: int | None = None, code: Code = Code.UNREADABLE
    ) -> InputError:
        """A refusal at a line, which is the header's unless given."""
        return refusal(self.source, what, remedy, line or self.header.line, code)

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
            code=Code.UNKNOWN,
        )
