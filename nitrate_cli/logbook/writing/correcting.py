"""An entry is corrected where it stands, or else moved."""

from nitrate_cli.errors import CellError, InputError
from nitrate_cli.logbook.writing.adding import Addition, Given, Terms, add_entries
from nitrate_cli.logbook.writing.naming import known_name
from nitrate_cli.logbook.writing.new_row import Wanted, note_cell, value_cells
from nitrate_cli.logbook.writing.removing import is_alone, without
from nitrate_cli.logbook.writing.routing import route
from nitrate_cli.logbook.writing.snapshot import LOG, Snapshot, Spot, UpsetError
from nitrate_cli.logbook.writing.spelling import one_line
from nitrate_cli.tables.date_style import date_cells


def correct(
    before: Snapshot, spot: Spot, given: Given, changed: set[str], terms: Terms
) -> Addition:
    """`changed` names the fields that differ. A wide row's date, tank and note are the row's."""
    if wanted := _in_place(before, spot, given, changed, terms):
        upsets = []
        for iso in before.sheets[spot.file].iso_choices:
            try:
                return Addition(_rewritten(before, spot, wanted, changed, iso), {spot: 0}, [])
            except UpsetError as upset:
                upsets.append(upset)
        if not is_alone(before, spot):
            raise upsets[0]
    return add_entries(without(before, spot), [given], terms)


def _in_place(
    log: Snapshot, spot: Spot, given: Given, changed: set[str], terms: Terms
) -> Wanted | None:
    """None where the entry no longer fits its row."""
    sheet = log.sheets[spot.file]
    if spot.line not in sheet.rows or spot.line in sheet.table.garbled:
        return None
    event, value, column = given.event, given.value, spot.column
    if changed & {"event", "value"}:
        try:
            event, value, beside, column = route(event, value, log.sheets[LOG], terms.find_variable)
        except CellError as error:
            raise InputError(log.source, [error.at(None, "value")]) from None
        if beside != (spot.file != LOG) or (not sheet.roles.is_long and column != spot.column):
            return None
        if column is None and not sheet.roles.is_long:
            return None
    tank = known_name(given.tank, log.names) or ""
    lacks_tank = "tank" in changed and (not tank or sheet.roles.tank is None)
    if lacks_tank or ("note" in changed and sheet.roles.note is None):
        return None
    return Wanted(event, value, given.when, given.timed, one_line(given.note), tank, "", column)


def _rewritten(log: Snapshot, spot: Spot, wanted: Wanted, changed: set[str], iso: bool) -> Snapshot:
    sheet, draft = log.sheets[spot.file], log.draft(spot.file)
    roles = sheet.roles
    cells: dict[int, str] = {}
    if changed & {"event", "value"}:
        cells |= value_cells(wanted, sheet)
        if roles.unit is not None:
            cells[roles.unit] = ""  # the value was listed with it
    if "date" in changed:
        cells |= date_cells(sheet.timeline, wanted.when, wanted.timed, iso)
    if "tank" in changed and roles.tank is not None:
        cells[roles.tank] = wanted.tank
    if "note" in changed and roles.note is not None:
        cells[roles.note] = note_cell(wanted.note)
    if cells:
        draft.set_cells(spot.line, cells)
    return log.revised(spot.file, draft, edited={spot.line: wanted.place})[0]
