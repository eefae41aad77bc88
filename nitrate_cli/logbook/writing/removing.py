"""An entry is taken out of the files as they would then be."""

from nitrate_cli.logbook.writing.snapshot import Snapshot, Spot, UpsetError
from nitrate_cli.tables.cells import is_blank


def without(before: Snapshot, spot: Spot) -> Snapshot:
    """Of a wide row only the cell goes, unless that was all that the row had to tell."""
    if spot.column is None or is_alone(before, spot):
        draft = before.draft(spot.file)
        draft.remove(spot.line)
        try:
            return before.revised(spot.file, draft)[0]
        except UpsetError:
            if spot.column is None:
                raise
    draft = before.draft(spot.file)
    draft.set_cells(spot.line, {spot.column: ""})
    return before.revised(spot.file, draft, edited={spot.line: None})[0]


def is_alone(log: Snapshot, spot: Spot) -> bool:
    """Whether the row holds nothing besides this entry, in any column."""
    sheet = log.sheets[spot.file]
    roles, timeline = sheet.roles, sheet.timeline
    labels = timeline.date_column, timeline.time_column, roles.tank, roles.note, roles.kit
    own = {spot.column, *labels}
    cells = sheet.rows[spot.line].cells if spot.line in sheet.rows else []
    return all(is_blank(cell) for column, cell in enumerate(cells) if column not in own)
