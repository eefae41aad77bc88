"""What the keeper should know about how the logbook was read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from nitrate_cli.errors import Problem, quoted
from nitrate_cli.logbook.columns import Columns, might_matter
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.events import CHANGE_NAMES, Event
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.rows import Records
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import Row, words_of
from nitrate_cli.tables.table import Table
from nitrate_cli.words import counted, listed

_MOST_SHOWN = 5
_AMOUNT_OF_WATER = re.compile(r"~?[\d.,]+ ?(?:%|l|gal|cm)", re.IGNORECASE)
_MENTIONS_CHANGE = re.compile(
    rf"\b(?:{'|'.join(CHANGE_NAMES)}|waterchange)[ds]?\b"
    r"|% (?:water )?change|changed (?:\w+ )?(?:%|water)"
)


def guessed_kits(guesses: Mapping[str, Kit]) -> Iterator[str]:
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
        lines = listed(dict.fromkeys(problem.line for problem in rest), most=5)
        yield f"Also not read: {counted(len(rest), 'more cell')}, at line {lines}."


def unknown_limits(tanks: Iterable[Tank]) -> Iterator[str]:
    names = {name: None for tank in tanks for name in tank.settings.limits}
    if unknown := [quoted(name) for name in names if not isinstance(name, Parameter)]:
        yield f"The limit for {listed(unknown)} is not checked: a logbook has no such parameter."


def skipped_events(skipped: Counter[str]) -> Iterator[str]:
    if skipped:
        kinds = listed((f"{quoted(name)} ({n})" for name, n in skipped.most_common()), most=5)
        yield f"Skipped {counted(skipped.total(), 'row')} with other events: {kinds}."


def unused_columns(table: Table, columns: Columns) -> Iterator[str]:
    """Columns of a wide log that were passed over, yet look like changes or doses."""
    used = {*columns.events.values(), *columns.notes, *columns.measured}
    names = [
        quoted(header)
        for column, header in enumerate(table.header.cells)
        if columns.event is None and column not in used
        if (cells := {row.cell(column) for row in table.rows} - {""})
        if might_matter(header) or all(map(_AMOUNT_OF_WATER.fullmatch, cells))
    ]
    if names:
        yield (
            f"Not read: {listed(names)}. If that is water changed or nitrate dosed, say so, as in "
            f"--column change={names[0]}."
        )


def unlogged_changes(rows: list[Row], columns: Columns, records: Records) -> Iterator[str]:
    mentions = {
        note
        for column in columns.notes
        for note in {row.cell(column) for row in rows}
        if _MENTIONS_CHANGE.search(" ".join(words_of(note)))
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
        for row in rows
        if any(row.cell(column) in mentions for column in columns.notes)
        if days.get(row.line) not in changed
    ]
    if lines:
        yield (
            f"Notes may describe water changes that are not logged (line{'s' * (len(lines) > 1)} "
            f"{listed(lines, most=5)}). Notes are never read as events: log any that took place."
        )
