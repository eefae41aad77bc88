"""New rows go at the end of a file, or else where they upset nothing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from nitrate_cli.logbook.writing.new_row import Wanted, row_cells
from nitrate_cli.logbook.writing.sheet import Place, Sheet
from nitrate_cli.logbook.writing.snapshot import Snapshot, Spot, UpsetError

_Position = Callable[[Sheet, Place], int | None]  # the line to go above; None for the end


def insert_rows(
    before: Snapshot, file: int, rows: Sequence[Sequence[Wanted]]
) -> tuple[Snapshot, dict[Spot, int]]:
    """The files with these rows, and where each entry went, with its call."""
    sheet, upsets = before.sheets[file], []
    for iso, (position, named) in product(sheet.iso_choices, _ways(sheet)):
        draft = before.draft(file)
        for row in rows:
            cells = row_cells(row, sheet, iso)
            if not named and sheet.roles.tank is not None and row[0].tank in sheet.groups:
                cells[sheet.roles.tank] = ""
            above = position(sheet, row[0].place)
            draft.insert(cells, sheet.width, above, on_top=position is _newest_first)
        try:
            after, change = before.revised(file, draft, [row[0].place for row in rows])
        except UpsetError as upset:
            upsets.append(upset)
            continue
        wide = sheet.roles.wide
        return after, {
            Spot(file, line, entry.column if entry.column in wide else None): entry.call
            for line, row in zip(change.inserted, rows, strict=True)
            for entry in row
        }
    raise upsets[0]


def _ways(sheet: Sheet) -> Iterator[tuple[_Position, bool]]:
    """Each position, and whether a row there names its tank."""
    yield _at_the_end, True
    if sheet.table.carried:
        yield _under_its_name, False
    yield _oldest_first, True
    yield _newest_first, True


def _at_the_end(sheet: Sheet, place: Place) -> None:
    return None


def _under_its_name(sheet: Sheet, place: Place) -> int | None:
    """Where each tank is named once, above its rows."""
    own = sheet.groups.get(place.tank)
    return next((line for line in sheet.rows if own and line > own[-1].row.line), None)


def _oldest_first(sheet: Sheet, place: Place) -> int | None:
    return next((line for line, day in _days(sheet, place) if day > 0), None)


def _newest_first(sheet: Sheet, place: Place) -> int | None:
    return next((line for line, day in _days(sheet, place) if day <= 0), None)


def _days(sheet: Sheet, place: Place) -> Iterator[tuple[int, int]]:
    """The lines that bear on a tank, and how many days after the new row each lies."""
    for line, other in sorted(sheet.places.items()):
        if other.tank in ("", place.tank) or not place.tank:
            yield line, other.when.toordinal() - place.when.toordinal()
