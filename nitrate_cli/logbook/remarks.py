"""Where in a table its keeper has written freely."""

import re
from collections.abc import Iterator
from itertools import chain

from nitrate_cli.logbook.columns import Columns
from nitrate_cli.logbook.events import Event, event_named
from nitrate_cli.logbook.notes import levels_in
from nitrate_cli.logbook.records import Record
from nitrate_cli.tables.cells import Row
from nitrate_cli.tables.headers import names_note
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow, Timeline

_OF_ANY_TEXT = (Event.NOTE, Event.STOCK_CHANGE)
_LETTER = re.compile(r"[^\W\d_]")


def noted_levels(
    table: Table, columns: Columns, timeline: Timeline
) -> Iterator[tuple[DatedRow, list[Record]]]:
    """Remarks get typed in any column, beyond the last, and on lines of their own."""
    texts = set(chain.from_iterable([row.cells for row in table.rows]))
    telling = set(filter(levels_in, filter(_LETTER.search, texts)))
    for dated in (*timeline.rows, *timeline.idle) if telling else ():
        if not telling.isdisjoint(dated.row.cells):
            noted = [
                Record(dated, Event.NOTE, level)
                for text, label in _remarks(table.header, dated.row, columns)
                if text in telling
                for level in levels_in(text, label)
            ]
            if noted:
                yield dated, noted


def _remarks(header: Row, row: Row, columns: Columns) -> Iterator[tuple[str, str]]:
    """Each with what labels it: its column's header, or an event that is not ours."""
    read = {columns.tank, columns.kit, *columns.events.values(), *columns.measured}
    event = row.cell(columns.event)
    topic = event_named(event)
    for column, text in enumerate(row.cells):
        if column in (columns.event, columns.value) and topic:
            if topic in _OF_ANY_TEXT:
                yield text, ""
        elif column not in read:
            label = event if column == columns.value else header.cell(column)
            yield text, "" if names_note(label) else label
