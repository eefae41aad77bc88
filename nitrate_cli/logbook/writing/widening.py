"""A file gets its first header, or a column that it lacks."""

from collections.abc import Sequence

from nitrate_cli.errors import Code, quoted, refusal
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.writing.snapshot import Snapshot, UpsetError
from nitrate_cli.logbook.writing.spelling import guarded
from nitrate_cli.tables.cells import is_blank

_HEADERS: dict[str, str] = {
    Event.TANK_TEST: "nitrate",
    Event.TAP_TEST: "tap nitrate",
    Event.DOSE: "dose (ppm)",
}


def long_header(named: bool) -> bytes:
    return b"date,%bevent,value,note\n" % (b"tank," if named else b"")


def pond_header(named: bool) -> bytes:
    return b"date,time%b\n" % (b",pond" if named else b"")


def header_for(event: str) -> str:
    return _HEADERS.get(event, str(event))


def with_columns(before: Snapshot, file: int, headers: Sequence[str]) -> Snapshot:
    """Only the header's line changes, since a short row reads as one with empty cells."""
    sheet, draft = before.sheets[file], before.draft(file)
    line = sheet.table.header.line
    draft.set_cells(line, dict(enumerate(map(guarded, headers), _first_free(before, file))))
    return before.revised(file, draft)[0]


def with_names(before: Snapshot, file: int, name: str) -> Snapshot:
    """The rows so far get this name. Without one, a second tank would share them all."""
    if before.sheets[file].roles.tank is None:
        before = with_columns(before, file, ["pond" if before.is_pond else "tank"])
    sheet, draft = before.sheets[file], before.draft(file)
    if sheet.roles.tank is None:
        what, remedy = "a column of names would not be read.", "Leave --column tank= out."
        raise refusal(before.source, what, remedy, code=Code.CONFLICT)
    unnamed = [line for line, row in sheet.rows.items() if is_blank(row.cell(sheet.roles.tank))]
    for line in unnamed if name else ():
        draft.set_cells(line, {sheet.roles.tank: guarded(name)})
    places = {line: (p := sheet.places.get(line)) and p._replace(tank=name) for line in unnamed}
    try:
        return before.revised(file, draft, edited=places)[0]
    except UpsetError as upset:
        closing = f"The rows so far could not be given the name {quoted(name)}."
        raise UpsetError(upset.source, upset.problems, closing) from None


def _first_free(snapshot: Snapshot, file: int) -> int:
    """Stray cells beside the table must not come under the new header."""
    sheet = snapshot.sheets[file]
    ends = (
        at + 1
        for row in sheet.table.rows
        for at in range(sheet.width, len(row.cells))
        if row.cells[at]
    )
    return max(ends, default=sheet.width)
