"""An export with a row for each sensor's value becomes a table with a column for each sensor."""

from dataclasses import replace

from nitrate_cli.tables.cells import Reason, Row, is_blank, starts_with_number, words_of
from nitrate_cli.tables.dates import looks_like_date
from nitrate_cli.tables.grid import Table
from nitrate_cli.tables.headers import (
    EVENT_NAMES,
    UNIT_NAMES,
    VALUE_NAMES,
    bare_name,
    names_date,
    names_note,
    names_place,
    names_tank,
    names_time,
)
from nitrate_cli.tables.limits import MOST_CELLS, too_large
from nitrate_cli.tables.numbers import is_number

_SENSORS = (
    "entity id", "entity", "statistic id", "sensor", "sensor name", "sensor id", "probe",
    "probe name", "channel", "topic", "metric", "field",
)  # fmt: skip
# A logbook may also have these.
_LOOSE_NAMES = ("variable", "measurement", "name", "key", "test", "test name")
_KINDS = ("type", "probe type", "sensor type")
_NO_STATE = ("unavailable", "unknown")
_ROWS_SAMPLED = 200


def by_sensor(table: Table, events_too: bool = False) -> Table:
    """The table as it was, unless it is such an export.

    With `events_too`, a column headed "parameter" or the like also serves as the sensor's name.
    """
    headers = [bare_name(name) for name in table.header.cells]

    def first(names: tuple[str, ...]) -> int | None:
        return next((headers.index(name) for name in names if name in headers), None)

    value, kind, event = first((*VALUE_NAMES, "state")), first(_KINDS), first(EVENT_NAMES)
    sensor = first(_SENSORS) if event in (None, kind) or events_too else None
    if sensor is None and (event is None or events_too):
        sensor = first((*EVENT_NAMES, *_LOOSE_NAMES))
    if table.pivoted or sensor is None or value is None or not _is_export(table, sensor, value):
        return table
    return _pivoted(table, value, (sensor, kind if kind != sensor else None, first(UNIT_NAMES)))


def _is_export(table: Table, sensor: int, value: int) -> bool:
    """The values are the only measurements, and the user has given neither column a role."""
    chosen = {words_of(name) for name in table.options.columns.values()}
    if any({words_of(table.header.cell(at)), (str(at + 1),)} & chosen for at in (sensor, value)):
        return False
    head = table.rows[:_ROWS_SAMPLED]
    for column, name in enumerate(table.header.cells):
        if column in (sensor, value) or _is_label(name):
            continue
        cells = [cell for row in head if (cell := row.cell(column))]
        if 2 * sum(is_number(cell) and not looks_like_date(cell) for cell in cells) > len(cells):
            return False
    return any(map(starts_with_number, table.cells(value)))


def _is_label(header: str) -> bool:
    tests = (names_date, names_time, names_tank, names_place, names_note)
    counts = {"id", "index", "no", "nr", "quality"}.intersection(words_of(header))
    return not header or bool(counts) or any(test(header) for test in tests)


def _pivoted(table: Table, value: int, naming: tuple[int | None, ...]) -> Table:
    """Numbers of one moment share a row. Any other text keeps its own, and so its line."""
    kept = [
        column
        for column, name in enumerate(table.header.cells)
        if column != value and column not in naming
        if _places_a_row(name, table.rows[:_ROWS_SAMPLED], column)
    ]
    sensors = list(zip(*map(table.cells, naming), strict=True))
    texts = ["" if text.lower() in _NO_STATE else text for text in table.cells(value)]
    valued = (sensor for sensor, text in zip(sensors, texts, strict=True) if not is_blank(text))
    columns = {sensor: len(kept) + at for at, sensor in enumerate(dict.fromkeys(valued))}

    rows: list[Row] = []
    moments: dict[tuple[str, ...], Row] = {}
    passed_over = dict(table.passed_over)
    for row, sensor, text in zip(table.rows, sensors, texts, strict=True):
        moment = tuple(map(row.cell, kept))
        if is_blank(text) and any(sensor) and row.cell(value):
            passed_over[row.line] = Reason.NOTHING
            continue
        may_join = is_number(text) and any(moment) and row.line not in table.garbled
        joined = moments.get(moment) if may_join else None
        if joined and not joined.cells[columns[sensor]]:
            joined.cells[columns[sensor]] = text
            passed_over[row.line] = Reason.JOINED
            continue
        rows.append(Row(row.line, [*moment, *[""] * len(columns)]))
        if sensor in columns:
            rows[-1].cells[columns[sensor]] = text
        elif not any(moment):  # the whole row may be in the sensor's cell
            rows[-1].cells[0] = sensor[0]
        if may_join:
            moments[moment] = rows[-1]
        if len(rows) * len(columns) > MOST_CELLS:
            raise too_large(table.source, f"{MOST_CELLS:,} cells")
    header = Row(table.header.line, [*map(table.header.cell, kept), *map(_header_of, columns)])
    return replace(table, header=header, rows=rows, passed_over=passed_over, pivoted=True)


def _places_a_row(header: str, head: list[Row], column: int) -> bool:
    """Whether a column says when or where."""
    tests = (names_date, names_time, names_tank, names_place)
    dates = sum(looks_like_date(row.cell(column)) for row in head)
    return any(test(header) for test in tests) or 2 * dates > len(head)


def _header_of(sensor: tuple[str, ...]) -> str:
    name, kind, unit = sensor
    if kind.lower() not in name.lower():
        name = f"{name} {kind}"
    return name if is_blank(unit) else f"{name} ({unit})"
