"""One table's records and faults, sorted by whose they are."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from nitrate_cli.errors import Code, Problem
from nitrate_cli.logbook.columns import Columns
from nitrate_cli.logbook.events import SETTINGS, Event, is_reading
from nitrate_cli.logbook.records import Fault, Record, Records, Weight
from nitrate_cli.logbook.remarks import find_remarks, keep_levels, tests_of_the_tap
from nitrate_cli.logbook.rows import read_records
from nitrate_cli.logbook.unused import merged_tanks, unclear_columns
from nitrate_cli.tables.cells import Row, is_blank
from nitrate_cli.tables.names import by_name, name_key, problems_by_name
from nitrate_cli.tables.order import oldest_first
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow, read_timeline

SHARED = frozenset([*SETTINGS, Event.TAP_TEST])


class Sheet(NamedTuple):
    """Names are keyed by `name_key`. What is under "" holds for every tank."""

    names: dict[str, str]  # each as it was first spelt
    rows: dict[str, list[DatedRow]]
    faults: dict[str, list[Fault]]
    records: Records
    asides: dict[str, list[DatedRow]]  # other rows, which hold only a note that gives a level

    def records_of(self, key: str) -> list[Record]:
        """Oldest first."""
        rows = self.rows.get(key, [])
        more = self.asides.get("", [])
        if key:
            more = more + self.asides.get(key, []) + self.rows.get("", [])
        if more:
            rows = sorted(rows + more, key=lambda dated: dated.row.line)
        by_line = self.records.by_line
        return [record for dated in oldest_first(rows) for record in by_line[dated.row.line]]

    def faults_of(self, key: str) -> list[Fault]:
        return [fault for each in {key, ""} for fault in self.faults.get(each, [])]


def read_sheet(
    table: Table, columns: Columns, change_first: bool, latest: date, shares_unnamed: bool = False
) -> Sheet:
    """With `shares_unnamed`, no name is carried down: a row without one is for every tank."""
    timeline = read_timeline(table, columns.with_content)
    records = read_records(table, timeline.rows, columns, change_first, latest)
    records.passed_over.update(timeline.passed_over)
    found = [
        Fault(problem, _weight(timeline.left_out.get(problem.line or 0), table, columns), name)
        for name, problems in problems_by_name(table, timeline, columns.tank).items()
        for problem in problems
    ]
    found += [*records.faults, *unclear_columns(table, columns, timeline)]

    remarks = find_remarks(table, columns, timeline, records)
    found += tests_of_the_tap(remarks, records, columns.tank)
    found += merged_tanks(table, columns, timeline.rows, records)

    for_all = {
        line
        for line in table.carried
        if shares_unnamed or all(r.event in SHARED for r in records.by_line.get(line, ()))
    }
    groups = by_name([d for d in timeline.rows if d.row.line not in for_all], columns.tank)
    rows = {name_key(name): group for name, group in groups.items()}
    if any(rows):
        found += _take_out_readings(rows.get("", []), records)
    if shared := [dated for dated in timeline.rows if dated.row.line in for_all]:
        rows[""] = shared

    names = {name_key(name): name for name in groups}
    faults: dict[str, list[Fault]] = {}
    for fault in found:
        faults.setdefault(name_key(fault.name), []).append(fault)
        names.setdefault(name_key(fault.name), fault.name)
    names.pop("", None)

    asides: dict[str, list[DatedRow]] = {}
    for dated in keep_levels(remarks, records):
        key = name_key(dated.row.cell(columns.tank))
        asides.setdefault(key if key in names else "", []).append(dated)
    return Sheet(names, rows, faults, records, asides)


def _take_out_readings(unnamed: list[DatedRow], records: Records) -> Iterator[Fault]:
    """A reading is of one tank's water, so it cannot hold for all."""
    for dated in unnamed:
        found = records.by_line[dated.row.line]
        for record in [r for r in found if is_reading(r.event)]:
            found.remove(record)
            problem = Problem(
                "the reading has no tank's name.",
                "Name its tank on the row.",
                dated.row.line,
                Code.MISSING,
                "tank",
            )
            yield Fault(problem, Weight.of(record.event), "")


def _weight(row: Row | None, table: Table, columns: Columns) -> Weight:
    """A misdated row weighs as much as the weightiest thing in it."""
    if row is None or row.line in table.garbled or columns.event is not None:
        return Weight.REFUSAL
    if not all(is_blank(row.cell(column)) for column in columns.events.values()):
        return Weight.REFUSAL
    held = [each for at, each in columns.measured.items() if not is_blank(row.cell(at))]
    return max((Weight.of(quantity.parameter) for quantity in held), default=Weight.REFUSAL)
