"""Columns that are not read, yet may hold what kills fish. No tank is fine while they might."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from nitrate_cli.errors import CellError, Code, Problem, quoted
from nitrate_cli.logbook.columns import Columns, abbreviations, nitrite_or_nitrate
from nitrate_cli.logbook.events import Event, Topic, is_reading, may_measure
from nitrate_cli.logbook.headers import TAP_WORDS, has_word, might_be_change, might_be_dose
from nitrate_cli.logbook.measurements import Measured, parse_measurement
from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.logbook.quantities import Quantity, is_about_something_else, parameters_mentioned
from nitrate_cli.logbook.records import Fault, Records, Weight
from nitrate_cli.model.kit import Reading
from nitrate_cli.tables.cells import is_blank, name_key, starts_with_number
from nitrate_cli.tables.everyday import heads_names, is_everyday
from nitrate_cli.tables.headers import bare_name
from nitrate_cli.tables.names import by_name, doubtful_names
from nitrate_cli.tables.order import oldest_first
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow, Timeline
from nitrate_cli.words import listed

_OF_THE_CYCLE = (Parameter.AMMONIA, Parameter.NITRITE, Parameter.NITRATE)
_TRACE, _TOP_OF_CHARTS = 0.25, 10  # ppm, of ammonia and nitrite kits
_FAINT_NITRATE = 2.5  # ppm, which few charts tell from none
_ENOUGH_TO_SHOW_CLEAN = 4  # readings, of which a living tank has some under 1 ppm of a poison
# No header; a start like that of either name; a concentration; another script.
_HINT_OF_A_TEST = r"(?i)^\W*(?:$|[an]\w{0,3}\b|am|nit)|ppm|mg\W*l|[^\0-\u024f]"
_LONGEST_ABBREVIATION = 4
_OTHER_MEANINGS = (
    is_everyday,
    heads_names,
    might_be_dose,
    might_be_change,
    is_about_something_else,
)


def unclear_columns(table: Table, columns: Columns, timeline: Timeline) -> Iterator[Fault]:
    read = {each.parameter for each in columns.measured.values()}
    read |= {Parameter.NITRATE} if Event.TANK_TEST in columns.events else set()
    lacking = [each for each in _OF_THE_CYCLE if each not in {*read, *table.options.columns}]
    nitrate = columns.events.get(Event.TANK_TEST)
    if (
        nitrate is not None
        and Parameter.NITRITE in lacking
        and _is_both(table.header.cell(nitrate))
    ):
        yield Fault(nitrite_or_nitrate(table, nitrate), Weight.UNCHECKED, "")
    short = abbreviations(table)
    for column in columns.unused(table):
        header, cells = table.header.cell(column), table.cells(column)
        if column == timeline.time_column or not any(map(starts_with_number, set(cells))):
            continue
        if role := _misnamed(header, table, read):
            yield Fault(_may_be(table, header, [role]), Weight.UNCHECKED, "")
        elif columns.event is not None:
            continue
        elif len(meant := short.get(column, ())) > 1 and {*meant} & {*lacking}:
            yield Fault(nitrite_or_nitrate(table, column), Weight.UNCHECKED, "")
        elif DEADLY.intersection(lacking) and (header or column > columns.date):  # no row numbers
            weight, problem = _suspicion(header, cells, lacking), _may_be(table, header, lacking)
            if weight:
                yield Fault(problem, Weight.NOTICE, "")
            if weight is Weight.UNCHECKED:
                names = _showing_some(column, timeline, columns.tank)
                yield from (Fault(problem, weight, name) for name in names)


def merged_tanks(
    table: Table, columns: Columns, rows: list[DatedRow], records: Records
) -> Iterator[Fault]:
    if columns.tank is None and (unused := columns.unused(table)):
        read = [d for d in rows if any(is_reading(r.event) for r in records.by_line[d.row.line])]
        for problem in doubtful_names(table, read, unused, partial(_read_apart, read, records)):
            yield Fault(problem, Weight.UNCHECKED, "")


def _read_apart(rows: list[DatedRow], records: Records, column: int) -> bool:
    """Whether one name's latest reading could hide another's that is over a swatch higher."""
    latest: dict[Topic, dict[str, float]] = defaultdict(dict)
    for dated in oldest_first(rows):
        for _, event, value, *_ in records.by_line[dated.row.line]:
            name = name_key(dated.row.cell(column))
            if event is Event.TANK_TEST and isinstance(value, Reading):
                latest[event][name] = max(*value.numbers, _FAINT_NITRATE) * value.dilution
            elif event in DEADLY and isinstance(value, Measured):
                latest[event][name] = max(value.value or 0, _TRACE / 2)
    return any(max(levels.values()) > 2 * min(levels.values()) for levels in latest.values())


def _misnamed(header: str, table: Table, measured: set[Parameter]) -> Parameter | None:
    """The deadly parameter that a header misspells, or gives in a unit that is not known."""
    role = may_measure(header)
    if role is Parameter.OXYGEN:  # "To do" and "Tube OD" have its letters by chance
        is_spelt = has_word(header, ("ox", "o2", "sauerstoff", "zuurstof")) or header[:2] == "DO"
        role = role if is_spelt and role not in measured else None
    return role if role in DEADLY and role not in table.options.columns else None


def _is_both(header: str) -> bool:
    """As `Nitrite (NO3)` is. A laboratory's `Nitrate + nitrite` is their sum."""
    named = parameters_mentioned(header)
    return Parameter.NITRITE in named and parameters_mentioned(bare_name(header)) < named


