"""Several tanks or ponds in one file are kept apart."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

from nitrate_cli.errors import Code, Problem, quoted, refusal
from nitrate_cli.tables.cells import cells_of, is_blank, name_key, tidy, words_of
from nitrate_cli.tables.everyday import (
    could_be_a_name,
    heads_labels,
    heads_names,
    is_everyday,
    sounds_like_a_tank,
)
from nitrate_cli.tables.grid import Table
from nitrate_cli.tables.headers import TANK_WORDS, bare_name, names_note, names_place
from nitrate_cli.tables.order import oldest_first
from nitrate_cli.tables.timeline import DatedRow, Timeline
from nitrate_cli.words import listed

__all__ = [
    "by_name",
    "doubtful_names",
    "name_key",
    "pick",
    "problems_by_name",
    "refuse_mixed_series",
    "same_name",
]

Group = TypeVar("Group")

_SAMPLES = ("sample", "sample type", "sample name", "source", "water", "water source", "from")


def by_name(rows: Iterable[DatedRow], column: int | None) -> dict[str, list[DatedRow]]:
    """Each name's rows in file order, under its first spelling. Unnamed rows go under ""."""
    if column is None:
        return {"": every} if (every := list(rows)) else {}
    spellings: dict[str, str] = {}
    groups: dict[str, list[DatedRow]] = {}
    as_typed: dict[str, list[DatedRow]] = {}
    for dated in rows:
        name = dated.row.cell(column)
        if name not in as_typed:
            as_typed[name] = groups.setdefault(spellings.setdefault(name_key(name), name), [])
        as_typed[name].append(dated)
    return groups


def problems_by_name(
    table: Table, timeline: Timeline, column: int | None
) -> dict[str, list[Problem]]:
    """Whose each of a timeline's problems is. Those under "" may be anyone's."""
    owned: dict[str, list[Problem]] = {}
    for problem in timeline.problems:
        row = timeline.left_out.get(problem.line or 0)
        # Where a row's cells are out of place, so may its name be.
        is_clear = row and row.line not in table.garbled and problem.field == "date"
        owned.setdefault(row.cell(column) if row and is_clear else "", []).append(problem)
    return owned


def refuse_mixed_series(table: Table, rows: Sequence[DatedRow]) -> None:
    """Where dates repeat and some unused column of names tells the rows apart, ask what it is."""
    if "tank" in table.options.columns:
        return
    moments_repeat = 4 * len({dated.when for dated in rows}) < 3 * len(rows)
    for column, header in enumerate(table.header.cells):
        is_own = names_note(header) or header.startswith("#")
        may_part = moments_repeat or names_place(header) or bare_name(header) in _SAMPLES
        if may_part and not is_own and _parts_waters(header, column, rows):
            raise table.error(
                f"only {quoted(header)} tells apart rows that may be of different waters.",
                f'Give --column "tank={header}" if they are, or --column tank= if not.',
                code=Code.AMBIGUOUS,
            )


def doubtful_names(
    table: Table,
    rows: Sequence[DatedRow],
    columns: Iterable[int],
    read_apart: Callable[[int], bool] = lambda column: True,
) -> Iterator[Problem]:
    """Of these unused columns, those that may name several waters, though no date repeats.

    Any words may take turns, so those count only where their rows `read_apart`.
    """
    in_order = [dated.row for dated in oldest_first(rows)]
    for column in () if "tank" in table.options.columns else columns:
        header = table.header.cell(column)
        cells = list(map(name_key, cells_of(in_order, column)))
        if _may_name_waters(header, cells, partial(read_apart, column)):
            shown = listed(map(quoted, dict.fromkeys(filter(None, table.cells(column)))), most=3)
            yield Problem(
                f"{shown}, under {quoted(header)}, may be different waters, but are read as one.",
                'If they are, head that column "tank". If not, start its header with #.',
                table.header.line,
                Code.AMBIGUOUS,
                "tank",
            )


def _may_name_waters(header: str, cells: list[str], read_apart: Callable[[], bool]) -> bool:
    """Names take turns, unlike the stages of one tank's life; or else they sound like tanks."""
    distinct = {cell for cell in set(cells) if not is_blank(cell)}
    if len(distinct) < 2 or names_note(header):
        return False
    names = [cell for cell in cells if cell in distinct]
    take_turns = len(list(groupby(names))) > len(distinct)
    if heads_names(header) and (take_turns or not names_place(header)):  # one tank may have moved
        return True
    if 2 * len(names) < len(cells):
        return False
    if sum(map(sounds_like_a_tank, distinct)) > max(1, len(distinct) / 2):
        return True
    recur = take_turns and 3 * len(distinct) <= 2 * len(names)
    are_names = not is_everyday(header) and all(map(could_be_a_name, distinct))
    return recur and (are_names or heads_labels(header)) and read_apart()


def _parts_waters(header: str, column: int, rows: Sequence[DatedRow]) -> bool:
    names = [dated.row.cell(column) for dated in rows]
    kinds = {word for name in set(names) for word in words_of(name)[:1]}
    if "tap" in kinds and not TANK_WORDS.isdisjoint(kinds):
        return True
    moments = [dated.when for dated in rows]
    # One meter goes the round of several places, so their times differ but their days do not.
    rounds = [when.date() for when in moments] if names_place(header) else moments
    return (
        all(name[:1].isalpha() for name in names)
        and 4 * len(set(rounds)) < 3 * len(set(zip(rounds, names, strict=True)))
        and (2 * len(set(names)) <= len(names) or names_place(header))
        and len(set(zip(moments, names, strict=True))) == len(rows)
    )


def pick(groups: Mapping[str, Group], wanted: str | None, source: str) -> dict[str, Group]:
    """All groups, or the one that `--tank` names."""
    if wanted is None:
        return dict(groups)
    picked = {name: group for name, group in groups.items() if same_name(name, wanted)}
    if not picked:
        names = listed((quoted(name) for name in groups if name), "or")
        remedy = f"Pick {names}." if names else "The file names none, so leave --tank out."
        raise refusal(
            source,
            f"nothing in the file is named {quoted(wanted)}.",
            remedy,
            None,
            Code.UNKNOWN,
            "tank",
        )
    return picked


def same_name(first: str, second: str) -> bool:
    return name_key(tidy(first)) == name_key(tidy(second))
