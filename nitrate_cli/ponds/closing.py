"""A pond is closed until its next reading, even one that cannot be read."""

from datetime import date, datetime, time
from typing import NamedTuple

from nitrate_cli.ponds.pond import Pond


class Closing(NamedTuple):
    day: date
    in_doubt: bool = False  # a recent reading of that day may not have come before it


def closing(pond: Pond, now: datetime) -> Closing | None:
    """None for a pond that is open."""
    day, at = pond.settings.closed, pond.settings.closed_at
    if day is None:
        return None
    times = [*pond.times[-1:], *(cell.when for cell in pond.bad_cells if not cell.is_fault)]
    if not times or (last := max(times)).date() < day:
        return Closing(day)
    if last.date() > day or (at and last > at):
        return None
    # A row with no time of its own has that of the row above it, or midnight.
    came_before = at and last < at <= now and last.time() != time.min and pond.times[-2:].is_unique
    return Closing(day, not came_before and not pond.is_overdue(last, pond.usual_gap, now))
