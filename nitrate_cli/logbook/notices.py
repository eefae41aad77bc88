"""What the keeper should know about how the logbook was read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from nitrate_cli.errors import Problem, quoted
from nitrate_cli.logbook.columns import Columns
from nitrate_cli.logbook.entries import Contents, Entry, Tank
from nitrate_cli.logbook.events import CHANGE_NAMES, Event, may_measure
from nitrate_cli.logbook.headers import might_be_change, might_be_dose
from nitrate_cli.logbook.measurements import SATURATED_OXYGEN
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.records import Records
from nitrate_cli.logbook.spellings import short_for
from nitrate_cli.model.actions import Test
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.numbers import is_number
from nitrate_cli.tables.table import Table
from nitrate_cli.words import counted, listed

_MOST_SHOWN = 5
_ROLES = {"change": "water changed", "dose": "nitrate dosed", "nitrate": "nitrate"}
_WORDS = re.compile(r"[A-Za-z]\W?[A-Za-z]")
_AMOUNT_OF_WATER = re.compile(r"~?[\d.,]+ ?(?:%|l|gal|cm)", re.IGNORECASE)
_MENTIONS_CHANGE = re.compile(
    rf"\b(?:{'|'.join(CHANGE_NAMES)}|waterchange)[ds]?\b"
    r"|% (?:water )?change|changed (?:\w+ )?%|changed (?:\w+ ){0,4}water"
)


def notices_about(tanks: Iterable[Tank], contents: Contents) -> list[str]:
    """The file's notices, but for the kits of its other tanks."""
    of_all = set(guessed_kits(contents.tanks))
    return [*guessed_kits(tanks), *(each for each in contents.notices if each not in of_all)]


def guessed_kits(tanks: Iterable[Tank]) -> Iterator[str]:
    guesses = {tank.name: tank.guessed_kit for tank in tanks if tank.guessed_kit}
    for kit in dict.fromkeys(guesses.values()):
        names = listed((name for name in guesses if name and guesses[name] == kit), most=4)
        taken = f"the {kit.name} chart ({kit.chart})" if kit.labels else "a meter"
        yield (
            f"No kit is stated{f' for {names}' if names else ''}, so the readings are taken as "
            f"from {taken}. To say otherwise, add a kit row or give --kit."
        )


def passed_over(source: str, problems: Iterable[Problem]) -> Iterator[str]:
    """What could not be read, yet does not bear on nitrate."""
    ordered = sorted(set(problems), key=lambda problem: (problem.line or 0, problem.what))
    for problem in ordered[:_MOST_SHOWN]:
        yield f"{problem.place(source)}: {problem.what} {problem.remedy}"
    if rest := ordered[_MOST_SHOWN:]:
        lines = _at(list(dict.fromkeys(problem.line for problem in rest)))
        yield f"Also not read: {counted(len(rest), 'more cell')}, at {lines}."


def unknown_limits(tanks: Iterable[Tank]) -> Iterator[str]:
    names = {name: None for tank in tanks for name in tank.settings.limits}
    if unknown := [quoted(name) for name in names if not isinstance(name, Parameter)]:
        yield f"The limit for {listed(unknown)} is not checked: a logbook has no such parameter."


def off_the_chart(entries: Iterable[Entry]) -> Iterator[str]:
    by_kit: dict[Kit, list[int]] = {}
    for entry in entries:
        if isinstance(entry.action, Test):
            by_kit.setdefault(entry.action.kit, []).append(entry.line)
    for kit, lines in by_kit.items():
        yield (
            f"The {kit.name} kit shows at most {kit.most:g}, so a higher number "
            f"({_at(sorted(set(lines)))}) is taken as from a diluted sample or a higher range. "
            f"If it was only off the scale, write >{kit.most:g}."
        )


def skipped_events(skipped: Mapping[str, list[int]]) -> Iterator[str]:
    if skipped:
        kinds = (
            f"{quoted(name)} ({len(lines) if len(lines) > 1 else _at(lines)})"
            for name, lines in sorted(skipped.items(), key=lambda kind: -len(kind[1]))
        )
        rows = counted(sum(map(len, skipped.values())), "row")
        yield f"Skipped {rows} with other events: {listed(kinds, most=5)}."


def unused_columns(table: Table, columns: Columns) -> Iterator[str]:
    """Columns of a wide log that were passed over, yet look as if they matter."""
    if columns.event is not None:
        return
    by_role: dict[str, list[str]] = {}
    for column in columns.unused(table):
        header, cells = table.header.cell(column), set(table.cells(column)) - {""}
        if not (header and cells):
            continue
        if might_be_dose(header):
            by_role.setdefault("dose", []).append(quoted(header))
        elif may_measure(header) is Parameter.OXYGEN:
            continue  # it repeats another in %, or has a fault of its own
        elif might_be_change(header) or all(map(_AMOUNT_OF_WATER.fullmatch, cells)):
            by_role.setdefault("change", []).append(quoted(header))
        elif (
            Event.TANK_TEST not in columns.events
            and "°" not in header
            and not short_for(header)  # which has a fault of its own
            and all(map(is_number, cells))
        ):
            by_role.setdefault("nitrate", []).append(quoted(header))
    for role, names in by_role.items():
        yield (
            f"Not read: {listed(names)}. If that is {_ROLES[role]}, say so, as in "
            f"--column {role}={names[0]}."
        )


def rough_oxygen(table: Table, columns: Columns) -> Iterator[str]:
    for column, quantity in columns.measured.items():
        if (quantity.parameter, quantity.unit) == (Parameter.OXYGEN, "%"):
            header = quoted(table.header.cell(column))
            yield f"{header} is checked roughly, with 100% taken as {SATURATED_OXYGEN} mg/L."


def unlogged_changes(table: Table, columns: Columns, records: Records) -> Iterator[str]:
    """Remarks get typed in any column, and not only under Notes."""
    read = {columns.event, columns.tank, *columns.events.values()}
    searched = [column for column in range(len(table.header.cells)) if column not in read]
    mentions = {
        text
        for column in searched
        for text in set(table.cells(column))
        if _WORDS.search(text) and _MENTIONS_CHANGE.search(" ".join(words_of(text)))
    }
    if not mentions:
        return
    days = {
        line: (found[0].dated.when.date(), found[0].dated.row.cell(columns.tank))
        for line, found in records.by_line.items()
        if found
    }
    changed = {
        days[line]
        for line, found in records.by_line.items()
        if any(record.event is Event.WATER_CHANGE for record in found)
    }
    lines = [
        row.line
        for row in table.rows
        if any(row.cell(column) in mentions for column in searched)
        if days.get(row.line) not in changed
    ]
    if lines:
        yield (
            f"Notes may describe water changes that are not logged ({_at(lines)}). "
            "Notes are never read as events: log any that took place."
        )


def _at(lines: Sequence[int | None]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed(lines, most=5)}"
