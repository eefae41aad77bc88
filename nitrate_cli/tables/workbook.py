"""A sheet of an .xlsx or .ods workbook becomes rows."""

import io
import zipfile
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from nitrate_cli.errors import Code, quoted, refusal
from nitrate_cli.tables.cells import Row, tidy
from nitrate_cli.tables.dates import iso_text
from nitrate_cli.tables.layout import best_header
from nitrate_cli.tables.limits import (
    MEGABYTE,
    MOST_CELLS,
    MOST_ROWS,
    MOST_UNPACKED_BYTES,
    too_large,
)
from nitrate_cli.tables.name_column import Merge
from nitrate_cli.words import listed


def read_workbook(
    data: bytes, source: str, sheet: str | None, wanted: Callable[[str], bool]
) -> tuple[list[Row], list[Merge]]:
    """The named sheet, or else the only visible one with dates and a `wanted` header."""
    try:
        _check_unpacked_size(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _visible(book) if sheet is None else [_pick(book.sheet_names, sheet, source)]
        loaded = {name: _load(book, name, source) for name in names}
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise refusal(
            source,
            f"the workbook cannot be opened ({error}).",
            "Save it again as .xlsx, .ods or CSV, without a password.",
        ) from None
    fitness = {name: _fitness(rows, wanted) for name, (rows, _) in loaded.items()}
    best = [name for name in loaded if fitness[name] == max(fitness.values())]
    if len(best) > 1 and all(fitness[best[0]]):
        raise refusal(
            source,
            f"the sheets {listed(map(quoted, best))} each hold a table.",
            f"Pick one with --sheet, as in --sheet {quoted(best[0])}.",
            code=Code.AMBIGUOUS,
            field="sheet",
        )
    return loaded[best[0]] if best else ([], [])


def _visible(book: CalamineWorkbook) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]


def _load(book: CalamineWorkbook, name: str, source: str) -> tuple[list[Row], list[Merge]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # as in .ods
        return _rows(book.get_sheet_by_name(name, load_merged_cells=False), source), []
    top, left = sheet.start or (0, 0)
    merges = [
        Merge(column - left, range(first + 1, min(last, top + sheet.height) + 2))
        for (first, column), (last, _) in sheet.merged_cell_ranges
    ]
    return _rows(sheet, source), merges


def _check_unpacked_size(data: bytes, source: str) -> None:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise too_large(source, f"{MOST_UNPACKED_BYTES // MEGABYTE} MB unpacked")


def _pick(names: list[str], sheet: str, source: str) -> str:
    for name in names:
        if tidy(name).casefold() == tidy(sheet).casefold():
            return name
    if sheet.isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise refusal(
        source, f"there is no sheet {quoted(sheet)}.", f"Pick {listed(map(quoted, names), 'or')}."
    )


def _fitness(rows: list[Row], wanted: Callable[[str], bool]) -> tuple[bool, bool, bool]:
    fit = best_header(rows)
    has_wanted = bool(fit.names) and any(map(wanted, rows[fit.position].cells))
    return fit.has_dates_below, has_wanted, bool(rows)


def _rows(sheet: CalamineSheet, source: str) -> list[Row]:
    if sheet.height > MOST_ROWS + 1:
        raise too_large(source, f"{MOST_ROWS:,} rows")
    if sheet.height * sheet.width > MOST_CELLS:
        raise too_large(source, f"{MOST_CELLS:,} cells")
    cells: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    first_line = sheet.start[0] + 1 if sheet.start else 1
    rows = (
        Row(line, [_text(value) for value in values])
        for line, values in enumerate(cells, start=first_line)
    )
    return [row for row in rows if any(row.cells)]


def _text(value: object) -> str:
    match value:
        case str():
            return tidy(value)
        case CellError():
            return value.value
        case float():
            return f"{value:.15g}"
        case datetime():
            to_the_second = (value + timedelta(seconds=0.5)).replace(microsecond=0)
            return iso_text(to_the_second, timed=to_the_second.time() != time.min)
        case date() | time():
            return value.isoformat()
    return str(value)
