"""What the keeper should know about how the logbook was read."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from nitrate_cli.errors import CellError, quoted
from nitrate_cli.logbook.columns import Columns, might_matter
from nitrate_cli.logbook.events import CHANGE_NAMES, Event
from nitrate_cli.logbook.readings import parse_reading
from nitrate_cli.logbook.rows import Records
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import Row, words_of
from nitrate_cli.tables.table import Table
from nitrate_cli.words import counted, listed

RAISED_PPM = 0.2  # just under the first swatch of common nitrite and ammonia charts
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


def skipped_events(skipped: Counter[str]) -> Iterator[str]:
    if skipped:
        kinds = listed((f"{quoted(name)} ({n})" for name, n in skipped.most_common()), most=5)
        yield f"Skipped {counted(skipped.total(), 'row')} with other events: {kinds}."


def unused_columns(table: Table, columns: Columns) -> Iterator[str]:
    """Columns of a wide log that were passed over, yet look like changes or doses."""
    used = {*columns.events.values(), *columns.notes}
    names = [
        quoted(header)
        for column, header in enumerate(table.header.cells)
        if columns.events and column not in used
        if (cells := {row.cell(column) for row in table.rows} - {""})
        if might_matter(header) or all(map(_AMOUNT_OF_WATER.fullmatch, cells))
    ]
    if names:
        yield (
            f"Not read: {listed(names)}. If that is water changed or nitrate dosed, say so, as in "
            f"--column change={names[0]}."
        )


def unlogged_changes(rows: list[Row], columns: Columns, records: Records) -> Iterator[str]:
    everything = [record for found in records.by_line.values() for record in found]
    changed = {
        (record.dated.when.date(), record.dated.row.cell(columns.tank))
        for record in everything
        if record.event is Event.WATER_CHANGE
    }
    accounted = {
        record.dated.row.line
        for record in everything
        if (record.dated.when.date(), record.dated.row.cell(columns.tank)) in changed
    }
    lines = [
        row.line
        for row in rows
        for column in columns.notes
        if row.cell(column) and row.line not in accounted
        if _MENTIONS_CHANGE.search(" ".join(words_of(row.cell(column))))
    ]
    if lines:
        yield (
            f"Notes may describe water changes that are not logged (line{'s' * (len(lines) > 1)} "
            f"{listed(lines, most=5)}). Notes are never read as events: log any that took place."
        )


def cycling(row: Row, columns: Columns) -> str | None:
    """Say so if a row shows raised nitrite or ammonia."""
    raised = [
        f"{name} ({row.cell(column)})"
        for name, found in (("nitrite", columns.nitrite), ("ammonia", columns.ammonia))
        for column in found
        if _is_raised(row.cell(column))
    ]
    if not raised:
        return None
    inflated = "Nitrite inflates a nitrate test, and a" if raised[0].startswith("nitrite") else "A"
    return (
        f"The latest test shows raised {listed(raised)}. {inflated} tank that is still cycling "
        "does not build up steadily, so trust this estimate less."
    )


def _is_raised(text: str) -> bool:
    try:
        reading = parse_reading(text)
    except CellError:
        return False
    return reading.low >= RAISED_PPM
