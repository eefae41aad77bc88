"""The column that says whose each row is, with every row's name written out in full."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from nitrate_cli.tables.cells import Row, name_key
from nitrate_cli.tables.grid import Table
from nitrate_cli.tables.headers import names_place, names_tank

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
    return table.only("tank", columns)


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
        names = _told_apart(names, _unmerged(table, place, merges))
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


def _told_apart(names: list[str], places: list[str]) -> list[str]:
    """Tank 1 of two rooms is two tanks. One that moved, and never went back, is one."""
    if _are_named_once(places):
        places = _filled_down(places)
    stays: dict[str, list[str]] = {}
    for name, place in zip(names, map(name_key, places), strict=True):
        if name and place and stays.setdefault(name_key(name), [place])[-1] != place:
            stays[name_key(name)].append(place)
    if all(len(visited) == 1 for visited in stays.values()):
        return names
    return [
        f"{place} {name}".strip() if name else "" for place, name in zip(places, names, strict=True)
    ]


def _with_cell(row: Row, column: int, text: str) -> Row:
    cells = row.cells + [""] * (column + 1 - len(row.cells))
    cells[column] = text
    return Row(row.line, cells)
