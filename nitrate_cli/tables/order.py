"""The order in which dated rows happened."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import pairwise

from nitrate_cli.errors import Code, Problem
from nitrate_cli.tables.timeline import DatedRow
from nitrate_cli.words import listed

_YEAR = 365.25


def oldest_first(rows: Sequence[DatedRow]) -> list[DatedRow]:
    """Sort by day. A day keeps its file order (reversed if newest first) unless all have times."""
    moments = [row.when for row in rows]
    if moments == sorted(moments):
        return list(rows)
    days = [moment.toordinal() for moment in moments]
    # Rows after the oldest day were appended, even where the rest is newest first.
    turn = len(days) - days[::-1].index(min(days)) if days else 0
    if sum((before > after) - (before < after) for before, after in pairwise(days[:turn])) <= 0:
        turn = 0
    untimed_days = {day for day, row in zip(days, rows, strict=True) if not row.timed}

    def place(row: DatedRow) -> tuple[int, datetime]:
        day = row.when.toordinal()
        return day, datetime.min if day in untimed_days else row.when

    return sorted([*reversed(rows[:turn]), *rows[turn:]], key=place)


def misdated_by_a_year(groups: Iterable[Sequence[DatedRow]]) -> list[str]:
    """A notice for rows that fall back about a year, as when January gets last year's date.

    Each tank is judged alone, since dates start again where the next tank's rows begin.
    """
    lines = sorted({line for rows in groups for line in _falls_of_a_year(rows)})
    if not lines:
        return []
    at = listed(lines, most=3)
    return [f"The date falls back by nearly a year or more at line {at}. Is the year right?"]


def newest_in_last_year(rows: Sequence[DatedRow], latest: date) -> list[Problem]:
    """Where the last rows have such dates, the newest readings would pass for old ones."""
    fallen = fallen_back(rows, latest)
    if not fallen or fallen[-1] is not rows[-1]:
        return []
    start = _falls_of_a_year(rows)[-1]
    return [wrong_year(next(dated for dated in fallen if dated.row.line >= start))]


def fallen_back(rows: Sequence[DatedRow], latest: date) -> list[DatedRow]:
    """The rows from each such fall until the dates catch up, unless a year more is the future."""
    if not (lines := set(_falls_of_a_year(rows))):
        return []
    fallen, height = [], datetime.min
    for before, dated in pairwise(rows):
        height = max(height, before.when) if dated.row.line in lines else height
        if dated.when < height and (latest - dated.when.date()).days >= 365:
            fallen.append(dated)
    return fallen


def wrong_year(dated: DatedRow) -> Problem:
    what = f'the date "{dated.when:%Y-%m-%d}" is nearly a year or more before those above it.'
    remedy = "Correct the year, or move the row up among its dates."
    return Problem(what, remedy, dated.row.line, Code.AMBIGUOUS, "date")


def _falls_of_a_year(rows: Sequence[DatedRow]) -> list[int]:
    """Lines that would follow the row above within two months, but for a year or several."""
    falls = [
        (after.row.line, (before.when - after.when).days)
        for before, after in pairwise(rows)
        if after.when < before.when
    ]
    if 10 * (len(falls) - 1) > len(rows):  # newest first, or in no order
        return []
    return [line for line, days in falls if days >= 300 and (1.5 - days) % _YEAR <= 67]