def _suspicion(header: str, cells: list[str], lacking: list[Parameter]) -> Weight | None:
    """How like ammonia or nitrite a column looks. A count or an additive is only named."""
    # What is in brackets may be only a reminder: "Ammonia (add Prime if over 0)".
    is_named = may_measure(bare_name(header)) in lacking
    if is_named and not (might_be_dose(header) or has_word(header, TAP_WORDS)):
        return Weight.UNCHECKED
    if any(means(header) for means in _OTHER_MEANINGS):
        return None
    read = {cell: _level(cell) for cell in set(cells) if not is_blank(cell)}
    written = [read[cell] for cell in cells if cell in read]
    levels = sorted(level for level in written if level is not None)
    if 2 * len(levels) <= len(written) or levels[len(levels) // 2] > _TOP_OF_CHARTS:
        return None
    if levels[0] >= 1 and len(levels) >= _ENOUGH_TO_SHOW_CLEAN:
        return Weight.NOTICE
    is_like_a_chart = levels[0] == 0 and any(0 < level < 1 for level in levels)
    is_cryptic = levels[0] < 1 and len(bare_name(header)) <= _LONGEST_ABBREVIATION
    is_likely = is_like_a_chart or is_cryptic or re.search(_HINT_OF_A_TEST, header)
    return Weight.UNCHECKED if is_likely else Weight.NOTICE


def _showing_some(column: int, timeline: Timeline, tank: int | None) -> Iterator[str]:
    """The tanks whose latest number in a column is more than a trace."""
    rows = sorted([*timeline.rows, *timeline.idle], key=lambda dated: dated.row.line)
    for name, own in by_name(rows, tank).items():
        levels = (_level(dated.row.cell(column)) for dated in reversed(oldest_first(own)))
        if next((level for level in levels if level is not None), 0) > _TRACE:
            yield name


def _level(cell: str) -> float | None:
    try:
        read = parse_measurement(cell, Quantity(Parameter.AMMONIA))
    except CellError:
        return None
    return 0 if read.bound < 0 else read.value


def _may_be(table: Table, header: str, roles: list[Parameter]) -> Problem:
    column = f"the column {quoted(header)}" if header else "a column with no header"
    return Problem(
        f"{column} may be {listed(roles, 'or')}, but is not read.",
        f"If it is, give it in ppm under {listed(map(quoted, roles), 'or')}. "
        "If not, start its header with #.",
        table.header.line,
        Code.UNKNOWN,
        "column",
    )
