"""The column that says whose each row is, with every row's name written out in full."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from nitrate_cli.errors import CellError
from nitrate_cli.tables.cells import Row, name_key, words_of
from nitrate_cli.tables.date_columns import find_date_column
from nitrate_cli.tables.dates import DateOrder, parse_stamp
from nitrate_cli.tables.grid import Table
from nitrate_cli.tables.headers import TANK_WORDS, bare_name, names_place, names_tank

DITTO = ('"', "''", "〃")


class Merge(NamedTuple):
    """Cells of one column that a workbook shows as one."""

    column: int
    lines: range


def find_name_column(table: Table) -> int | None:
    """Of an id and a name that always go together, the name."""
    columns = table.candidates("tank", names_tank)
    if len(columns) == 2:
        pairs = {pair for pair in zip(*map(table.cells, columns), strict=True) if all(pair)}
        kinds = [{pair[side] for pair in pairs} for side in (0, 1)]
        if len(pairs) == len(kinds[0]) == len(kinds[1]):
            letters = [sum(map(str.isalpha, "".join(names))) for names in kinds]
            by_id = ["id" in table.header.cell(column).lower() for column in columns]
            return columns[max((0, 1), key=lambda side: (not by_id[side], letters[side]))]
    plain = [column for column in columns if bare_name(table.header.cell(column)) in TANK_WORDS]
    vague = all(len(words_of(table.header.cell(c))) > 2 for c in columns if c not in plain)
    return table.only("tank", plain if plain and vague else columns)


def with_full_names(table: Table, merges: list[Merge]) -> Table:
    column = find_name_column(table)
    if column is None:
        return table
    typed = table.cells(column)
    names = _unmerged(table, column, merges)
    carried: frozenset[int] = frozenset()
    if _are_named_once(names):
        carried = frozenset(r.line for r, name in zip(table.rows, names, strict=True) if not name)
        names = _filled_down(names)
    for place in table.candidates("", names_place):
        names = _told_apart(table, names, _unmerged(table, place, merges))
    if names == typed:
        return table
    rows = [
        row if name == old else _with_cell(row, column, name)
        for row, name, old in zip(table.rows, names, typed, strict=True)
    ]
    return replace(table, rows=rows, carried=carried)


def _unmerged(table: Table, column: int, merges: list[Merge]) -> list[str]:
    cells = table.cells(column)
    covered = {line for merge in merges if merge.column == column for line in merge.lines[1:]}
    if covered or any(mark in cells for mark in DITTO):
        for at, row in enumerate(table.rows):
            if at and (row.line in covered or cells[at] in DITTO):
                cells[at] = cells[at - 1]
    return cells


def _are_named_once(names: list[str]) -> bool:
    """Whether each name heads a block of rows. Named rows may have been added below the blocks."""
    if "" not in names or not names[0]:
        return False
    end = len(names) - names[::-1].index("")
    heads, added = [name_key(n) for n in names[:end] if n], [name_key(n) for n in names[end:]]
    if len({*heads, *added}) == len(heads) + len(added):
        return True
    blocks = sum(not name for name, _ in groupby(names))
    return (
        len(set(heads)) == len(heads) == blocks
        and names.count("") > 1
        and (blocks > 1 or set(added) == set(heads))
    )


def _filled_down(cells: list[str]) -> list[str]:
    last = ""
    return [last := cell or last for cell in cells]


def _told_apart(table: Table, names: list[str], places: list[str]) -> list[str]:
    """Tank 1 of two rooms is two tanks. One that moved on, and never back, is one."""
    if _are_named_once(places):
        places = _filled_down(places)
    last: dict[str, tuple[str, Row]] = {}
    seen: set[tuple[str, str]] = set()
    for name, place, row in zip(
        map(name_key, names), map(name_key, places), table.rows, strict=True
    ):
        if not (name and place):
            continue
        was, before = last.get(name, (place, row))
        if was != place and ((name, place) in seen or not _is_later(table, row, before)):
            return [
                f"{at} {own}".strip() if own else "" for at, own in zip(places, names, strict=True)
            ]
        last[name] = place, row
        seen.add((name, place))
    return names


def _is_later(table: Table, row: Row, other: Row) -> bool:
    """Whichever way the dates are read."""
    column = find_date_column(table)
    try:
        stamps = [parse_stamp(each.cell(column)) for each in (row, other)]
    except CellError:
        return False
    days = [[stamp.on(order) for stamp in stamps] for order in (DateOrder.DMY, DateOrder.MDY)]
    later = [own > theirs for own, theirs in days if own and theirs]
    return bool(later) and all(later)


def _with_cell(row: Row, column: int, text: str) -> Row:
    cells = row.cells + [""] * (column + 1 - len(row.cells))
    cells[column] = text
    return Row(row.line, cells)
