"""Rows with last year's date: a slip that hides something, or only a setting that is backdated?"""

from collections.abc import Sequence
from datetime import date

from nitrate_cli.errors import Problem
from nitrate_cli.logbook.events import SETTINGS, Event
from nitrate_cli.logbook.habits import Routine
from nitrate_cli.logbook.limits import NamedLimit
from nitrate_cli.logbook.notes import Noted
from nitrate_cli.logbook.parameters import DEADLY
from nitrate_cli.logbook.records import Record, Records
from nitrate_cli.tables.order import fallen_back, wrong_year
from nitrate_cli.tables.timeline import DatedRow


def hidden_by_their_year(rows: Sequence[DatedRow], records: Records, latest: date) -> list[Problem]:
    """The first such row that has the file's last word on a subject, which its date would undo."""
    if not (fallen := fallen_back(rows, latest)):
        return []
    subjects: dict[tuple[str, ...], list[Record]] = {}
    for dated in rows:
        for record in records.by_line[dated.row.line]:
            subjects.setdefault(_subject(record), []).append(record)
    lines = {dated.row.line for dated in fallen}
    hidden = [
        each[-1].dated
        for each in subjects.values()
        if each[-1].dated.row.line in lines and _is_undone(each, fallen[-1] is rows[-1])
    ]
    return [wrong_year(min(hidden, key=lambda dated: dated.row.line))] if hidden else []


def _subject(record: Record) -> tuple[str, ...]:
    match record.value:
        case NamedLimit(name) | Noted(name):
            return record.event, name
        case Routine():
            return record.event, "habit"
    return (record.event,)


def _is_undone(records: list[Record], ends_the_log: bool) -> bool:
    last = records[-1]
    if last.event in SETTINGS or isinstance(last.value, Routine):  # it holds today either way,
        return any(other.day() > last.day() for other in records)  # unless another replaces it
    if last.event is Event.NOTE:
        return isinstance(last.value, Noted) and ends_the_log
    return ends_the_log or last.event in (*DEADLY, Event.TANK_TEST)
