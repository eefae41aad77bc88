"""One table's records and faults, sorted by whose they are."""

from datetime import date
from typing import NamedTuple

from nitrate_cli.logbook.columns import Columns
from nitrate_cli.logbook.rows import Fault, Record, Records, Weight, read_records
from nitrate_cli.tables.cells import Row, is_blank
from nitrate_cli.tables.names import by_name, name_key, problems_by_name
from nitrate_cli.tables.order import oldest_first
from nitrate_cli.tables.table import Table
from nitrate_cli.tables.timeline import DatedRow, read_timeline


class Sheet(NamedTuple):
    """Names are keyed by `name_key`. What is under "" holds for every tank."""

    names: dict[str, str]  # each as it was first spelt
    rows: dict[str, list[DatedRow]]
    faults: dict[str, list[Fault]]
    records: Records

    def records_of(self, key: str) -> list[Record]:
        """Oldest first."""
        rows = self.rows.get(key, [])
        if key and "" in self.rows:
            rows = sorted(rows + self.rows[""], key=lambda dated: dated.row.line)
        by_line = self.records.by_line
        return [record for dated in oldest_first(rows) for record in by_line[dated.row.line]]

    def faults_of(self, key: str) -> list[Fault]:
        return [fault for each in {key, ""} for fault in self.faults.get(each, [])]


def read_sheet(table: Table, columns: Columns, change_first: bool, latest: date) -> Sheet:
    timeline = read_timeline(table, columns.with_content)
    records = read_records(table, timeline.rows, columns, change_first, latest)
    undated = [
        Fault(problem, _weight(timeline.left_out.get(problem.line or 0), table, columns), name)
        for name, problems in problems_by_name(table, timeline, columns.tank).items()
        for problem in problems
    ]
    groups = by_name(timeline.rows, columns.tank)
    names = {name_key(name): name for name in groups}
    faults: dict[str, list[Fault]] = {}
    for fault in (*undated, *records.faults):
        faults.setdefault(name_key(fault.name), []).append(fault)
        names.setdefault(name_key(fault.name), fault.name)
    names.pop("", None)
    return Sheet(names, {name_key(name): rows for name, rows in groups.items()}, faults, records)


def _weight(row: Row | None, table: Table, columns: Columns) -> Weight:
    """A misdated row weighs as much as the weightiest thing in it."""
    if row is None or row.line in table.garbled or columns.event is not None:
        return Weight.REFUSAL
    if not all(is_blank(row.cell(column)) for column in columns.events.values()):
        return Weight.REFUSAL
    held = [each for at, each in columns.measured.items() if not is_blank(row.cell(at))]
    return max((Weight.of(quantity.parameter) for quantity in held), default=Weight.REFUSAL)
